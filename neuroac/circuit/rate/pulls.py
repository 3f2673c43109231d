"""Two fixed inputs to the direction cells, from the wall and from the goal. Both are ours."""

import brian2 as b2

from neuroac.circuit.wiring import all_to_all
from neuroac.step import link, run_in

# A naive rat keeps to the wall. Each stay on the platform calms it, until it keeps away instead.
WALL_CELL = """
calm : 1
x : metre (linked)  # these point to the nearest wall, and grow as it gets nearer
y : metre (linked)
on_platform : 1 (linked)
"""

HABITUATE = "calm += on_platform * fading * (1 - calm)"

TO_THE_WALL = """
alignment = (east_post * x_pre + north_post * y_pre) / radius
drive_post += ((1 - calm_pre) * pull - calm_pre * avoidance) * alignment
"""

# The cell that it makes win gets the credit, so swims to a remembered goal train the actor.
TO_THE_GOAL = """
alignment = east_post * towards_x_pre + north_post * towards_y_pre
drive_post += pull * has_goal_pre * rate_pre * alignment
"""


def wall_cell(world: b2.NeuronGroup) -> b2.NeuronGroup:
    cell = b2.NeuronGroup(1, WALL_CELL, clock=world.clock, name="wall")
    link(cell, world, "x", "y", "on_platform")
    run_in(cell, "learn", HABITUATE)
    return cell


def pull_synapses(source: b2.NeuronGroup, compass: b2.Group, pull: str) -> b2.Synapses:
    """They add to the cells' drive once that has been summed."""
    synapses = all_to_all(source, compass, "", f"{source.name}_pull")
    run_in(synapses, "choose", pull, order=1)
    return synapses
