"""Critic neurons, whose mean rate above rest is the value of the place."""

import brian2 as b2

from neuroac.circuit.parts import Neuron, Rule
from neuroac.circuit.spiking import plasticity
from neuroac.circuit.spiking.neurons import LEAKY, population, rates_around
from neuroac.params import SpikingParams
from neuroac.step import link, run_in

# Once a trial has ended nothing more is to be expected, and the input is shunted.
CRITIC_INPUT = """
dcurrent/dt = -current / synapse_tau : 1
drive = (1 - ended) * gain * current : Hz
ended : 1 (linked)
"""

ON_SPIKE = "credit = 1"
PLACE_TO_CRITIC = "current_post += w / (peak * synapse_tau)"


def critic_cells(
    world: b2.NeuronGroup, neuron: Neuron | None, params: SpikingParams, clock: b2.Clock
) -> b2.NeuronGroup:
    cells = population(
        neuron or LEAKY,
        rates_around(params.critic_tonic_hz, params.critic_cells),
        inputs=CRITIC_INPUT + plasticity.CREDIT,
        on_spike=ON_SPIKE,
        lost=b2.linked_var(world, "critic_lost"),
        clock=clock,
        name="critic",
        tau_m=params.membrane_tau_s * b2.second,
        synapse_tau=params.synapse_tau_s * b2.second,
        gain=params.critic_gain_hz * b2.Hz,
        trace_tau=params.trace_tau_s * b2.second,
        interval=world.clock.dt,
    )
    link(cells, world, "ended")
    run_in(cells, "after_learn", plasticity.CREDIT_FADES, clock=world.clock)
    return cells


def critic_synapses(
    world: b2.NeuronGroup,
    place: b2.NeuronGroup,
    critic: b2.NeuronGroup,
    dopamine: b2.NeuronGroup,
    scale: float,
    rule: Rule | None,
    params: SpikingParams,
) -> b2.Synapses:
    return plasticity.three_factor_synapses(
        place,
        critic,
        dopamine,
        b2.linked_var(world, "critic_blocked"),
        transmits=PLACE_TO_CRITIC,
        learning_rate=scale * params.critic_rate,
        tag_s=params.critic_tag_s,
        rule=rule,
        clock=world.clock,
        name="place_to_critic",
        peak=params.place_peak_hz * b2.Hz,
        synapse_tau=params.synapse_tau_s * b2.second,
    )
