"""Delayed spikes arrive when, and in the order in which, Brian2 would deliver them."""

import brian2 as b2
import numpy as np
import pytest
from brian2 import ms
from reference import assert_same_state, state_of

from neuroac import engine


def digits(delays, sources=(0, 0, 1, 1), spikes=((1, 0), (0, 0.2), (1, 0.2))):
    """Each arrival appends its synapse's number, counted from 1, to the target's digits."""
    cells, times = zip(*spikes, strict=True)
    source = b2.SpikeGeneratorGroup(2, cells, times * ms)
    target = b2.NeuronGroup(2, "digits : 1", name="target")
    code = "digits = 10 * digits + number"
    synapses = b2.Synapses(source, target, "number : 1", on_pre=code, name="line")
    synapses.connect(i=sources, j=0)
    synapses.number, synapses.delay = np.arange(1, 5), delays * ms
    return b2.Network(source, target, synapses)


def test_the_spike_that_set_out_first_arrives_first():
    network = digits([0.1, 0.26, 0.3, 0.1])
    seen = []
    for _ in range(7):
        engine.run(network, 0.1 * ms)
        seen.append(network["target"].digits[0])
    # At 0.3 ms: synapse 3 with the spike of 0 ms, then 1 and 4 with those of 0.2 ms.
    assert seen == [0, 4, 4, 4314, 4314, 431423, 431423]


@pytest.mark.parametrize("later", [[0.3, 0.3, 0.3, 0.3], [0, 0, 0, 0], [0.9, 0.1, 0, 0.2]])
@pytest.mark.parametrize("earlier", [[0.4, 0.4, 0.4, 0.4], [0.1, 0.6, 0.3, 0.5]])
def test_spikes_in_flight_survive_new_delays_and_a_new_dt(earlier, later):
    network = digits(earlier, spikes=((1, 0), (0, 0.1), (1, 0.2), (0, 0.3), (1, 0.5)))
    network.store()
    states = []
    for runs in ("bbb", "ebe", "bee"):
        network.restore()
        first, second, third = (engine.run if x == "e" else b2.Network.run for x in runs)
        try:
            first(network, 0.2 * ms)
            network["line"].delay = later * ms
            second(network, 0.2 * ms)
            b2.defaultclock.dt = 0.05 * ms
            third(network, 0.3 * ms)
            states.append(state_of(network))
        finally:
            b2.defaultclock.dt = 0.1 * ms
        network["line"].delay = earlier * ms
    assert network["target"].digits[0] > 1000
    for state in states[1:]:
        assert_same_state(state, states[0])


@pytest.mark.parametrize(
    ("delays", "expected"), [([0.1, 0.26, 0.3, 0.1], 431423), ([0.3] * 4, 341234)]
)
def test_copies_and_saved_states_hold_the_spikes_in_flight(delays, expected):
    program = engine.compile_network(digits(delays))
    simulation, restored = program.start(), program.start()
    simulation.advance(3e-4)
    restored.restore(simulation.state())
    for each in (simulation, simulation.copy(), restored):
        each.advance(1e-3)
        assert each["target.digits"][0] == expected


def test_a_burst_far_wider_than_the_queue_was():
    source = b2.SpikeGeneratorGroup(300, [0, *range(300)], [0, *[0.1] * 300] * ms)
    target = b2.NeuronGroup(40, "heard : integer")
    synapses = b2.Synapses(source, target, on_pre="heard += 1")
    synapses.connect()
    synapses.delay = "(2 + j % 3) * dt"
    engine.run(b2.Network(source, target, synapses), 0.5 * ms)
    assert list(target.heard) == [1 if j % 3 == 2 else 301 for j in range(40)]
