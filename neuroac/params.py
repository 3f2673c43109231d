"""Every constant of the model, with its source and its allowed range."""

import math
import numbers
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any

from neuroac.errors import InputError, unknown

PAPER = "paper"  # Foster, Morris & Dayan (2000), Hippocampus 10:1-16
OURS = "ours"  # left unstated there


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:,.10g} to {self.high:,.10g}"

    def check(self, name: str, value: object, kind: type = float) -> Any:
        """Return a number, or its text, as `kind`. Raise an error that names it if it is unfit."""
        number = math.nan
        if isinstance(value, str | numbers.Real) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                number = float(value)
        if not self.low <= number <= self.high or (kind is int and number % 1):
            what = "a whole number" if kind is int else "a number"
            unit = {"m": " (metres)", "s": " (seconds)"}.get(name.rpartition("_")[2], "")
            raise InputError(f"{name} cannot be {value}. Use {what} from {self}{unit}.")
        return kind(number)


def _constant(default: float, source: str, low: float, high: float, meaning: str) -> Any:
    about = {"source": source, "range": Range(low, high), "meaning": meaning}
    return field(default=default, metadata=about)


@dataclass(frozen=True, kw_only=True)
class Params:
    """The constants, as plain numbers with the unit in the name.

    The rates of synapses from place cells are per synapse for the paper's cells. With other
    cells they are scaled by the fields' overlap, so that a step has the same effect.
    """

    pool_diameter_m: float = _constant(2.0, PAPER, 0.1, 100, "Diameter of the pool")
    platform_diameter_m: float = _constant(0.1, PAPER, 0.001, 100, "Diameter of the platform")
    release_inset_m: float = _constant(0.05, OURS, 0, 50, "Release distance from the wall")
    metres_per_second: float = _constant(0.3, PAPER, 0.001, 100, "Swimming speed")
    step_s: float = _constant(0.1, PAPER, 1e-4, 10, "Time step of the rate circuit")
    timeout_s: float = _constant(120.0, PAPER, 1e-3, 1e6, "Longest trial")
    momentum: float = _constant(0.75, PAPER, 0, 1, "Share of the old heading kept at a choice")
    reward: float = _constant(1.0, PAPER, -100, 100, "Reward for reaching the platform")

    place_cells: int = _constant(493, PAPER, 2, 200_000, "Number of place cells")
    field_width_m: float = _constant(0.16, PAPER, 0.001, 100, "Sigma of a place field")
    action_cells: int = _constant(8, PAPER, 3, 64, "Number of directions to choose from")
    choice_gain: float = _constant(2.0, PAPER, 0, 1000, "Gain of the softmax choice")
    discount: float = _constant(0.9975, OURS, 0, 1, "Discount per step (gamma)")
    critic_rate: float = _constant(0.10, OURS, 0, 1000, "Learning rate of the critic")
    actor_rate: float = _constant(0.22, OURS, 0, 1000, "Learning rate of the actor")

    coordinate_rate: float = _constant(0.02, OURS, 0, 1000, "Learning rate of X and Y")
    trace_decay: float = _constant(0.9, PAPER, 0, 1, "Share of their trace kept per step (lambda)")
    coordinate_action_rate: float = _constant(
        0.8, OURS, 0, 1000, "Learning rate of the coordinate action"
    )
    goal_reach_m: float = _constant(0.03, OURS, 0, 100, "Nearness that empties the goal memory")

    def __post_init__(self) -> None:
        for item in fields(self):
            object.__setattr__(self, item.name, self.check(item.name, getattr(self, item.name)))
        radius, stride = self.pool_diameter_m / 2, self.metres_per_second * self.step_s
        for name in ("platform_diameter_m", "field_width_m"):
            if getattr(self, name) >= self.pool_diameter_m:
                raise InputError(
                    f"{name}={getattr(self, name):g} is not below the pool's diameter of "
                    f"{self.pool_diameter_m:g} m. Give it in metres (16 cm is 0.16)."
                )
        if self.release_inset_m >= radius:
            raise InputError(
                f"release_inset_m={self.release_inset_m:g} reaches the middle of the pool. "
                f"Use less than its radius of {radius:g} m."
            )
        if stride > self.platform_diameter_m:
            raise InputError(
                f"A step of {stride:g} m (metres_per_second times step_s) could jump the "
                f"{self.platform_diameter_m:g} m platform. Lower step_s or widen the platform."
            )

    @classmethod
    def check(cls, name: str, value: object) -> Any:
        """Return a value for one constant, given as a number or as text."""
        if name not in cls.__dataclass_fields__:
            raise unknown("parameter", name, cls.__dataclass_fields__)
        item = cls.__dataclass_fields__[name]
        return item.metadata["range"].check(name, value, type(item.default))

    def changed(self, changes: Mapping[str, object]) -> "Params":
        """A copy with some constants replaced by numbers, or by their text."""
        return replace(self, **{name: self.check(name, x) for name, x in changes.items()})
