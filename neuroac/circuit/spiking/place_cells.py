"""Place cells that fire Poisson spikes."""

import brian2 as b2
import numpy as np

from neuroac.circuit.fields import FIELD, GAUSSIAN, tune
from neuroac.circuit.lesions import MORTAL
from neuroac.step import link, run_in

PLACE_CELL = """
rate : Hz
trace : 1       # left by its spikes at its terminals; 1 on average at the peak rate
long_trace : 1  # the same, over the time that the coordinate cells learn from
fresh : 1 (linked)
"""

FIRES = "rand() < rate * dt"
ON_SPIKE = "trace += 1 / (peak * trace_tau)"

SENSE = f"rate = alive * peak * {GAUSSIAN}"

# Being carried wipes the traces, or the platform would get credit for the next swim.
FADE = """
long_trace = (1 - fresh) * (long_decay * long_trace + (1 - long_decay) * trace)
trace *= (1 - fresh) * exp(-interval / trace_tau)
"""


def place_cells(world: b2.NeuronGroup, centres: np.ndarray, clock: b2.Clock) -> b2.NeuronGroup:
    cells = b2.NeuronGroup(
        len(centres),
        PLACE_CELL + FIELD + MORTAL,
        threshold=FIRES,
        reset=ON_SPIKE,
        clock=clock,
        name="place",
    )
    tune(cells, world, centres)
    link(cells, world, "fresh")
    run_in(cells, "sense", SENSE, clock=world.clock)
    run_in(cells, "after_learn", FADE, clock=world.clock)
    return cells
