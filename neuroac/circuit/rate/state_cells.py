"""What stands in for place cells in a maze and in the chamber."""

import brian2 as b2
import numpy as np

from neuroac.circuit.rate.place_cells import PLACE_CELL
from neuroac.step import link, run_in

IN_MAZE = """
here : integer (linked)
fresh : 1 (linked)
"""
ONE_HOT = "int(i == here)"

# The cells of a stimulus take turns, so that together they tell how long ago it came on.
DELAY_LINE = """
delay : integer (constant)
age : integer (linked)
intensity : 1 (linked)
"""
ON_TIME = "intensity * int(age == delay)"


def state_cells(world: b2.NeuronGroup, count: int, tuning: str = ONE_HOT) -> b2.NeuronGroup:
    """Cells whose rate is `tuning`, an expression of their number `i` and the state `here`."""
    cells = b2.NeuronGroup(count, PLACE_CELL + IN_MAZE, clock=world.clock, name="state")
    link(cells, world, "here", "fresh")
    run_in(cells, "sense", f"before = (1 - fresh) * rate\nrate = {tuning}")
    return cells


def stimulus_cells(stimuli: b2.NeuronGroup, delays: int) -> b2.NeuronGroup:
    """One cell for each stimulus and delay."""
    cells = b2.NeuronGroup(
        len(stimuli) * delays, PLACE_CELL + DELAY_LINE, clock=stimuli.clock, name="state"
    )
    line_up(cells, stimuli, np.arange(delays))
    run_in(cells, "sense", f"before = rate\nrate = {ON_TIME}")
    return cells


def line_up(cells: b2.NeuronGroup, stimuli: b2.NeuronGroup, delays: np.ndarray) -> None:
    """Give each stimulus, in turn, one cell for each of the delays."""
    cells.delay = np.tile(delays, len(stimuli))
    owner = np.arange(len(stimuli)).repeat(len(delays))
    for name in ("age", "intensity"):
        setattr(cells, name, b2.linked_var(stimuli, name, index=owner))
