"""Place cells with Gaussian fields (eq. 1 of Foster, Morris & Dayan 2000)."""

import brian2 as b2
import numpy as np

from neuroac.params import Params
from neuroac.step import link, run_in

PLACE_CELL = """
rate : 1                    # 1 at the centre of the field
before : 1                  # the rate one step ago
x : metre (linked)          # where the rat is
y : metre (linked)
field_x : metre (constant)  # where this cell fires most
field_y : metre (constant)
"""

SENSE = """
before = rate
rate = exp(-((x - field_x)**2 + (y - field_y)**2) / (2 * width**2))
"""


def field_centres(params: Params) -> np.ndarray:
    """Rows of (x, y) in metres. Ours: a sunflower spiral covers the pool evenly with any count."""
    k = np.arange(params.place_cells)
    radius = params.pool_diameter_m / 2 * np.sqrt((k + 0.5) / params.place_cells)
    angle = k * np.pi * (3 - np.sqrt(5))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def overlap(centres: np.ndarray, width: float) -> float:
    """The largest sum of squared rates, which is how far a unit weight step moves an output."""
    probes = centres[:: max(1, len(centres) // 64)]
    return max(float(np.exp(-((centres - at) ** 2).sum(axis=1) / width**2).sum()) for at in probes)


def step_scale(centres: np.ndarray, params: Params) -> float:
    """The factor that makes a learning rate do for these cells what it does for the paper's."""
    paper = Params()
    return overlap(field_centres(paper), paper.field_width_m) / overlap(
        centres, params.field_width_m
    )


def place_cells(world: b2.NeuronGroup, centres: np.ndarray, params: Params) -> b2.NeuronGroup:
    cells = b2.NeuronGroup(
        len(centres),
        PLACE_CELL,
        namespace={"width": params.field_width_m * b2.metre},
        clock=world.clock,
        name="place",
    )
    link(cells, world, "x", "y")
    cells.field_x, cells.field_y = centres.T * b2.metre
    run_in(cells, "sense", SENSE)
    return cells
