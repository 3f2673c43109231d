"""What stands in for place cells when the spiking circuit is in the chamber."""

import brian2 as b2
import numpy as np

from neuroac.circuit.rate.state_cells import DELAY_LINE, line_up
from neuroac.circuit.spiking.place_cells import FADE, FIRES, ON_SPIKE, PLACE_CELL
from neuroac.step import link, run_in

# As after a release in the pool, plasticity waits for the cue's own burst to pass, or that burst
# would feed the weights that caused it. So the cells that are heard at the cue must still be
# firing later: all start with it, and each stops after its own delay.
SENSE = "rate = peak * intensity * int(age >= 0 and age < delay)"


def stimulus_cells(
    world: b2.NeuronGroup, stimuli: b2.NeuronGroup, delays: np.ndarray, clock: b2.Clock
) -> b2.NeuronGroup:
    """Poisson cells like the pool's, with fields in time."""
    cells = b2.NeuronGroup(
        len(stimuli) * len(delays),
        PLACE_CELL + DELAY_LINE,
        threshold=FIRES,
        reset=ON_SPIKE,
        clock=clock,
        name="state",
    )
    line_up(cells, stimuli, delays)
    link(cells, world, "fresh")
    run_in(cells, "sense", SENSE, clock=world.clock)
    run_in(cells, "after_learn", FADE, clock=world.clock)
    return cells
