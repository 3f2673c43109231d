"""Given the same noise, the engine leaves a network as Brian2's numpy target does."""

import brian2 as b2
import numpy as np
import pytest
from brian2 import Hz, ms, mV
from reference import assert_engine_agrees

LEAKY = "dv/dt = (drive - v) / (10*ms) : 1 (unless refractory)\ndrive : 1"


def leaky_cells(n, **options):
    options = {"threshold": "v > 1", "reset": "v = 0", "refractory": 2 * ms} | options
    cells = b2.NeuronGroup(n, LEAKY, method="exact", **options)
    cells.drive = np.linspace(0.9, 4, n) if n > 1 else 3
    return cells


def test_integrators():
    groups = [
        b2.NeuronGroup(19, "dv/dt = (u - v) / (9*ms) : 1\ndu/dt = -u / (4*ms) : 1", method=method)
        for method in ("exact", "euler", "rk2", "rk4", "exponential_euler")
    ]
    noisy = [
        b2.NeuronGroup(19, f"dv/dt = -v / (9*ms) + {term} * xi / sqrt(ms) : 1\nu : 1", method=how)
        for how, term in (("euler", "0.1"), ("heun", "0.1 * v"), ("milstein", "0.1 * v"))
    ]
    for group in groups + noisy:
        group.u, group.v = "i", 0.5
    assert_engine_agrees(b2.Network(groups, noisy), 10 * ms)


def test_hodgkin_huxley():
    cells = b2.NeuronGroup(
        3,
        """
        dv/dt = (0.3*(10.6*mV - v) + 120*m**3*h*(115*mV - v) + 36*n**4*(-12*mV - v) + I)/ms : volt
        dm/dt = ((1 - m) / exprel((25*mV - v) / (10*mV)) - 4 * exp(-v / (18*mV)) * m) / ms : 1
        dn/dt = (0.1*(1 - n) / exprel((10*mV - v) / (10*mV)) - exp(-v / (80*mV)) * n / 8) / ms : 1
        dh/dt = (0.07 * exp(-v / (20*mV)) * (1 - h) - h / (exp(3 - v / (10*mV)) + 1)) / ms : 1
        I : volt
        """,
        threshold="v > 50*mV",
        refractory="v > 50*mV",
        method="exponential_euler",
        dt=0.02 * ms,
    )
    cells.h, cells.n, cells.I = 0.6, 0.3, [0, 10, 30] * mV
    spikes = b2.SpikeMonitor(cells)
    assert_engine_agrees(b2.Network(cells, spikes), 30 * ms, rtol=1e-7)
    assert spikes.count[2] >= 3


