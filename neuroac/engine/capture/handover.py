"""Keep Brian2's objects in step with a simulation of them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import brian2 as b2
import numpy as np

from neuroac.engine import description as d
from neuroac.engine.capture.delays import LiveQueue
from neuroac.engine.capture.network import Capture

if TYPE_CHECKING:
    from neuroac.engine.simulation import Simulation


class Handover:
    def __init__(self, capture: Capture, simulation: "Simulation") -> None:
        self.capture, self.network, self.simulation = capture, capture.network, simulation
        layout, arrays = simulation.program.layout, capture.variables.arrays.items()
        self._written = [(variable, x) for variable, x in arrays if x in layout.written]
        self._settable = [
            (variable, x)
            for variable, x in arrays
            if x in layout.places and (isinstance(variable, b2.TimedArray) or not x.read_only)
        ]

    def stopped(self) -> bool:
        """Whether `stop` has been called."""
        return self.network._stopped or b2.Network._globally_stopped

    @contextmanager
    def running(self) -> Iterator[None]:
        """However this context ends, leave the objects as their own run would have."""
        delayed = [self.capture.pathways[name] for name in self.simulation.program.source.queues]
        queues, began = [pathway.queue for pathway in delayed], time.perf_counter()
        try:
            for pathway in delayed:
                pathway.queue = LiveQueue(pathway.name, self.simulation.in_flight)
            yield
        finally:
            b2.get_device()._last_run_time = time.perf_counter() - began
            for pathway, queue in zip(delayed, queues, strict=True):
                live, pathway.queue = pathway.queue, queue
                queue._restore_from_full_state(live._full_state())
            self.publish(self.simulation.t)
            for obj in self.network.sorted_objects:
                if isinstance(obj, b2.Group):
                    obj._check_for_invalid_states()
            fired = {
                block.events.array
                for block in self.capture.description.blocks
                if isinstance(block, d.Threshold)
            }
            for variable, array in self._written:
                if array in fired:  # Brian2 forgets the last step's spikes when a run ends
                    variable.get_value()[-1] = 0
            self.network.after_run()

    def publish(self, now: float) -> None:
        """Give the objects the simulation's variables and its new records."""
        for variable, array in self._written:
            variable.set_value(self.simulation.values(array))
        for name, columns in self.simulation.take_records().items():
            _append(self.capture.monitors[name], columns)
        self.network.t_ = now

    def run_python(self, name: str) -> None:
        """Run a network operation, which may read or change any variable."""
        self.publish(self.simulation.clock_time())
        try:
            self.capture.python_objects[name].run()
        finally:
            for variable, array in self._settable:
                table = isinstance(variable, b2.TimedArray)
                values = variable.values if table else variable.get_value()
                if values.size != array.values.size:
                    raise d.UnsupportedError(f"resizing {array.owner} in mid-run", name)
                self.simulation.set_values(array, values)


def _append(monitor: Any, columns: dict[str, np.ndarray]) -> None:
    for column, values in columns.items():
        if not len(values):
            return
        variable = monitor.variables[column]
        start = len(variable.get_value())
        size = start + len(values)
        variable.resize((size, *values.shape[1:]) if values.ndim > 1 else size)
        variable.get_value()[start:] = values
        if not isinstance(monitor, b2.EventMonitor):
            monitor.variables["N"].set_value(size)
