"""What a rat loses between one day and the next. This is ours: the paper's rats forget nothing."""

import brian2 as b2

from neuroac.circuit.wiring import all_to_all
from neuroac.step import link

# Nights are not simulated. This cell fires once in place of each, as the day's first trial starts.
NIGHT_CELL = """
luck : 1
morning : 1 (linked)
fresh : 1 (linked)
ended : 1 (linked)
"""

FIRES = "morning > 0 and fresh > 0 and ended == 0"
ON_SPIKE = "luck = rand()"

DECAY = "w_post *= (1 - loss)"  # the target is a synapse
FORGET = "has_goal_post *= int(luck_pre >= loss)"


def night_cell(world: b2.NeuronGroup) -> b2.NeuronGroup:
    cell = b2.NeuronGroup(
        1, NIGHT_CELL, threshold=FIRES, reset=ON_SPIKE, clock=world.clock, name="night"
    )
    link(cell, world, "morning", "fresh", "ended")
    cell.set_event_schedule("spike", when="sense")
    cell.resetter["spike"].when = "after_sense"
    return cell


def overnight(night: b2.NeuronGroup, target: b2.Group, effect: str) -> b2.Synapses:
    synapses = all_to_all(night, target, "", f"night_for_{target.name}", on_pre=effect)
    synapses.pre.when = "before_evaluate"
    return synapses
