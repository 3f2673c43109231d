"""A hidden layer of stochastic cells. Each is an actor whose two actions are to fire or not."""

import brian2 as b2

from neuroac.circuit.rate.actor import STATE_TO_ACTION
from neuroac.circuit.rate.plasticity import three_factor_synapses
from neuroac.step import run_in, sum_in

COAGENT = """
drive : 1
chance : 1                  # of firing
rate : 1                    # 1 if it fired
credit = rate - chance : 1
before = rate : 1           # synapses learn before the cell chooses again
"""

FIRE = """
chance = 1 / (1 + exp(-clip(drive, -80, 80)))
rate = int(rand() < chance)
"""


def hidden_layer(
    world: b2.NeuronGroup, state: b2.NeuronGroup, dopamine: b2.NeuronGroup, count: int
) -> tuple[b2.NeuronGroup, b2.Synapses]:
    """The cells and their input. They choose just before the action cells do."""
    cells = b2.NeuronGroup(count, COAGENT, clock=world.clock, name="hidden")
    synapses = three_factor_synapses(
        state,
        cells,
        dopamine,
        b2.linked_var(world, "actor_blocked"),
        transmits=STATE_TO_ACTION,
        rule=None,
        name="state_to_hidden",
    )
    sum_in(synapses, "choose", order=-2)
    run_in(cells, "choose", FIRE, order=-1)
    return cells, synapses
