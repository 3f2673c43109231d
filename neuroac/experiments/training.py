"""What the maze and chamber experiments share: building, size limits, progress and provenance."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import brian2 as b2
from rich.progress import Progress

from neuroac.errors import InputError
from neuroac.experiments.progress import console_for
from neuroac.experiments.results import FORMAT_VERSION, versions
from neuroac.experiments.watermaze import preferences
from neuroac.step import SCHEDULE

MOST_NUMBERS = 50_000_000


@contextmanager
def building(step_s: float = 1.0) -> Iterator[tuple[b2.Network, b2.Clock]]:
    """An empty network with the circuit's schedule, and a clock for its world."""
    network = b2.Network()
    network.schedule = SCHEDULE
    with preferences({"codegen.target": "numpy"}):
        yield network, b2.Clock(step_s * b2.second, name="world_clock")


def check_size(numbers: int) -> None:
    if numbers > MOST_NUMBERS:
        raise InputError(
            f"The result would hold {numbers:,} numbers, and the limit is {MOST_NUMBERS:,}. "
            "Use fewer rats or trials."
        )


@contextmanager
def counting(trials: int, show: bool | None) -> Iterator[Callable[[float], None]]:
    """A bar, by default in terminals and notebooks, and a function to tell it how far we are."""
    console = console_for(show)
    hidden = console is None
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task("Training", total=trials)
        yield lambda done: None if hidden else bar.update(task, completed=done)


def provenance(kind: str, name: str, settings: Mapping[str, object]) -> dict[str, object]:
    return {
        "neuroac_format": FORMAT_VERSION,
        "neuroac_kind": f"{kind} result",
        kind: name,
        "settings": json.dumps(settings),
        "versions": versions(),
    }
