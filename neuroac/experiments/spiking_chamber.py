"""The spiking circuit's critic and dopamine neurons in the chamber. All the numbers are ours."""

from collections.abc import Sequence

import brian2 as b2
import numpy as np

from neuroac.circuit.spiking import critic, dopamine
from neuroac.circuit.spiking.constants import spiking_constants
from neuroac.circuit.spiking.stimulus_cells import stimulus_cells
from neuroac.engine import compile_network
from neuroac.experiments.training import building
from neuroac.experiments.watermaze import set_variables
from neuroac.params import SpikingParams
from neuroac.step import bind
from neuroac.worlds.chamber import Trial, chamber, schedule

LONGEST_DELAY_S = 1.6


def dopamine_spikes(
    trials: Sequence[Trial], reward_step: int, last_step: int, params: SpikingParams, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The trial (from 0), the time in it and the cell of each spike. Steps are `slow_step_s`."""
    network = build(trials, reward_step, last_step, params)
    animal = compile_network(network, "float32").start(seed)
    trial_s = (last_step + 1) * params.slow_step_s
    animal.advance(len(trials) * trial_s)
    spikes = animal.records()["spikes"]
    trial, time = np.divmod(spikes["t"], trial_s)
    return trial.astype(int), time, spikes["i"]


def build(
    trials: Sequence[Trial], reward_step: int, last_step: int, params: SpikingParams
) -> b2.Network:
    settled_step = max(trials[0].onsets.values()) + params.pauses.settling
    delays = np.arange(1, round(LONGEST_DELAY_S / params.slow_step_s) + 1)
    constants = spiking_constants(params, scale=1.0)
    constants["state"] = constants["place"] | {"long_decay": 0.0}
    with building(params.slow_step_s) as (network, slow):
        fast = b2.Clock(params.step_s * b2.second, name="neuron_clock")
        box = chamber(len(trials), reward_step, last_step, slow, settled_step)
        state = stimulus_cells(box.world, box.stimuli, delays, fast)
        critics = critic.critic_cells(box.world, None, params, constants, fast)
        midbrain = dopamine.dopamine_cells(box.world, None, params, constants, fast)
        level, release = dopamine.dopamine_level(box.world, midbrain)
        network.add(*box, state, critics, midbrain, level, release)
        network.add(
            critic.critic_synapses(box.world, state, critics, level, None),
            dopamine.critic_to_dopamine(critics, midbrain),
            b2.SpikeMonitor(midbrain, name="spikes"),
        )
        bind(network.objects, constants)
        set_variables(network, schedule(trials))
    return network
