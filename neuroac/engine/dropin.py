"""The engine in place of `Network.run`."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import brian2 as b2
import numpy as np

from neuroac.engine.capture import Capture
from neuroac.engine.simulation import Precision, Program
from neuroac.errors import unknown

Report = Callable[[Any, float, Any, Any], None]


@b2.check_units(duration=b2.second, report_period=b2.second)
def run(
    network: b2.Network,
    duration: b2.Quantity,
    report: str | Report | None = None,
    report_period: b2.Quantity = 10 * b2.second,
    namespace: Mapping[str, Any] | None = None,
    *,
    precision: Precision = "float64",
    seed: int | None = None,
) -> None:
    """Do what `network.run(duration)` does, as one compiled kernel.

    Afterwards variables, time and monitors read as usual, and Brian2 can carry on. Random numbers
    follow `brian2.seed` unless `seed` is given, but are not the ones that Brian2 would draw.
    A feature that the engine lacks raises `UnsupportedError` before any step is run.
    """
    if namespace is None:
        caller = sys._getframe(2)  # past check_units
        namespace = {**caller.f_globals, **caller.f_locals}
    tell, start, began = _reporter(report), network.t, time.perf_counter()
    capture = Capture(network, namespace)
    if not capture.description.clocks:
        return
    program = Program(capture.description, precision)
    if seed is None:
        seed = int(np.random.randint(2**62, dtype=np.int64)) if capture.draws_noise else 0
    simulation = program.start(seed)
    due = float(report_period)

    def report_if_due() -> None:
        nonlocal due
        if (elapsed := time.perf_counter() - began) > due:
            done = (simulation.clock_time() - float(start)) / float(duration)
            tell(elapsed * b2.second, done, start, duration)
            due = elapsed + float(report_period)

    tell(0 * b2.second, 0.0, start, duration)
    try:
        simulation.advance(float(duration), between_chunks=report_if_due)
    finally:  # after Ctrl-C too, the steps that were taken are kept
        state = {array: simulation.values(array) for array in program.layout.written}
        capture.write_back(simulation.t, state, simulation.records())
    tell((time.perf_counter() - began) * b2.second, 1.0, start, duration)


def _reporter(report: str | Report | None) -> Report:
    if not isinstance(report, str):
        return report or (lambda *_: None)
    streams = {"text": sys.stdout, "stdout": sys.stdout, "stderr": sys.stderr}
    if report not in streams:
        raise unknown("report", report, streams)
    return b2.core.network.TextReport(streams[report])
