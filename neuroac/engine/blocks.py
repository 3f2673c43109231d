"""Source code for each kind of block that changes the network's state."""

import numpy as np

from neuroac.engine import description as d
from neuroac.engine import loops
from neuroac.engine.access import FIRST, Position
from neuroac.engine.arithmetic import Known
from neuroac.engine.lanes import WIDTH
from neuroac.engine.nest import BOOL, INT, NeedsPlainLoop, Scope, Value
from neuroac.engine.statements import Body

ZERO = Known(0, literal=True)


def update(body: Body, block: d.Update, lanes: bool) -> None:
    if lanes and (grid := block.grid):
        # Very short rows, as spikes like them, would spend their time starting the inner loop.
        short = len(grid.columns) <= min(4 * WIDTH, len(grid.rows))
        loops.over_grid(body, grid, rows_outside=not short)
    else:
        loops.each_cell(body, block.size, lanes)


def threshold(body: Body, block: d.Threshold, lanes: bool) -> None:
    nest = body.nest
    nest.add("fired = 0")
    position = loops.each_cell(body, len(block.events.cells), lanes)
    crossed = body.maths.typed(body.result("_cond"), BOOL)
    if position.live:
        position = Position(_over_true_lanes(body, position, position.live, crossed))
    else:
        nest.scopes.append(Scope(f"if {crossed.code}:"))
    if block.refractory:
        nest.add(body.write(body.array("not_refractory"), position, Value("False", BOOL)))
        nest.add(body.write(body.array("lastspike"), position, body.read(block.clock.t)))
    _list_event(body, block.events, position.index)


def _over_true_lanes(body: Body, lanes: Position, live: Value, flags: Value) -> Value:
    """Close the loop over lanes, and open one over the cells whose flag was set.

    The first loop only notes which sets of lanes had any. With no branch to guess wrongly, it is
    twice as fast.
    """
    nest = body.nest
    notes = d.Array("", "notes", np.zeros(lanes.count // WIDTH + 2, np.int64))
    nest.add("noted = 0", level=0)
    nest.add(f"bits = lane_bits({live.code} & {flags.code})")
    note = Value(f"({lanes.index.code} << {WIDTH}) | bits", INT, 1)
    nest.add(body.write(notes, Position(Value("noted", INT, 1)), note))
    nest.add("noted += bits != 0")
    nest.close_loops()
    note = body.read(notes, Position(nest.loop(Value("noted", INT))))
    nest.add(f"bits = {note.code} & {2**WIDTH - 1}")
    nest.scopes.append(Scope("while bits:"))
    nest.add(f"cell = ({note.code} >> {WIDTH}) + lowest_bit(bits)")
    nest.add("bits &= bits - 1")
    return Value("cell", INT, nest.depth)


def _list_event(body: Body, events: d.Events, cell: Value) -> None:
    nest, fired = body.nest, Value("fired", INT, body.nest.depth)
    nest.add(body.write(events.array, Position(fired), cell))
    nest.add("fired += 1")
    nest.scopes[0].closing.append(body.write(events.array, loops.event_count(body, events), fired))


def reset(body: Body, block: d.Reset, lanes: bool) -> None:
    loops.one_cell(body, loops.over_events(body, block.events))


def pathway(body: Body, block: d.Pathway, lanes: bool) -> None:
    cell, grid = loops.over_events(body, block.events), block.grid
    if lanes and grid and grid.rows_are_pre == block.from_pre:
        row = loops.shifted(body, cell, grid.rows.start, "-")
        loops.grid_cells(body, grid, row, loops.over_lanes(body, len(grid.columns)))
    else:
        count = block.events.array.values.size - 1
        loops.one_cell(body, loops.over_synapses_of(body, cell, block.cell_of_synapse, count))


def summed(body: Body, block: d.Sum, lanes: bool) -> None:
    if lanes and block.grid:
        _sum_over_grid(body, block, block.grid)
    else:
        _sum_over_list(body, block)
    if block.target in body.arrays_read:
        # Brian2's own targets disagree on whether it reads the old sum or a partial one.
        raise d.UnsupportedError("a summed variable that reads its own target", block.name)


def _sum_over_grid(body: Body, block: d.Sum, grid: d.Grid) -> None:
    nest, maths = body.nest, body.maths
    along_row = block.onto_pre == grid.rows_are_pre
    of_row, of_lanes = loops.over_grid(body, grid, rows_outside=along_row)
    dtype = body.layout.place(block.target).dtype
    if dtype.kind != "f" or not of_lanes.live:
        raise NeedsPlainLoop
    total = Value("total", dtype, nest.depth, wide=True)
    increased = maths.typed(maths.binary("+", total, body.result("_synaptic_var")), dtype)
    zero, closing = f"spread({maths.typed(ZERO, dtype).code})", nest.scopes[1].closing
    if not along_row:
        nest.add(f"total = {zero}", level=1)
        nest.add(f"total = {increased.code}")
        closing.append(body.write(block.target, of_lanes, total))
        return
    # Four running totals take turns, so that no addition waits for the one before. Only the
    # last turn can include lanes past the end of the row, and it is undone for them afterwards.
    nest.add(f"total = second = third = last = undone = {zero}", level=1)
    nest.add(f"total, second, third, last, undone = second, third, last, {increased.code}, total")
    closing.append(f"last = where({of_lanes.live.code}, last, undone)")
    result = Value("add_lanes((total + second) + (third + last))", dtype, nest.depth)
    closing.append(body.write(block.target, of_row, result))


def _sum_over_list(body: Body, block: d.Sum) -> None:
    nest, maths, cells = body.nest, body.maths, block.cells
    dtype = body.layout.place(block.target).dtype
    # Cell by cell adds the same terms in the same order as Brian2's synapse by synapse.
    cell = nest.named(loops.shifted(body, nest.loop(body.count(len(cells))), cells.start))
    zero = maths.typed(ZERO, dtype if dtype.kind == "f" else INT)
    nest.add(f"total = {zero.code}")
    loops.one_cell(body, loops.over_synapses_of(body, cell, block.cell_of_synapse, cells.stop))
    total = Value("total", zero.dtype, nest.depth)
    increased = maths.typed(maths.binary("+", total, body.result("_synaptic_var")), zero.dtype)
    nest.add(f"total = {increased.code}")
    nest.scopes[1].closing.append(body.write(block.target, Position(cell), total))


def spike_source(body: Body, block: d.SpikeSource, lanes: bool) -> None:
    nest, bins, cursor = body.nest, body.array("_timebins"), body.array("_lastindex")
    period = body.number(block.period_steps)
    step = body.read(block.clock.timestep)
    now = nest.named(nest.apply("({0} % {1} if {1} > 0 else {0})", INT, step, period), "now")
    start = body.read(cursor)
    latest = body.read(bins, Position(nest.apply("max({} - 1, 0)", INT, start)))
    template = "(0 if {} > 0 and {} >= {} else {})"  # a new period starts from the first spike
    start = nest.named(nest.apply(template, INT, period, latest, now, start), "start")
    nest.add("fired = 0")
    spike = Position(nest.loop(start, body.number(bins.values.size)))
    due = body.read(bins, spike)
    nest.add(f"if {due.code} > {now.code}: break")
    _list_event(body, block.events, body.read(body.array("neuron_index"), spike))
    following = Value(f"{start.code} + fired", INT)
    nest.scopes[0].closing.append(body.write(cursor, FIRST, following))
