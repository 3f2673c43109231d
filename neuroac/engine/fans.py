"""Which synapses belong to each cell."""

from dataclasses import dataclass

import numpy as np

from neuroac.engine.description import Array


def stable_order(keys: np.ndarray) -> np.ndarray:
    # NumPy's stable sort takes linear time on integers of 16 bits or fewer.
    small = keys.astype(np.min_scalar_type(keys.max(initial=0)))
    return np.argsort(small, kind="stable").astype(np.int32)


@dataclass
class Fans:
    """Cell k has the synapses `order[bounds[k] : bounds[k + 1]]`."""

    bounds: np.ndarray
    order: np.ndarray | None  # None if the synapses are sorted by cell as they are

    @classmethod
    def of(cls, cells: np.ndarray, cell_count: int) -> "Fans":
        """From the cell of each synapse."""
        if (cells[:-1] <= cells[1:]).all():
            return cls(np.searchsorted(cells, np.arange(cell_count + 1, dtype=cells.dtype)), None)
        bounds = np.concatenate([[0], np.cumsum(np.bincount(cells, minlength=cell_count))])
        return cls(bounds, stable_order(cells))

    def has_doubles(self, other_cell: Array) -> bool:
        """Whether two synapses join the same two cells."""
        others = other_cell.values if self.order is None else other_cell.values[self.order]
        cells = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        pairs = np.sort(cells << 32 | others, kind="stable")  # quick if sorted, as they mostly are
        return bool((pairs[1:] == pairs[:-1]).any())
