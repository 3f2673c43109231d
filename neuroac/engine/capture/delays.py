"""Delays and spikes in flight, from and to Brian2's spike queue."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from neuroac.engine.description import Delays, UnsupportedError

QueueState = tuple[int, list[list[int]]]  # the row that is due now, and the ring of rows


def delays_of(pathway: Any) -> Delays | None:
    """None if every spike arrives at once."""
    if not (len(pathway.synapses) or pathway.synapses._connect_called):
        raise TypeError(f"'{pathway.synapses.name}' has no synapses: call its connect() first.")
    seconds = pathway._delays.get_value().astype(float)
    steps = seconds / pathway.source.clock.dt_ + 0.5  # Brian2 rounds half a step upwards
    if not (valid := (steps > -1) & (steps < 2**31)).all():
        raise ValueError(f"'{pathway.name}' cannot have a delay of {seconds[~valid][0]} s.")
    steps = steps.astype(np.int32)
    if not steps.any() and not any(pathway.queue._full_state()[1]):
        return None
    pathway.initialise_queue()  # it makes room for the longest delay, and follows a change of dt
    now, rows = pathway.queue._full_state()
    in_flight = [np.array(row, np.int32) for row in rows[now:] + rows[:now]]
    return Delays(steps[:1] if (steps == steps[:1]).all() else steps, in_flight)


@dataclass
class LiveQueue:
    """Stands in for a pathway's queue during a run, so that `store` finds the engine's spikes."""

    pathway: str
    in_flight: Callable[[str], list[np.ndarray]]

    def _full_state(self) -> QueueState:
        return 0, [row.tolist() for row in self.in_flight(self.pathway)]

    def _restore_from_full_state(self, state: QueueState) -> None:
        raise UnsupportedError("restoring a network with delays in mid-run", self.pathway)
