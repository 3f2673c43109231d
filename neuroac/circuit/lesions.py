"""Which cells of a population a lesion kills."""

import numpy as np

MORTAL = """
frailty : 1 (constant)  # the smallest lesion that kills this cell
lost : 1 (linked)
alive = int(frailty >= lost) : 1
"""


def frailties(cells: int, rng: np.random.Generator | None = None) -> np.ndarray:
    """Evenly spaced between 0 and 1, in random order: a lesion kills its share, to one cell."""
    return ((rng or np.random.default_rng(0)).permutation(cells) + 0.5) / cells
