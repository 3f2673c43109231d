"""`engine.run` in the place of `Network.run`."""

import brian2 as b2
import numpy as np
import pytest
from brian2 import Hz, ms, second
from reference import assert_same_state, state_of

from neuroac import engine


def regular_cells():
    cells = b2.NeuronGroup(3, "dv/dt = (i + 1) / (9.95*ms) : 1", threshold="v > 1", reset="v = 0")
    synapses = b2.Synapses(cells, cells, "heard : integer", on_pre="heard += 1")
    synapses.connect()
    monitors = b2.SpikeMonitor(cells), b2.StateMonitor(cells, "v", True)
    return b2.Network(cells, synapses, monitors), monitors[0]


def test_names_come_from_the_caller():
    tau = 10 * ms  # noqa: F841
    cell = b2.NeuronGroup(1, "dv/dt = -v / tau : 1", method="exact")
    cell.v = 1
    network = b2.Network(cell)
    engine.run(network, 20 * ms)
    assert cell.v[0] == pytest.approx(np.exp(-2), rel=1e-12)
    assert network.t == cell.t == 20 * ms


def test_the_magic_network_and_unchanged_scripts():
    b2.start_scope()
    tau = 10 * ms  # noqa: F841
    cell = b2.NeuronGroup(1, "dv/dt = -v / tau : 1", method="exact")
    cell.v = 1
    engine.run(10 * ms)
    own_run = b2.Network.run
    with engine.replacing_brian2():
        b2.run(10 * ms)
        with pytest.raises(engine.UnsupportedError, match="profiling"):
            b2.run(10 * ms, profile=True)
    assert b2.Network.run is own_run
    b2.run(10 * ms)
    assert cell.v[0] == pytest.approx(np.exp(-3), rel=1e-12)
    with pytest.raises(TypeError, match="options by name"):
        engine.run(10 * ms, "text")


def test_the_engine_and_brian2_can_take_turns():
    network, spikes = regular_cells()
    network.store()
    network.run(40 * ms)
    expected = state_of(network)
    network.restore()
    for _ in range(2):
        engine.run(network, 10 * ms)
        network.run(10 * ms)
    assert_same_state(state_of(network), expected)
    # Cell 0 needs 100 steps of 0.1 ms to pass the threshold, and fires in the last of them.
    assert spikes.spike_trains()[0] / ms == pytest.approx([9.9, 19.9, 29.9, 39.9])


def test_brian2_carries_on_with_delays_set_after_the_engine_ran():
    network, _ = regular_cells()
    (synapses,) = (x for x in network.objects if isinstance(x, b2.Synapses))
    engine.run(network, 15 * ms)
    synapses.delay = 6 * ms
    network.run(10 * ms)
    assert synapses.heard[0, 0] == 1  # the spike at 19.9 ms is still on its way
    synapses.delay = 0 * ms
    engine.run(network, 0.9 * ms)
    assert synapses.heard[0, 0] == 1
    engine.run(network, 0.1 * ms)
    assert synapses.heard[0, 0] == 2


def test_brian2s_seed_decides_the_noise():
    def spikes_of(seed, start=0.0):
        b2.seed(seed)
        inputs = b2.PoissonGroup(20, 500 * Hz)
        monitor = b2.SpikeMonitor(inputs)
        network = b2.Network(inputs, monitor)
        network.t_ = start
        engine.run(network, 10 * ms)
        return list(monitor.i)

    assert spikes_of(1) == spikes_of(1, start=0.5) != spikes_of(2)


def test_a_last_sample_can_be_recorded_after_the_run():
    network, _ = regular_cells()
    (monitor,) = (x for x in network.objects if isinstance(x, b2.StateMonitor))
    engine.run(network, 1 * ms)
    monitor.record_single_timestep()
    assert monitor.t[-2:] / ms == pytest.approx([0.9, 1])
    assert monitor.v[0, -1] == pytest.approx(1 / 9.95)


def test_preferences_and_device_are_left_alone():
    network, _ = regular_cells()
    device, attributes = b2.get_device(), set(vars(b2.get_device()))
    b2.prefs.codegen.target = "cython"
    try:
        engine.run(network, 1 * ms)
        assert b2.prefs.codegen.target == "cython"
    finally:
        b2.prefs.codegen.target = "numpy"
    assert b2.get_device() is device
    assert set(vars(device)) == attributes


def test_reports_and_an_interrupted_run_keeps_its_steps():
    network, _ = regular_cells()
    seen = []

    def report(elapsed, done, start, duration):
        seen.append(done)
        if len(seen) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.run(network, 100 * second, report=report, report_period=0 * second)
    (monitor,) = (x for x in network.objects if isinstance(x, b2.StateMonitor))
    assert seen == sorted(seen)
    assert network.t / second == pytest.approx(100 * seen[-1])
    assert len(monitor.t) == round(network.t / (0.1 * ms)) > 0


def test_time_keeps_its_precision_in_float32():
    cell = b2.NeuronGroup(1, "", threshold="True", refractory=0.3 * ms)
    network = b2.Network(cell, monitor := b2.SpikeMonitor(cell))
    network.t_ = 1e5  # float32 has steps of 8 ms here
    engine.run(network, 3 * ms, precision="float32")
    assert np.diff(monitor.t / ms) == pytest.approx([0.3] * 9, rel=1e-5)


def test_synapses_that_were_restored_and_never_connected(tmp_path):
    def build():
        cells = b2.NeuronGroup(2, "heard : integer", threshold="True", name="cells")
        return b2.Network(cells, b2.Synapses(cells, cells, on_pre="heard += 1", name="links"))

    network = build()
    network["links"].connect(i=0, j=1)
    network.store(filename=tmp_path / "state")
    network = build()
    with pytest.raises(b2.BrianObjectException, match="connect"):
        engine.run(network, 1 * ms)
    network.restore(filename=tmp_path / "state")
    engine.run(network, 1 * ms)
    assert list(network["cells"].heard) == [0, 10]


def test_nothing_to_run():
    engine.run(b2.Network(), 1 * ms)
    network, spikes = regular_cells()
    engine.run(network, 0 * ms)
    assert network.t == 0 * ms
    assert spikes.num_spikes == 0
    with pytest.raises(ValueError, match="zero or more"):
        engine.run(network, -1 * ms)
    with pytest.raises(b2.DimensionMismatchError):
        engine.run(network, 5)


def test_other_constants_compile_nothing_and_leave_the_first_program_as_it_was():
    constants = {"rise": 1 / b2.ms, "jump": 2.0}
    cells = b2.NeuronGroup(2, "dv/dt = rise * jump : 1", method="euler", namespace=constants)
    first = engine.compile_network(b2.Network(cells))
    second = first.with_constants({cells.name: {"jump": 5.0}})
    third = second.with_constants({cells.name: {"rise": 3 / b2.ms}})
    for program, expected in ((first, 2), (second, 5), (third, 15)):
        assert program.kernel is first.kernel
        simulation = program.start()
        simulation.advance(0.001)
        assert simulation[f"{cells.name}.v"] == pytest.approx([expected] * 2)
