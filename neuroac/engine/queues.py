"""Spikes on their way along a pathway with delays.

As in Brian2, a ring has one row for each step to come, and a row is delivered in the order in which
it was filled. A row lists bundles of synapses. Rows start narrow. When one is full, the kernel
halts and Python widens them all.
"""

from itertools import pairwise

import numpy as np

from neuroac.engine import blocks, loops
from neuroac.engine.access import FIRST, Position
from neuroac.engine.bundles import Bundles
from neuroac.engine.description import Array, Block, Delays, Pathway
from neuroac.engine.fans import Fans
from neuroac.engine.layout import SLOT, Layout, aligned_bytes, round_up
from neuroac.engine.nest import INT, Value
from neuroac.engine.statements import Body

ENTRY = np.dtype(np.int32)


class Queue:
    def __init__(self, pathway: Pathway, delays: Delays, layout: Layout) -> None:
        self.pathway, self.delays, self.layout = pathway, delays, layout
        self.bundles, self.length = Bundles.of(pathway, delays), len(delays.in_flight)
        # The rows lie past the end of the layout. This array only lends them its slot.
        self.rows = Array("", "rows", np.zeros(2, ENTRY))
        self.filled = Array("", "filled", np.zeros(self.length + 1, ENTRY))
        self.now, self.width, self.pushed = (
            Array("", name, np.zeros(1, INT)) for name in ("row", "width", "pushed")
        )

    def pushing(self) -> Body:
        """The body of a function that queues this step's spikes.

        If it halts for room, it notes how many it has `pushed`, and skips those when it resumes.
        """
        pathway = self.pathway
        body = Body(Block(name=pathway.name, owner="", clock=pathway.clock), self.layout)
        nest = body.nest
        now, width, before = (body.read(x) for x in (self.now, self.width, self.pushed))
        nest.add("pushed = 0")
        entry = loops.over_events(body, pathway.events)
        if self.bundles.of_cell:
            entry = loops.over_synapses_of(body, entry, self.bundles.of_cell)
        delay = body.read(Array("", "delay", self.bundles.delays, read_only=True), Position(entry))
        row = self._wrapped(body, nest.apply("({} + {})", INT, now, delay))
        count = body.read(self.filled, Position(row), level=nest.depth)
        nest.add("pushed += 1")
        nest.add(f"if pushed <= {before.code}: continue")
        nest.add(f"if {count.code} == {width.code}:")
        nest.add("    " + body.write(self.pushed, FIRST, Value("pushed - 1", INT)))
        nest.add("    return True")
        nest.add(body.write(self.filled, Position(row), nest.apply("({} + 1)", INT, count)))
        place = nest.apply("({} * {} + {})", INT, row, width, count)
        nest.add(body.write(self.rows, Position(place), entry))
        nest.scopes[0].closing.append(body.write(self.pushed, FIRST, Value("0", INT)))
        return body

    def deliver(self, body: Body, pathway: Pathway, lanes: bool) -> None:
        nest, now = body.nest, body.read(self.now)
        count = body.read(self.filled, Position(now))
        nest.add(body.write(self.filled, Position(now), Value("0", INT)))
        nest.add(body.write(self.now, FIRST, self._wrapped(body, nest.apply("({} + 1)", INT, now))))
        nest.add(f"if {count.code} == 0: return False")
        first = nest.apply("({} * {})", INT, now, body.read(self.width))
        entry = body.read(
            self.rows, Position(nest.apply("({} + {})", INT, first, nest.loop(count)))
        )
        if not self.bundles.of_cell:
            blocks.reach_synapses(body, pathway, entry, lanes)
            return
        order = self.bundles.order
        place = Position(loops.over_synapses_of(body, entry, Fans(self.bundles.bounds, None)))
        synapse, far_cell = (  # in the bundles' order, they are read straight through
            body.read(Array("", name, values, read_only=True), place)
            for name, values in (("synapse", order), ("far", pathway.other_cell.values[order]))
        )
        far_index = "_postsynaptic_idx" if pathway.cell_is_pre else "_presynaptic_idx"
        body.each({"_idx": Position(synapse), far_index: Position(far_cell)}, synapse)

    def in_flight(self, memory: np.ndarray) -> list[np.ndarray]:
        return [self.bundles.synapses_of(row) for row in self._rows(memory)]

    def load(self, memory: np.ndarray, in_flight: list[np.ndarray]) -> np.ndarray:
        """Return memory in which these spikes, and no others, are on their way."""
        rows = [row for row in map(self.bundles.that_hold, in_flight) if row is not None]
        if not len(rows) == len(in_flight) == self.length:
            raise ValueError(f"These spikes in flight do not fit '{self.pathway.name}'.")
        return self._with_rows(memory, rows, max(map(len, rows)))

    def widened(self, memory: np.ndarray) -> np.ndarray:
        width = self.layout.view(memory, self.width)[0]
        return self._with_rows(memory, self._rows(memory), 2 * width + 16)

    def _wrapped(self, body: Body, row: Value) -> Value:
        row, length = body.nest.named(row), body.number(self.length)
        template = "where({0} < {1}, {0}, {0} - {1})"
        return body.nest.named(body.nest.apply(template, INT, row, length))

    def _table(self, memory: np.ndarray) -> np.ndarray:
        start = memory.view(INT)[self.layout.places[self.rows].slot // SLOT]
        width = self.layout.view(memory, self.width)[0]
        return np.ndarray((self.length, width), ENTRY, memory, start)

    def _rows(self, memory: np.ndarray) -> list[np.ndarray]:
        table, filled = self._table(memory), self.layout.view(memory, self.filled)
        order = np.roll(np.arange(self.length), -self.layout.view(memory, self.now)[0])
        return [table[row, : filled[row]].copy() for row in order]

    def _with_rows(self, memory: np.ndarray, rows: list[np.ndarray], width: int) -> np.ndarray:
        layout, sizes = self.layout, np.array([*map(len, rows), 0])
        if width > layout.view(memory, self.width)[0]:
            old, width = memory, round_up(width, SLOT)
            memory = aligned_bytes(old.size + self.length * width * ENTRY.itemsize)
            memory[: old.size] = old
            memory.view(INT)[layout.places[self.rows].slot // SLOT] = old.size
            layout.write(memory, self.width, np.array(width))
        layout.write(memory, self.now, np.array(0))
        layout.write(memory, self.filled, sizes)
        for place, row in zip(self._table(memory), rows, strict=True):
            place[: len(row)] = row
        return memory


def packed(rows: list[np.ndarray]) -> np.ndarray:
    """Rows of synapses as one array, with -1 after each."""
    return np.concatenate([np.append(row, -1) for row in rows]).astype(ENTRY)


def unpacked(values: np.ndarray) -> list[np.ndarray]:
    ends = [-1, *np.flatnonzero(values < 0)]
    return [values[last + 1 : end].astype(ENTRY) for last, end in pairwise(ends)]
