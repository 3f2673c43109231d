"""Place fields: their shape, where they lie, and how their overlap scales learning."""

from functools import cache

import brian2 as b2
import numpy as np

from neuroac.circuit.lesions import frailties
from neuroac.circuit.parts import Parts
from neuroac.params import Params
from neuroac.step import link

FIELD = """
x : metre (linked)          # where the rat is
y : metre (linked)
field_x : metre (constant)  # where this cell fires most
field_y : metre (constant)
"""

# Eq. 1 of Foster, Morris & Dayan (2000).
GAUSSIAN = "exp(-((x - field_x)**2 + (y - field_y)**2) / (2 * width**2))"


def field_centres(params: Params, parts: Parts | None = None) -> np.ndarray:
    """Rows of (x, y) in metres. Ours: a sunflower spiral covers the pool evenly with any count."""
    if parts and parts.field_centres is not None:
        return np.array(parts.field_centres)
    k = np.arange(params.place_cells)
    radius = params.pool_diameter_m / 2 * np.sqrt((k + 0.5) / params.place_cells)
    angle = k * np.pi * (3 - np.sqrt(5))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def overlap(centres: np.ndarray, width: float) -> float:
    """The largest sum of squared rates, which is how far a unit weight step moves an output."""
    x, y = centres.T.copy()
    probes = centres[:: max(1, len(centres) // 64)]
    return max(float(np.exp(-((x - a) ** 2 + (y - b) ** 2) / width**2).sum()) for a, b in probes)


@cache
def _papers_overlap() -> float:
    paper = Params()
    return overlap(field_centres(paper), paper.field_width_m)


def step_scale(centres: np.ndarray, params: Params) -> float:
    """The factor that makes a learning rate do for these cells what it does for the paper's."""
    return _papers_overlap() / overlap(centres, params.field_width_m)


def tune(cells: b2.NeuronGroup, world: b2.NeuronGroup, centres: np.ndarray) -> None:
    """Give fields to cells whose equations include `FIELD` and `MORTAL`."""
    link(cells, world, "x", "y", lost="place_lost")
    cells.frailty = frailties(len(cells))
    cells.field_x, cells.field_y = centres.T * b2.metre
