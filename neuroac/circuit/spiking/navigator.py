"""The output of the coordinate system: it turns the rat towards the remembered goal.

It hears the spikes of X, Y, X', Y' and the coordinate action, and pulls on the muscles. Its own
spike says that the rat has searched the remembered place in vain, and silences X' and Y'.
"""

import brian2 as b2

from neuroac.circuit.wiring import all_to_all
from neuroac.step import link, run_in

NAVIGATOR_CELL = """
dhere_x/dt = -here_x / readout : metre
dhere_y/dt = -here_y / readout : metre
goal_x : metre
goal_y : metre
heard_x : metre   # the same, while they are being added up
heard_y : metre
heard_cells : 1
has_goal : 1
calls : 1         # spikes of the coordinate action in this stroke
doubt : second    # time spent near the goal without finding it
steer_x : 1 (linked)
steer_y : 1 (linked)
ended : 1 (linked)
"""

FROM_COORDINATES = """
here_x_post += (1 - axis_pre) / (cells * gain * readout)
here_y_post += axis_pre / (cells * gain * readout)
"""

# These synapses saturate, so they tell whether a cell is firing and not how fast.
GOAL_SYNAPSE = "bound : 1"
FROM_GOAL = "bound = 1"
COUNT_GOAL = """
on = int(bound > 0.5)
heard_x_post += on * (1 - axis_pre) * span_pre
heard_y_post += on * axis_pre * span_pre
heard_cells_post += on
bound *= exp(-interval / goal_tau)
"""

FROM_ACTION = "calls_post += 1"

# With an empty memory the direction is random.
NAVIGATE = """
goal_x = heard_x
goal_y = heard_y
has_goal = int(heard_cells > 0)
heard_x = 0 * metre
heard_y = 0 * metre
heard_cells = 0
gap = sqrt((goal_x - here_x)**2 + (goal_y - here_y)**2) + nanometre
angle = 2 * pi * rand()
steer_x += calls * (has_goal * (goal_x - here_x) / gap + (1 - has_goal) * cos(angle))
steer_y += calls * (has_goal * (goal_y - here_y) / gap + (1 - has_goal) * sin(angle))
calls = 0
doubt = (1 - ended) * has_goal * (doubt + interval * int(gap < reach))
"""

GIVES_UP = "doubt > patience"
ON_SPIKE = "doubt = 0 * second"
FORGET = "sustained_post = 0"


def navigator(
    world: b2.NeuronGroup, coordinates: b2.NeuronGroup, goal: b2.NeuronGroup, action: b2.Group
) -> list[b2.BrianObject]:
    """The cell, and its synapses in both directions."""
    cell = b2.NeuronGroup(
        1,
        NAVIGATOR_CELL,
        threshold=GIVES_UP,
        reset=ON_SPIKE,
        method="euler",
        clock=goal.clock,
        name="navigator",
    )
    link(cell, world, "steer_x", "steer_y", "ended")
    run_in(cell, "choose", NAVIGATE, order=1, clock=world.clock)
    from_goal = all_to_all(goal, cell, GOAL_SYNAPSE, "goal_to_navigator", on_pre=FROM_GOAL)
    run_in(from_goal, "evaluate", COUNT_GOAL, clock=world.clock)
    from_coordinates = all_to_all(
        coordinates, cell, "", "coordinates_to_navigator", on_pre=FROM_COORDINATES
    )
    from_action = all_to_all(action, cell, "", "action_to_navigator", on_pre=FROM_ACTION)
    forget = all_to_all(cell, goal, "", "navigator_to_goal", on_pre=FORGET)
    forget.pre.when = "after_resets"  # or a cell that has just fired would be missed
    return [cell, from_goal, from_coordinates, from_action, forget]
