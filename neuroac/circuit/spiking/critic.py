"""Critic neurons, whose mean rate above rest is the value of the place."""

import brian2 as b2

from neuroac.circuit.parts import Neuron, Rule
from neuroac.circuit.spiking import plasticity
from neuroac.circuit.spiking.neurons import LEAKY, population, rates_around
from neuroac.params import SpikingParams
from neuroac.step import Constants, link, run_in

# Once a trial has ended nothing more is to be expected, and the input is shunted.
CRITIC_INPUT = """
dcurrent/dt = -current / synapse_tau : 1
drive = (1 - ended) * gain * current : Hz
ended : 1 (linked)
"""

ON_SPIKE = "credit = 1"
PLACE_TO_CRITIC = "current_post += w / (peak * synapse_tau)"


def critic_cells(
    world: b2.NeuronGroup,
    neuron: Neuron | None,
    params: SpikingParams,
    constants: Constants,
    clock: b2.Clock,
) -> b2.NeuronGroup:
    cells = population(
        neuron or LEAKY,
        rates_around(params.critic_tonic_hz, params.critic_cells),
        inputs=CRITIC_INPUT + plasticity.CREDIT,
        on_spike=ON_SPIKE,
        lost=b2.linked_var(world, "critic_lost"),
        clock=clock,
        name="critic",
        constants=constants,
    )
    link(cells, world, "ended")
    run_in(cells, "after_learn", plasticity.CREDIT_FADES, clock=world.clock)
    return cells


def critic_synapses(
    world: b2.NeuronGroup,
    place: b2.NeuronGroup,
    critic: b2.NeuronGroup,
    dopamine: b2.NeuronGroup,
    rule: Rule | None,
) -> b2.Synapses:
    return plasticity.three_factor_synapses(
        place,
        critic,
        dopamine,
        b2.linked_var(world, "critic_blocked"),
        transmits=PLACE_TO_CRITIC,
        rule=rule,
        clock=world.clock,
        name="place_to_critic",
    )
