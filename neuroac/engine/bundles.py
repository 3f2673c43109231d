"""A bundle is the synapses of one cell that have one delay, and so are reached all at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuroac.engine.description import Delays, Pathway
from neuroac.engine.fans import Fans, stable_order


@dataclass
class Bundles:
    """Bundle k has the synapses `order[bounds[k] : bounds[k + 1]]`."""

    bounds: np.ndarray
    order: np.ndarray
    delays: np.ndarray  # in steps, for each bundle or one for all
    of_cell: Fans | None  # None if bundle k is simply all the synapses of cell k

    @classmethod
    def of(cls, pathway: Pathway, delays: Delays) -> "Bundles":
        cells, cell_count = pathway.cell_of_synapse.values, pathway.events.cells.stop
        steps = np.broadcast_to(delays.steps, cells.shape)
        order = stable_order(steps)
        order = order[stable_order(cells[order])]
        cells, steps = cells[order], steps[order]

        def starting_at(starts: np.ndarray) -> Bundles:
            bounds = np.append(starts, len(order))
            return cls(bounds, order, steps[starts], Fans.of(cells[starts], cell_count))

        if delays.steps.size == 1:
            bundles = cls(Fans.of(cells, cell_count).bounds, order, delays.steps, None)
        else:
            changes = np.diff(cells, prepend=-1) | np.diff(steps, prepend=-1)
            bundles = starting_at(np.flatnonzero(changes))
        if all(bundles.that_hold(row) is not None for row in delays.in_flight):
            return bundles
        # Some spikes set out before the delays or the synapses were changed.
        return starting_at(np.arange(len(order)))

    def synapses_of(self, bundles: np.ndarray) -> np.ndarray:
        starts = self.bounds[bundles]
        sizes = self.bounds[bundles + 1] - starts
        places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        return self.order[places]

    def that_hold(self, synapses: np.ndarray) -> np.ndarray | None:
        """The bundles whose `synapses_of` these are, if there are such bundles."""
        if not len(synapses):
            return synapses
        if synapses.max() >= len(self.order):
            return None
        bundles = self._begun_by[synapses]
        bundles = bundles[bundles >= 0]
        return bundles if np.array_equal(self.synapses_of(bundles), synapses) else None

    @cached_property
    def _begun_by(self) -> np.ndarray:
        """For each synapse, the bundle of which it is the first, or -1."""
        bundles = np.full(len(self.order), -1, np.int32)
        not_empty = np.flatnonzero(np.diff(self.bounds))
        bundles[self.order[self.bounds[not_empty]]] = not_empty
        return bundles
