"""Dopamine neurons, which burst and pause with the TD error, and the dopamine that they release."""

import brian2 as b2

from neuroac.circuit.parts import Neuron
from neuroac.circuit.spiking.neurons import LEAKY, population, rates_around
from neuroac.circuit.wiring import all_to_all
from neuroac.params import SpikingParams
from neuroac.step import Constants, link, run_in

# The critic excites these cells at once and inhibits them a little later, so that they feel its
# change. With the reward that makes the TD error in continuous time, r + dV/dt - V / horizon.
# The reward comes through the same two stages, so that an expected one cancels.
DOPAMINE_INPUT = """
dexcitation/dt = -excitation / rise : 1
dinhibition/dt = (excitation - inhibition) / lag : 1
dsensed/dt = (reward / interval - sensed) / rise : Hz
drewarded/dt = (sensed - rewarded) / lag : Hz
value = inhibition - (1 - critic_lost) * at_rest : 1
drive = gain * (rewarded + (excitation - inhibition) / lag - fading * value) : Hz
critic_lost : 1 (linked)
reward : 1 (linked)
"""

CRITIC_TO_DOPAMINE = "excitation_post += 1 / (N_pre * critic_gain * rise)"

# The dopamine around the synapses, in spikes per second and cell.
LEVEL = """
dlevel/dt = -level / uptake : Hz
recent : Hz  # its average over the last seconds
usual : Hz   # what the living cells release at rest
delta : Hz   # what the synapses act on
boost : 1 (linked)
fresh : 1 (linked)
"""

RELEASE = "level_post += 1 / (N_pre * uptake)"

# After a lesion the synapses adapt to the lower level, and are left with a weaker signal.
ADAPT = "usual_post += alive_pre * tonic_pre / N_pre"

# A brief pause weakens tagged synapses, but with no dopamine at all nothing changes.
ACT = """
recent += (1 - exp(-interval / memory)) * (level - recent)
delta = (1 - fresh) * (1 + boost) * clip(4 * recent / tonic, 0, 1) * (level - usual) / gain
usual = 0 * Hz
"""


def dopamine_cells(
    world: b2.NeuronGroup,
    neuron: Neuron | None,
    params: SpikingParams,
    constants: Constants,
    clock: b2.Clock,
) -> b2.NeuronGroup:
    cells = population(
        neuron or LEAKY,
        rates_around(params.dopamine_tonic_hz, params.dopamine_cells),
        inputs=DOPAMINE_INPUT,
        lost=b2.linked_var(world, "dopamine_lost"),
        clock=clock,
        name="dopamine",
        constants=constants,
    )
    link(cells, world, "reward", "critic_lost")
    cells.excitation = cells.inhibition = constants["dopamine"]["at_rest"]
    return cells


def critic_to_dopamine(critic: b2.NeuronGroup, dopamine: b2.NeuronGroup) -> b2.Synapses:
    return all_to_all(critic, dopamine, "", "critic_to_dopamine", on_pre=CRITIC_TO_DOPAMINE)


def dopamine_level(
    world: b2.NeuronGroup, cells: b2.NeuronGroup
) -> tuple[b2.NeuronGroup, b2.Synapses]:
    """The level, and the terminals through which the cells' spikes raise it."""
    level = b2.NeuronGroup(1, LEVEL, method="euler", clock=cells.clock, name="dopamine_level")
    link(level, world, "fresh", boost="dopamine_boost")
    run_in(level, "dopamine", ACT, clock=world.clock)
    terminals = all_to_all(cells, level, "", "dopamine_release", on_pre=RELEASE)
    run_in(terminals, "evaluate", ADAPT, clock=world.clock)
    return level, terminals
