"""Place cells whose activity is a number between 0 and 1."""

import brian2 as b2
import numpy as np

from neuroac.circuit.fields import FIELD, GAUSSIAN, tune
from neuroac.circuit.lesions import MORTAL
from neuroac.step import run_in

PLACE_CELL = """
rate : 1                    # 1 at the centre of the field
before : 1                  # the rate one step ago
"""

SENSE = f"""
before = rate
rate = alive * {GAUSSIAN}
"""


def place_cells(world: b2.NeuronGroup, centres: np.ndarray) -> b2.NeuronGroup:
    cells = b2.NeuronGroup(
        len(centres), PLACE_CELL + FIELD + MORTAL, clock=world.clock, name="place"
    )
    tune(cells, world, centres)
    run_in(cells, "sense", SENSE)
    return cells
