"""The numbers that a user can change in a lesson or a maze, with their ranges and sources."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from neuroac.errors import unknown
from neuroac.params import OURS, Range


@dataclass(frozen=True)
class Setting:
    default: float  # an int for a setting that takes only whole numbers
    range: Range
    meaning: str
    source: str = OURS


Settings = Mapping[str, Setting]
SEED = Setting(0, Range(0, 2**32 - 1), "The same seed gives the same animals")


def rats(default: int, animals: str = "rats") -> Setting:
    return Setting(default, Range(1, 10_000), f"Number of {animals}")


def trials(default: int, meaning: str = "Number of trials", fewest: int = 1) -> Setting:
    return Setting(default, Range(fewest, 100_000), meaning)


def rate(default: float, of: str = "the critic", source: str = OURS) -> Setting:
    return Setting(default, Range(0, 1), f"Learning rate of {of}", source)


def learning(critic_rate: float, actor_rate: float) -> dict[str, Setting]:
    return {
        "critic_rate": rate(critic_rate),
        "actor_rate": rate(actor_rate, "the actor"),
        "choice_gain": Setting(1.0, Range(0, 100), "Gain of the softmax choice (beta)"),
    }


def discount(default: float) -> Setting:
    return Setting(default, Range(0, 1), "Discount per step (gamma)")


def settle(settings: Settings, changes: Mapping[str, object]) -> dict[str, Any]:
    """Every setting's value, after changes that are given as numbers or as text."""
    values = {name: setting.default for name, setting in settings.items()}
    for name, value in changes.items():
        if name not in settings:
            raise unknown("setting", name, settings)
        values[name] = settings[name].range.check(name, value, type(settings[name].default))
    return values
