"""The loops over cells, synapses and spikes that a block's statements run in."""

from dataclasses import replace

import numpy as np

from neuroac.engine.access import Position
from neuroac.engine.description import Array, Events, Grid
from neuroac.engine.lanes import WIDTH
from neuroac.engine.layout import row_stride
from neuroac.engine.nest import BOOL, INT, Value
from neuroac.engine.statements import Body

INT32 = np.dtype(np.int32)


def lane_numbers(body: Body, first: Value) -> Value:
    return replace(body.nest.apply("counting_from({})", INT32, first), wide=True)


def over_lanes(body: Body, count: int) -> Position:
    size = body.number(count, hint="n")
    first = body.nest.loop(size, step=WIDTH)
    live = body.nest.apply("({} < {})", BOOL, lane_numbers(body, first), size)
    return Position(first, body.nest.named(live, "live"), count)


def each_cell(body: Body, count: int, lanes: bool) -> Position:
    if lanes and count > 1:
        position = over_lanes(body, count)
        body.each({"_idx": position}, lane_numbers(body, position.index))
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


def over_synapses_of(body: Body, cell: Value, cell_of_synapse: Array, cell_count: int) -> Value:
    """Open a loop over one cell's synapses, in the order in which Brian2 made them."""
    cells = cell_of_synapse.values
    ends = np.concatenate([[0], np.cumsum(np.bincount(cells, minlength=cell_count))])
    bounds = Array("", "bounds", ends, read_only=True)
    following = body.nest.apply("({} + 1)", INT, cell)
    k = body.nest.loop(body.read(bounds, Position(cell)), body.read(bounds, Position(following)))
    if (np.diff(cells) >= 0).all():
        return k
    order = np.argsort(cells, kind="stable").astype(np.int32)
    return body.read(Array("", "synapse", order, read_only=True), Position(k))
