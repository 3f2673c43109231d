"""Source code for the blocks that integrate, fire, reset and pass on spikes."""

import numpy as np

from neuroac.engine import description as d
from neuroac.engine import loops
from neuroac.engine.access import FIRST, Position
from neuroac.engine.fans import Fans
from neuroac.engine.lanes import WIDTH
from neuroac.engine.nest import BOOL, INT, Scope, Value
from neuroac.engine.statements import Body


def python(body: Body, block: d.Python, lanes: bool) -> None:
    body.nest.add("return True")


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
        position = Position(_over_true_lanes(body, position, crossed))
    else:
        nest.scopes.append(Scope(f"if {crossed.code}:"))
    if block.refractory:
        nest.add(body.write(body.array("not_refractory"), position, Value("False", BOOL)))
        nest.add(body.write(body.array("lastspike"), position, body.read(block.clock.t)))
    _list_event(body, block.events, position.index)


def _over_true_lanes(body: Body, lanes: Position, flags: Value) -> Value:
    """Close the loop over lanes, and open one over the cells whose flag was set.

    The first loop only notes which sets of lanes had any. With no branch to guess wrongly, it is
    twice as fast.
    """
    nest = body.nest
    notes = d.Array("", "notes", np.zeros(lanes.count // WIDTH + 2, np.int64))
    nest.add("noted = 0", level=0)
    last, live = divmod(lanes.count - 1, WIDTH)
    last_lanes, last_live = body.number(last * WIDTH), body.number((2 << live) - 1)
    real = nest.apply("where({} == {}, {}, -1)", INT, lanes.index, last_lanes, last_live)
    nest.add(f"bits = lane_bits(spread({flags.code})) & {real.code}")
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
    reach_synapses(body, block, loops.over_events(body, block.events), lanes)


def reach_synapses(body: Body, block: d.Pathway, cell: Value, lanes: bool) -> None:
    """Run the statements for each synapse of one cell."""
    grid = block.grid
    if lanes and grid and grid.rows_are_pre == block.cell_is_pre:
        row = loops.shifted(body, cell, grid.rows.start, "-")
        loops.grid_cells(body, grid, row, loops.over_lanes(body, len(grid.columns)))
        return
    fans = Fans.of(block.cell_of_synapse.values, block.events.cells.stop)
    if lanes and loops.suits_lanes(body, fans):
        loops.synapses_on_lanes(body, cell, fans, block)
    else:
        loops.one_cell(body, loops.over_synapses_of(body, cell, fans))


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