@pytest.mark.parametrize("n", [1, 16, 37])
def test_spikes_refractoriness_and_monitors(n):
    cells, varying = leaky_cells(n), leaky_cells(n, refractory="(1 + 2 * rand()) * ms")
    monitors = [
        b2.SpikeMonitor(cells, variables="v"),
        b2.SpikeMonitor(varying, record=False),
        b2.SpikeMonitor(cells[n // 2 :]),
        b2.PopulationRateMonitor(cells[n // 3 :]),
        b2.StateMonitor(cells, ["v", "not_refractory"], record=True),
        b2.StateMonitor(varying[n // 2 :], "v", record=0, dt=0.7 * ms, when="end"),
        b2.StateMonitor(cells, "v", record=False),
    ]
    assert_engine_agrees(b2.Network(cells, varying, monitors), 30 * ms)
    assert monitors[2].num_spikes > 3


STDP = """
w : 1
dpre_trace/dt = -pre_trace / (20*ms) : 1 (event-driven)
dpost_trace/dt = -post_trace / (20*ms) : 1 (event-driven)
"""


@pytest.mark.parametrize(
    "connection",
    [{}, {"p": 0.3}, {"j": "i", "skip_if_invalid": True}, {"i": [9, 3, 3, 0], "j": [1, 2, 2, 4]}],
    ids=["all", "random", "one to one", "unsorted and doubled"],
)
@pytest.mark.parametrize("parts", [False, True], ids=["groups", "subgroups"])
def test_stdp(connection, parts):
    b2.seed(1)
    inputs, cells = b2.PoissonGroup(40, 200 * Hz), leaky_cells(21)
    synapses = b2.Synapses(
        inputs[3:25] if parts else inputs,
        cells[2:19] if parts else cells,
        STDP,
        on_pre="v_post += w * int(rand() < 0.7); pre_trace += 0.01; w = clip(w - post_trace, 0, 1)",
        on_post="post_trace += 0.01; w = clip(w + pre_trace + 1e-4 * (i - j), 0, 1)",
    )
    synapses.connect(**connection)
    synapses.w = 0.1
    weights = b2.StateMonitor(synapses, "w", record=[3, 1])
    assert_engine_agrees(b2.Network(inputs, cells, synapses, weights), 30 * ms)
    assert np.ptp(synapses.w[:]) > 0.01


@pytest.mark.parametrize("sizes", [(1, 1), (1, 20), (20, 1), (5, 70), (70, 5), (16, 16)])
@pytest.mark.parametrize("p", [1, 0.6])
def test_summed_variables_and_clock_driven_synapses(sizes, p):
    b2.seed(2)
    a, b = (b2.NeuronGroup(n + 3, "x : 1\ntotal : 1") for n in sizes)
    a.x, b.x, a.total, b.total = "rand()", "rand()", 7, 7
    synapses = b2.Synapses(
        a[1 : 1 + sizes[0]],
        b[2 : 2 + sizes[1]],
        """
        dw/dt = (x_pre * x_post - w) / (3*ms) + 0.1 * xi / sqrt(ms) : 1 (clock-driven)
        total_post = w / x_pre / N_incoming : 1 (summed)
        total_pre = log(x_post) * w + j : 1 (summed)
        """,
        method="euler",
    )
    synapses.connect(p=p)
    assert_engine_agrees(b2.Network(a, b, synapses), 2 * ms)
    assert b.total[0] == b.total[-1] == 7


def test_long_fans_of_scattered_synapses():
    b2.seed(3)
    cells = b2.NeuronGroup(
        45, LEAKY + "\ntotal : 1", threshold="v > 1", reset="v = 0", refractory=ms
    )
    cells.drive, projections = "1 + i / 10", []
    for doubled in (1, 2):  # the second must not write to one cell from two lanes
        synapses = b2.Synapses(
            cells[4:],
            cells[:40],
            STDP + "total_post = tanh(w * drive_pre) + j : 1 (summed)" * (doubled == 1),
            on_pre="v_post += w * rand() / N_incoming; pre_trace += 0.01; w -= post_trace",
            on_post="post_trace += 0.01; w += pre_trace * drive_pre",
        )
        synapses.connect(p=0.5, n=doubled)
        synapses.w = "rand()"
        projections.append(synapses)
    assert_engine_agrees(b2.Network(cells, projections), 20 * ms)
    assert np.ptp(cells.total[:40]) > 1


def test_recurrent_pathways_that_read_and_write_one_variable():
    cells = leaky_cells(20)
    loop = b2.Synapses(cells, cells, "w : 1", on_pre={"a": "v_post -= 0.01", "b": "w += v_post"})
    counter = b2.Synapses(cells, cells, on_pre="drive_pre -= 0.001")
    loop.connect()
    counter.connect()
    assert_engine_agrees(b2.Network(cells, loop, counter), 30 * ms)


def test_synapses_onto_synapses():
    cells, glia = leaky_cells(6), b2.NeuronGroup(2, "dlevel/dt = 1/ms : 1\nheard : 1")
    synapses = b2.Synapses(cells[:2], cells, "w : 1\ngain : 1", on_pre="w += gain * (1 + j)")
    synapses.connect()
    onto = b2.Synapses(glia, synapses, "gain_post = level_pre * (1 + i) : 1 (summed)")
    onto.connect("j % 2 == i")
    out_of = b2.Synapses(synapses, glia, "heard_post = w_pre * (1 + i) : 1 (summed)")
    out_of.connect()
    assert_engine_agrees(b2.Network(cells, glia, synapses, onto, out_of), 15 * ms)
    assert glia.heard[0] > 0


def test_linked_shared_and_indexed_variables():
    table = b2.NeuronGroup(5, "dx/dt = i / ms : 1\nvisits : integer\nlevel : 1 (shared)")
    table.run_regularly("level += 0.5 + rand()", dt=0.3 * ms)
    reader = b2.NeuronGroup(
        5,
        """
        same : 1 (linked)
        reversed : 1 (linked)
        looked_up : 1 (linked)
        visits : integer (linked)
        level : 1 (linked)
        row : integer
        jitter = randn() : 1 (constant over dt)
        dy/dt = (same + 2 * reversed + 3 * looked_up + level + jitter) / ms : 1
        """,
        method="euler",
    )
    reader.same = b2.linked_var(table, "x")
    reader.reversed = b2.linked_var(table, "x", index=np.arange(5)[::-1])
    reader.looked_up = b2.linked_var(table, "x", index="row")
    reader.visits = b2.linked_var(table, "visits", index="row")
    reader.level = b2.linked_var(table, "level")
    reader.run_regularly("row = (row + i) % 5; y += looked_up")
    reader.run_regularly("visits += 1", when="end")
    table[1:3].run_regularly("x += i")
    assert_engine_agrees(b2.Network(table, reader), 3 * ms)
    assert sum(table.visits) == 5 * 30


def test_inputs():
    course = b2.TimedArray([0, 3, 1, 2], dt=2.5 * ms)
    pattern = b2.TimedArray(np.arange(12).reshape(4, 3) * 100 * Hz, dt=3 * ms)
    poisson = b2.PoissonGroup(3, "pattern(t, i)", namespace={"pattern": pattern})
    cells = b2.NeuronGroup(
        20,
        "dv/dt = (course(t) + course(t - i*ms) - v) / (5*ms) : 1\ncounted : integer",
        method="euler",
        namespace={"course": course},
    )
    cells.run_regularly("counted += poisson(i * 3.5)")
    few = b2.PoissonInput(cells, "v", 30, 100 * Hz, 0.01)
    many = b2.PoissonInput(cells[4:], "v", 5000, 100 * Hz, "0.001 * i")
    once = b2.SpikeGeneratorGroup(3, [0, 2, 1, 2], [0, 1, 1, 9.95] * ms)
    periodic = b2.SpikeGeneratorGroup(2, [1, 0], [0.2, 3.9] * ms, period=4 * ms)
    silent = b2.SpikeGeneratorGroup(1, [], [] * ms)
    synapses = [
        b2.Synapses(s, cells, on_pre="v += 0.1 * (i + 1)") for s in (once, periodic, silent)
    ]
    for each in synapses:
        each.connect()
    monitors = [b2.SpikeMonitor(source) for source in (poisson, once, periodic)]
    network = b2.Network(poisson, cells, few, many, once, periodic, silent, synapses, monitors)
    assert_engine_agrees(network, 15 * ms)
    assert list(monitors[2].count) == [3, 4]


def test_clocks_that_do_not_divide_each_other():
    fast, slow = leaky_cells(4, dt=0.3 * ms), leaky_cells(4, dt=0.7 * ms)
    there = b2.Synapses(fast, slow, "seen : second", on_pre="v += 0.05; seen = t_post")
    back = b2.Synapses(slow, fast, on_pre="v += 0.05")
    there.connect()
    back.connect()
    slow.run_regularly("drive += 0.01 * t / ms", dt=1.1 * ms)
    network = b2.Network(fast, slow, there, back, b2.StateMonitor(slow, "v", True, dt=0.5 * ms))
    assert_engine_agrees(network, 20.05 * ms)
    assert_engine_agrees(network, 7.3 * ms)


def test_custom_events_schedules_and_inactive_objects():
    cells = leaky_cells(18, events={"half": "v > 0.5 and t > 1*ms", "always": "True"})
    cells.run_on_event("half", "drive *= 0.999")
    idle = cells.run_regularly("drive = 0")
    idle.active = False
    synapses = b2.Synapses(cells, cells, "n : integer", on_pre="n += 1", on_event="half")
    synapses.connect("i != j")
    monitors = b2.EventMonitor(cells, "half", "v"), b2.EventMonitor(cells, "always", record=False)
    network = b2.Network(cells, synapses, monitors)
    network.schedule = ["start", "synapses", "groups", "thresholds", "resets", "end"]
    assert_engine_agrees(network, 10 * ms)
    assert_engine_agrees(network, 5 * ms)
    assert monitors[1].count[0] == 150


EXPRESSIONS = [
    *(f"{name}(x / 4)" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan")),
    *(f"{name}(x / 4)" for name in ("arcsin", "arccos", "exp", "expm1", "exprel", "log1p")),
    *(f"{name}(abs(x) + 0.1)" for name in ("log", "log10", "sqrt")),
    *(f"{name}(x)" for name in ("floor", "ceil", "int", "sign")),
    "x % 0.7 + x // 0.7",
    "k % 3 + k // 3 + k % -4",
    "k / 2",
    "x**2 + x**3 + abs(x)**0.5 + abs(x)**1.7 + (x + 5)**-2 + 2**x + k**2",
    "clip(x, -1, 0.5) + clip(k, -2, 3) + abs(k) + sign(k)",
    "int(on) * x + int(not on and x > 0 or k == 2)",
    "timestep(t, dt) + t_in_timesteps + N + pi + int(-2.5) + 7 // 2 + 7 / 2 + exp(-dt / ms)",
]


@pytest.mark.parametrize(("precision", "rtol"), [("float64", 1e-13), ("float32", 2e-6)])
def test_operators_and_functions(precision, rtol):
    names = [f"y{n}" for n in range(len(EXPRESSIONS))]
    cells = b2.NeuronGroup(21, "x : 1\nk : integer\non : boolean\n" + " : 1\n".join([*names, ""]))
    cells.x, cells.k, cells.on = "(i - 10) * 0.3125", "i - 10", "i % 2 == 0"
    for name, expression in zip(names, EXPRESSIONS, strict=True):
        cells.run_regularly(f"{name} = {expression}")
    assert_engine_agrees(b2.Network(cells), 0.3 * ms, precision=precision, rtol=rtol, atol=rtol)


def test_float32_variables_in_a_float64_run():
    cells = b2.NeuronGroup(20, "dv/dt = (i - v) / (5*ms) : 1", dtype=np.float32, method="euler")
    assert_engine_agrees(b2.Network(cells, b2.StateMonitor(cells, "v", 3)), 5 * ms, rtol=1e-5)


def test_monitors_grow_past_their_buffers():
    cells = b2.PoissonGroup(500, 3000 * Hz)
    monitors = b2.SpikeMonitor(cells), b2.StateMonitor(cells, "rates", record=True)
    assert_engine_agrees(b2.Network(cells, monitors), 50 * ms)
    assert monitors[0].num_spikes == pytest.approx(500 * 3000 * 0.05, rel=0.02)
