"""Source code for monitors. They fill buffers, which Python empties between calls."""

import math
from dataclasses import dataclass

import numpy as np

from neuroac.engine import description as d
from neuroac.engine import loops
from neuroac.engine.access import FIRST, Position
from neuroac.engine.layout import MONITOR_FULL, Layout
from neuroac.engine.nest import DOUBLE, INT, Value
from neuroac.engine.statements import Body

BUFFER_VALUES = 2**16


@dataclass
class Buffer:
    monitor: d.Monitor
    columns: dict[str, d.Array]
    filled: d.Array
    limit: int  # with more records than this, another step might not fit

    @classmethod
    def of(cls, monitor: d.Monitor) -> "Buffer":
        widths = {name: math.prod(x.shape[1:]) for name, x in monitor.columns.items()}
        limit = BUFFER_VALUES // (1 + sum(widths.values()))
        rows = limit + (len(monitor.events.cells) if isinstance(monitor, d.EventMonitor) else 1)
        columns = {
            name: d.Array("", name, np.zeros(rows * widths[name], x.dtype), keep_precision=True)
            for name, x in monitor.columns.items()
        }
        return cls(monitor, columns, d.Array("", "filled", np.zeros(1, np.int64)), limit)

    def take(self, layout: Layout, memory: np.ndarray) -> dict[str, np.ndarray]:
        filled = layout.view(memory, self.filled)
        records = {}
        for name, array in self.columns.items():
            shape = (filled[0], *self.monitor.columns[name].shape[1:])
            records[name] = layout.view(memory, array)[: math.prod(shape)].reshape(shape).copy()
        filled[0] = 0
        return records


def record(body: Body, buffer: Buffer) -> None:
    for array in buffer.columns.values():
        body.layout.place(array)
    match buffer.monitor:
        case d.StateMonitor() as monitor:
            _record_state(body, monitor, buffer)
        case d.EventMonitor() as monitor:
            _record_events(body, monitor, buffer)
        case d.RateMonitor() as monitor:
            _record_rate(body, monitor, buffer)


def _new_record(body: Body, buffer: Buffer) -> Position:
    row = body.read(buffer.filled, level=body.nest.depth)
    _increment(body, buffer.filled, FIRST)
    body.nest.add(f"if {row.code} >= {body.number(buffer.limit).code}: put(m, {MONITOR_FULL}, 1)")
    return Position(row)


def _increment(body: Body, array: d.Array, at: Position) -> None:
    count = body.read(array, at, level=body.nest.depth)
    body.nest.add(body.write(array, at, body.nest.apply("({} + 1)", INT, count)))


def _copy_results(body: Body, buffer: Buffer, names: list[str], at: Position) -> None:
    for name in names:
        column = buffer.columns[name]
        value = body.maths.typed(body.result(f"_to_record_{name}"), column.values.dtype)
        body.nest.add(body.write(column, at, value))


def _record_state(body: Body, monitor: d.StateMonitor, buffer: Buffer) -> None:
    row = _new_record(body, buffer)
    body.nest.add(body.write(buffer.columns["t"], row, body.read(monitor.clock.t)))
    count = body.number(monitor.cells.values.size)
    k = body.nest.loop(count)
    loops.one_cell(body, body.read(monitor.cells, Position(k)))
    at = Position(body.nest.apply("({} * {} + {})", INT, row.index, count, k))
    _copy_results(body, buffer, [name for name in buffer.columns if name != "t"], at)


def _record_events(body: Body, monitor: d.EventMonitor, buffer: Buffer) -> None:
    body.layout.place(buffer.filled)
    cell = loops.over_events(body, monitor.events)
    loops.one_cell(body, cell)
    own_number = loops.shifted(body, cell, monitor.events.cells.start, "-")
    _increment(body, body.array("count"), Position(own_number))
    _increment(body, body.array("N"), FIRST)
    if buffer.columns:
        _copy_results(body, buffer, list(buffer.columns), _new_record(body, buffer))


def _record_rate(body: Body, monitor: d.RateMonitor, buffer: Buffer) -> None:
    nest, row = body.nest, _new_record(body, buffer)
    nest.add(body.write(buffer.columns["t"], row, body.read(monitor.clock.t)))
    nest.add(body.write(buffer.columns["rate"], row, Value("0.0", DOUBLE)))
    nest.add("fired = 0")
    dt, size = body.number(monitor.clock.dt, DOUBLE), body.number(len(monitor.events.cells))
    loops.over_events(body, monitor.events)
    nest.add("fired += 1")
    rate = Value(f"fired / {dt.code} / {size.code}", DOUBLE)
    nest.scopes[0].closing.append(body.write(buffer.columns["rate"], row, rate))
