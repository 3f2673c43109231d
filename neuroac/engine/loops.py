"""The loops over cells, synapses and spikes that a block's statements run in."""

import re
from dataclasses import replace

import numpy as np

from neuroac.engine.access import FIRST, Position
from neuroac.engine.description import Array, Events, Grid, Listed
from neuroac.engine.fans import Fans
from neuroac.engine.lanes import WIDTH
from neuroac.engine.layout import row_stride
from neuroac.engine.nest import BOOL, DOUBLE, INT, NeedsPlainLoop, Value
from neuroac.engine.statements import Body

INT32 = np.dtype(np.int32)
COSTLY = re.compile(r"\b(exp|expm1|exprel|log|sin|cos|tanh|_draw_\d+)\(")


def _costly_calls(body: Body) -> int:
    return sum(len(COSTLY.findall(statement.expression)) for statement in body.block.each)


def lane_numbers(body: Body, first: Value) -> Value:
    return replace(body.nest.apply("counting_from({})", INT32, first), wide=True)


def over_lanes(body: Body, count: int) -> Position:
    size = body.number(count, hint="n")
    first = body.nest.loop(size, step=WIDTH)
    live = body.nest.apply("({} < {})", BOOL, lane_numbers(body, first), size)
    return Position(first, body.nest.named(live, "live"), count)


def each_cell(body: Body, count: int, lanes: bool) -> Position:
    # So few cells of the Hodgkin-Huxley kind are quicker one by one than beside idle lanes.
    wasteful = count <= 3 and body.layout.real == DOUBLE and _costly_calls(body) >= 6
    if lanes and count > 1 and not wasteful:
        position = over_lanes(body, count)
        body.each({"_idx": position}, lane_numbers(body, FIRST.index), position.index)
        return position
    return one_cell(body, body.nest.loop(body.count(count)))


def one_cell(body: Body, index: Value) -> Position:
    body.each({"_idx": Position(index)}, index)
    return Position(index)


def shifted(body: Body, index: Value, by: int, sign: str = "+") -> Value:
    return body.nest.apply(f"({{}} {sign} {{}})", INT, index, body.number(by)) if by else index


def over_grid(body: Body, grid: Grid, rows_outside: bool) -> tuple[Position, Position]:
    if rows_outside:
        row = body.nest.loop(body.count(len(grid.rows)))
        columns = over_lanes(body, len(grid.columns))
    else:
        columns = over_lanes(body, len(grid.columns))
        row = body.nest.loop(body.count(len(grid.rows)))
    return grid_cells(body, grid, row, columns)


def grid_cells(body: Body, grid: Grid, row: Value, columns: Position) -> tuple[Position, Position]:
    """Run the statements for some lanes of one row. Return the row's cell and the lanes' cells."""
    nest = body.nest
    stored = nest.apply("({} * {} + {})", INT, row, body.number(row_stride(grid)), columns.index)
    of_row = Position(shifted(body, row, grid.rows.start))
    of_lanes = replace(columns, index=shifted(body, columns.index, grid.columns.start))
    numbers = [body.cast(row, INT32), lane_numbers(body, columns.index)]
    cells = [of_row, of_lanes]
    if not grid.rows_are_pre:
        numbers.reverse()
        cells.reverse()
    post_count = body.number(len(grid.post))
    synapse = nest.apply("({} * {} + {})", INT32, numbers[0], post_count, numbers[1])
    positions = {
        "_idx": replace(columns, index=stored, grid=grid),
        "_presynaptic_idx": cells[0],
        "_postsynaptic_idx": cells[1],
    }
    body.each(positions, synapse)
    return of_row, of_lanes


def event_count(body: Body, events: Events) -> Position:
    return Position(body.number(events.array.values.size - 1, hint="last"))


def over_events(body: Body, events: Events) -> Value:
    """Open a loop over the cells that have just fired."""
    nest = body.nest
    count = body.read(events.array, event_count(body, events))
    nest.add(f"if {count.code} == 0: return False")
    cell = body.read(events.array, Position(nest.loop(count)))
    if len(events.cells) < events.array.values.size - 1:
        start, stop = body.number(events.cells.start), body.number(events.cells.stop)
        nest.add(f"if not {start.code} <= {cell.code} < {stop.code}: continue")
    return cell


def over_synapses_of(body: Body, cell: Value, fans: Fans) -> Value:
    """Open a loop over one cell's synapses, in the order in which Brian2 made them."""
    return _synapse(body, fans, Position(body.nest.loop(*_bounds(body, cell, fans)))).index


def suits_lanes(body: Body, fans: Fans) -> bool:
    """Whether there is enough arithmetic to make up for fetching scattered synapses one by one."""
    sizes = np.diff(fans.bounds)
    return _costly_calls(body) > 0 and sizes.sum() > WIDTH / 2 * np.count_nonzero(sizes)


def synapses_on_lanes(body: Body, cell: Value, fans: Fans, synapses: Listed) -> Value:
    """Run the statements for one cell's synapses, many at a time. Return which lanes are real."""
    nest, (start, stop) = body.nest, _bounds(body, cell, fans)
    first = nest.loop(start, stop, step=WIDTH)
    live = nest.named(nest.apply("({} < {})", BOOL, lane_numbers(body, first), stop), "live")
    synapse = _synapse(body, fans, Position(first, live))
    ends = [Position(cell), Position(body.read(synapses.other_cell, synapse), live)]
    pre, post = ends if synapses.cell_is_pre else reversed(ends)
    number = synapse.index if synapse.index.wide else lane_numbers(body, first)
    positions = {"_idx": synapse, "_presynaptic_idx": pre, "_postsynaptic_idx": post}
    body.each(positions, number)
    if body.writes_at(ends[1]) and fans.has_doubles(synapses.other_cell):
        raise NeedsPlainLoop  # two lanes would write to one cell
    return live


def _bounds(body: Body, cell: Value, fans: Fans) -> tuple[Value, Value]:
    bounds = Array("", "bounds", fans.bounds, read_only=True)
    following = body.nest.apply("({} + 1)", INT, cell)
    return body.read(bounds, Position(cell)), body.read(bounds, Position(following))


def _synapse(body: Body, fans: Fans, place: Position) -> Position:
    if fans.order is None:
        return place
    return Position(body.read(Array("", "synapse", fans.order, read_only=True), place), place.live)
