"""What the engine cannot run as Brian2 would, it refuses by name."""

import brian2 as b2
import pytest
from brian2 import ms

from neuroac import engine


def operation(cells):
    return b2.NetworkOperation(lambda: None)


def delays(cells):
    synapses = b2.Synapses(cells, cells, on_pre="v += 1", delay=1 * ms)
    synapses.connect()
    return synapses


def own_function(cells):
    double = b2.check_units(x=1, result=1)(lambda x: 2 * x)
    group = b2.NeuronGroup(1, "x : 1", namespace={"double": double})
    group.run_regularly("x = double(x)")
    return group


def compartments(cells):
    return b2.SpatialNeuron(b2.Soma(10 * b2.um), "Im = 0 * amp / metre**2 : amp / metre**2")


def gsl(cells):
    return b2.NeuronGroup(1, "dx/dt = -x / ms : 1", method="gsl")


def own_object(cells):
    class Counter(b2.BrianObject):
        def run(self):
            pass

    return Counter()


def circular_sum(cells):
    synapses = b2.Synapses(cells, cells, "total_post = total_pre + 1 : 1 (summed)")
    synapses.connect()
    return synapses


def moving_index(cells):
    group = b2.NeuronGroup(1, "k : integer\nentry : 1 (linked)")
    group.entry = b2.linked_var(cells, "total", index="k")
    group.run_regularly("k = 1 - k; entry += 1")
    return group


def clock_and_cells():
    return b2.NeuronGroup(3, "dv/dt = 1 / ms : 1\ntotal : 1", threshold="v > 1", method="euler")


@pytest.mark.parametrize(
    ("feature", "named"),
    [
        (operation, "NetworkOperation"),
        (delays, "delays"),
        (own_function, r"double\(\)"),
        (compartments, "SpatialNeuron"),
        (gsl, "GSL"),
        (own_object, "own run method"),
        (circular_sum, "reads its own target"),
        (moving_index, "changing k and writing entry"),
    ],
)
def test_refused_before_any_step(feature, named):
    cells = clock_and_cells()
    network = b2.Network(cells, feature(cells))
    with pytest.raises(engine.UnsupportedError, match=named):
        engine.run(network, 1 * ms)
    assert network.t == 0 * ms
    assert cells.v[0] == 0


@pytest.mark.parametrize(("step", "index"), [(1, 3), (-1, -1)])
def test_an_index_out_of_range_stops_the_run(step, index):
    cells = clock_and_cells()
    reader = b2.NeuronGroup(1, "k : integer\nx : 1\nv : 1 (linked)", namespace={"step": step})
    reader.v = b2.linked_var(cells, "v", index="k")
    reader.run_regularly("x = v; k += step")
    with pytest.raises(IndexError, match=f"index {index} is out of range for v, which has 3"):
        engine.run(b2.Network(cells, reader), 1 * ms)


def test_a_timed_array_with_too_few_columns():
    table = b2.TimedArray([[1, 2]], dt=1 * ms)
    cells = b2.NeuronGroup(3, "x : 1", namespace={"table": table})
    cells.run_regularly("x = table(t, i)")
    with pytest.raises(IndexError, match="index 2"):
        engine.run(b2.Network(cells), 1 * ms)


def test_a_negative_poisson_mean():
    cells = b2.NeuronGroup(3, "x : 1")
    cells.run_regularly("x = poisson(1.0 - i)")
    with pytest.raises(ValueError, match="mean -1"):
        engine.run(b2.Network(cells), 1 * ms)
