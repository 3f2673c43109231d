"""X' and Y' neurons, which hold the platform's coordinates by going on firing."""

import brian2 as b2
import numpy as np

from neuroac.circuit.spiking import neurons
from neuroac.circuit.spiking.coordinates import hertz_per_metre
from neuroac.circuit.wiring import all_to_all
from neuroac.params import SpikingParams
from neuroac.step import link, run_in

# Each cell is a switch: a spike renews a slow current, which brings on the next spike. On the
# platform, X or Y turns on the cells whose mark it passes and turns off the rest. How many go on
# firing is the memory. Unlike a graded rate it cannot drift, and it is gone if the firing stops.
GOAL_CELL = """
dv/dt = (v_rest - v + hold * sustained + (1 - goal_blocked) * on_platform * written) / tau_m : volt
dsustained/dt = -sustained / goal_tau : 1
dheard/dt = -heard / goal_tau : metre  # the rate of X or of Y, over its gain
written = clip(sharpness * (heard - mark), -hold, hold) : volt
hold : volt (constant)
mark : metre (constant)
span : metre (constant)  # how much of the coordinate this cell's firing stands for
axis : 1 (constant)
trace : 1
on_platform : 1 (linked)
goal_blocked : 1 (linked)
"""

ON_SPIKE = """
v = v_rest
sustained = 1
trace += 1 / (peak * trace_tau)
"""

FADE = "trace *= exp(-interval / trace_tau)"
COORDINATES_TO_GOAL = "heard_post += int(axis_pre == axis_post) / (cells * gain * goal_tau)"

# Ours.
HOLD = 22 * b2.mV  # the least: enough to fire again before the current has faded
HELD_HZ = 35.0  # about the rate that this gives
RANGE = 1.1  # of the marks, in pool radii on either side of the centre


def levels(params: SpikingParams) -> tuple[np.ndarray, float]:
    """The coordinates, in metres, that one, two and more firing cells stand for, and their gap."""
    centre, reach = _centre(params), RANGE * params.pool_diameter_m / 2
    lowest = max(centre - reach, centre / 25)
    values, gap = np.linspace(lowest, centre + reach, params.goal_cells, retstep=True)
    return values, float(gap)


def _centre(params: SpikingParams) -> float:
    return params.coordinate_tonic_hz / hertz_per_metre(params)


def goal_cells(world: b2.NeuronGroup, params: SpikingParams, clock: b2.Clock) -> b2.NeuronGroup:
    """The X' cells from the lowest mark up, followed by the Y' cells."""
    values, gap = levels(params)
    cells = b2.NeuronGroup(
        2 * params.goal_cells,
        GOAL_CELL,
        threshold="v > v_threshold",
        reset=ON_SPIKE,
        method="euler",
        namespace=dict(neurons.VOLTAGES),
        clock=clock,
        name="goal",
    )
    cells.v = neurons.VOLTAGES["v_rest"]
    cells.hold = HOLD * (1 + neurons.TONIC_SPREAD * neurons.phases(len(cells)))
    cells.axis = np.repeat([0, 1], params.goal_cells)
    # The first cell is turned on by any firing at all, and so signals that there is a goal.
    cells.mark = np.tile([_centre(params) / 50, *(values[1:] - gap / 2)], 2) * b2.metre
    cells.span = np.tile(np.diff(values, prepend=0), 2) * b2.metre
    link(cells, world, "on_platform", "goal_blocked")
    run_in(cells, "after_learn", FADE, clock=world.clock)
    return cells


def coordinates_to_goal(coordinates: b2.NeuronGroup, goal: b2.NeuronGroup) -> b2.Synapses:
    return all_to_all(coordinates, goal, "", "coordinates_to_goal", on_pre=COORDINATES_TO_GOAL)
