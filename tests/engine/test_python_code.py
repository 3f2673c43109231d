"""Network operations and users' functions, which are written in Python."""

import brian2 as b2
import numpy as np
import pytest
from brian2 import ms, mV
from reference import assert_engine_agrees, assert_same_state, state_of

from neuroac import engine


def delayed_ring():
    cells = b2.NeuronGroup(
        20, "dv/dt = drive / ms : 1\ndrive : 1", threshold="v > 1", reset="v = 0", method="euler"
    )
    cells.drive = "0.53 + 0.11 * i"
    synapses = b2.Synapses(cells, cells, "w : 1", on_pre="v += w", delay=0.7 * ms)
    synapses.connect()
    return cells, synapses, b2.SpikeMonitor(cells)


def test_operations_see_and_change_the_network_in_mid_step():
    cells, synapses, spikes = delayed_ring()
    seen = []

    @b2.network_operation(when="after_thresholds")
    def watch(t):
        seen.append((float(t[:]), float(network.t), list(cells.spikes), spikes.num_spikes))
        cells.drive[cells.spikes] *= 0.97

    @b2.network_operation(dt=0.5 * ms)
    def intervene(t):
        synapses.w[3, :] += 0.013
        if round(t[:] / ms, 1) == 3:
            network.store("midway")
        if spikes.num_spikes > 150:
            network.stop()

    network = b2.Network(cells, synapses, spikes, watch, intervene)
    network.store()
    outcomes = []
    for run in (b2.Network.run, engine.run):
        network.restore()
        run(network, 100 * ms)
        assert 3 * ms < network.t < 100 * ms
        stopped = state_of(network)
        network.restore("midway")
        outcomes.append((seen.copy(), stopped, state_of(network)))
        seen.clear()
    expected, actual = outcomes
    assert actual[0] == expected[0]
    assert_same_state(actual[1], expected[1])
    assert_same_state(actual[2], expected[2])


def test_an_exception_in_an_operation_keeps_the_steps_before_it():
    cells, synapses, spikes = delayed_ring()

    @b2.network_operation
    def fail(t):
        if t > 1.95 * ms:
            raise ZeroDivisionError

    network = b2.Network(cells, synapses, spikes, fail)
    with pytest.raises(ZeroDivisionError):
        engine.run(network, 5 * ms)
    assert network.t / ms == pytest.approx(2)
    assert spikes.count[0] == 1  # at 1.8 ms


def softplus(x):
    return np.log1p(b2.exp(x))


def test_functions_with_units_helpers_and_tables():
    knee, table = 2 * mV, np.array([3.0, 5.0, 8.0])

    @b2.check_units(v=b2.volt, result=b2.volt)
    def rectified(v):
        return mV * softplus((v - knee) / mV)

    @b2.implementation("numpy", discard_units=True)
    @b2.check_units(k=1, result=1)
    @b2.declare_types(k="integer", result="integer")
    def entry(k):
        return table[k]

    cells = b2.NeuronGroup(
        3,
        "dv/dt = (entry(k) * mV - rectified(v)) / ms : volt\nk : integer",
        method="rk2",
        namespace={"rectified": rectified, "entry": entry},
    )
    cells.k = [2, 0, 1]
    network = b2.Network(cells)
    assert_engine_agrees(network, 2 * ms)
    knee = 4 * mV
    assert_engine_agrees(network, 2 * ms)
    cells.k = 3
    with pytest.raises(RuntimeError, match=r"entry\(\) raised an exception. .* was 3"):
        engine.run(network, 1 * ms)
