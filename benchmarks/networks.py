"""Ordinary Brian2 networks on the engine and on `cpp_standalone`, both in float64 on one core.

Run it on an idle machine with a C++ compiler. Each measurement is made in a fresh process.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

import brian2 as b2
from brian2 import Hz, ms, mV, second
from timing import interleave, ratio, row

from neuroac import engine


def current_based(n, p, delay=None):
    """Leaky cells with exponential currents, as in the CUBA benchmark."""
    cells = b2.NeuronGroup(
        n,
        """
        dv/dt = (ge + gi - (v + 49*mV)) / (20*ms) : volt (unless refractory)
        dge/dt = -ge / (5*ms) : volt
        dgi/dt = -gi / (10*ms) : volt
        """,
        threshold="v > -50*mV",
        reset="v = -60*mV",
        refractory=5 * ms,
        method="exact",
    )
    cells.v = "-60*mV + 10*mV * rand()"
    scale, split = {"k": 80 / max(n * p, 80)}, n * 4 // 5
    parts = [
        b2.Synapses(cells[:split], cells, on_pre="ge += k * 1.62*mV", namespace=scale),
        b2.Synapses(cells[split:], cells, on_pre="gi -= k * 9*mV", namespace=scale),
    ]
    for synapses in parts:
        synapses.connect(p=p)
        if delay:
            synapses.delay = delay
    return [cells, *parts, b2.SpikeMonitor(cells)]


def hodgkin_huxley(n, p):
    """Cells with sodium and potassium channels and conductance synapses, as in COBAHH."""
    cells = b2.NeuronGroup(
        n,
        """
        dv/dt = (10*nS * (-60*mV - v) - ge * v + gi * (-80*mV - v) + channels) / (200*pF) : volt
        channels = 20*uS * m**3 * h * (50*mV - v) + 6*uS * n**4 * (-90*mV - v) : amp
        u = v / mV + 63 : 1
        dm/dt = (1.28 / exprel((13 - u) / 4) * (1 - m) - 1.4 / exprel((u - 40) / 5) * m) / ms : 1
        dn/dt = (0.16 / exprel((15 - u) / 5) * (1 - n) - 0.5 * exp((10 - u) / 40) * n) / ms : 1
        dh/dt = (0.128 * exp((17 - u) / 18) * (1 - h) - 4 / (1 + exp((40 - u) / 5)) * h) / ms : 1
        dge/dt = -ge / (5*ms) : siemens
        dgi/dt = -gi / (10*ms) : siemens
        """,
        threshold="v > -20*mV",
        refractory=3 * ms,
        method="exponential_euler",
    )
    cells.v, cells.ge = "-65*mV + 5*mV * randn()", "(40 + 15 * randn()) * nS"
    cells.gi = "(200 + 120 * randn()) * nS"
    parts = [cells, b2.StateMonitor(cells, "v", record=0), b2.SpikeMonitor(cells)]
    if p:
        split = n * 4 // 5
        for source, effect in ((cells[:split], "ge += 6*nS"), (cells[split:], "gi += 67*nS")):
            parts.append(b2.Synapses(source, cells, on_pre=effect))
            parts[-1].connect(p=p)
    return parts


def plastic(inputs, outputs, p):
    """Poisson inputs onto conductance-based cells, through synapses with pair-based STDP."""
    sources = b2.PoissonGroup(inputs, 15 * Hz)
    cells = b2.NeuronGroup(
        outputs,
        "dv/dt = (-ge * v - 74*mV - v) / (10*ms) : volt\ndge/dt = -ge / (5*ms) : 1",
        threshold="v > -54*mV",
        reset="v = -60*mV",
        method="euler",
    )
    synapses = b2.Synapses(
        sources,
        cells,
        """
        w : 1
        dbefore/dt = -before / (20*ms) : 1 (event-driven)
        dafter/dt = -after / (20*ms) : 1 (event-driven)
        """,
        on_pre="ge += w; before += 0.01 * top; w = clip(w + after, 0, top)",
        on_post="after -= 0.0105 * top; w = clip(w + before, 0, top)",
        namespace={"top": 10 / (inputs * p)},
    )
    synapses.connect(p=p)
    synapses.w = "rand() * top"
    cells.v = -60 * mV
    return [
        sources,
        cells,
        synapses,
        b2.StateMonitor(synapses, "w", [0, 1]),
        b2.SpikeMonitor(cells),
    ]


def balanced(n):
    """Delayed voltage jumps and Poisson drive, after Brunel's balanced network."""
    cells = b2.NeuronGroup(
        n,
        "dv/dt = -v / (20*ms) : volt (unless refractory)",
        threshold="v > 20*mV",
        reset="v = 10*mV",
        refractory=2 * ms,
        method="exact",
    )
    synapses = b2.Synapses(cells, cells, "w : volt", on_pre="v += w", delay=1.5 * ms)
    synapses.connect(p=0.1)
    synapses.w = "0.1*mV - 0.7*mV * int(i >= 0.8 * N_pre)"
    drive = b2.PoissonInput(cells, "v", 1000, 15 * Hz, 0.1 * mV)
    return [cells, synapses, drive, b2.PopulationRateMonitor(cells), b2.SpikeMonitor(cells[:50])]


def adaptive(n):
    """Noisy adaptive exponential cells, every one of them recorded each millisecond."""
    cells = b2.NeuronGroup(
        n,
        """
        dv/dt = (-70*mV - v + spike + (0.8*nA - w) / (30*nS)) / (9*ms) + mV * xi / sqrt(ms) : volt
        spike = 2*mV * exp((v + 50*mV) / (2*mV)) : volt
        dw/dt = (4*nS * (v + 70*mV) - w) / (144*ms) : amp
        """,
        threshold="v > -40*mV",
        reset="v = -70*mV; w += 80*pA",
        method="euler",
    )
    cells.v = -70 * mV
    return [cells, b2.StateMonitor(cells, "v", True, dt=1 * ms), b2.SpikeMonitor(cells)]


def coupled(n, p, term):
    """Rate units that feel each other through a summed variable."""
    cells = b2.NeuronGroup(n, "dx/dt = (total - x) / (10*ms) : 1\ntotal : 1", method="rk4")
    synapses = b2.Synapses(cells, cells, f"w : 1\ntotal_post = {term} : 1 (summed)")
    synapses.connect(p=p)
    cells.x, synapses.w = "randn()", f"1.5 * randn() / sqrt({n * p})"
    return [cells, synapses, b2.StateMonitor(cells, "x", range(5))]


def ramped(n):
    """Izhikevich cells under a `TimedArray`, with gated synapses integrated at every step."""
    cells = b2.NeuronGroup(
        n,
        """
        dv/dt = (0.04 * v**2 + 5 * v + 140 - u + ramp(t) * (1 + i / N) - g * v) / ms : 1
        du/dt = 0.02 * (0.2 * v - u) / ms : 1
        g : 1
        """,
        threshold="v > 30",
        reset="v = -65; u += 8",
        method="rk2",
        namespace={"ramp": b2.TimedArray([2, 4, 6, 8], dt=200 * ms)},
    )
    model = "ds/dt = -s / (50*ms) : 1 (clock-driven)\ng_post = 0.002 * s : 1 (summed)"
    synapses = b2.Synapses(cells, cells, model, on_pre="s += 0.5 * (1 - s)", method="exact")
    synapses.connect(p=0.05)
    cells.v, cells.u = -65, -13
    return [cells, synapses, b2.SpikeMonitor(cells)]


RANDOM_DELAY = "5*ms * rand()"
NETWORKS = {  # how each is built, and for how many seconds it runs
    "CUBA, 4,000 cells": (partial(current_based, 4000, 0.02), 2),
    "CUBA, 10 cells": (partial(current_based, 10, 0.3), 100),
    "CUBA, 1,000 cells, all to all": (partial(current_based, 1000, 1), 5),
    "CUBA, 4,000 cells, one delay": (partial(current_based, 4000, 0.02, 2 * ms), 2),
    "CUBA, 4,000 cells, random delays": (partial(current_based, 4000, 0.02, RANDOM_DELAY), 2),
    "CUBA, 1,000 cells, all to all, random delays": (
        partial(current_based, 1000, 1, RANDOM_DELAY),
        2,
    ),
    "COBAHH, 4,000 cells": (partial(hodgkin_huxley, 4000, 0.02), 0.2),
    "Hodgkin-Huxley, 1 cell": (partial(hodgkin_huxley, 1, 0), 50),
    "Hodgkin-Huxley, 3 cells": (partial(hodgkin_huxley, 3, 0), 20),
    "STDP, 1,000 inputs to 1 cell": (partial(plastic, 1000, 1, 1), 5),
    "STDP, 1,000 to 100, all to all": (partial(plastic, 1000, 100, 1), 2),
    "STDP, 2,000 to 2,000, sparse": (partial(plastic, 2000, 2000, 0.05), 1),
    "Balanced, 2,500 cells, Poisson drive": (partial(balanced, 2500), 0.5),
    "Noisy AdEx, 1,000 cells, all recorded": (partial(adaptive, 1000), 1),
    "Rate units, 300, all to all": (partial(coupled, 300, 1, "w * clip(x_pre, -1, 1)"), 0.5),
    "Rate units, 1,000, sparse, tanh": (partial(coupled, 1000, 0.02, "w * tanh(x_pre)"), 0.2),
    "Phase coupling, 100, all to all": (partial(coupled, 100, 1, "w * sin(x_pre - x_post)"), 0.5),
    "Izhikevich, 500 cells, clock-driven synapses": (partial(ramped, 500), 1),
}


def measure(name, contender, folder):
    """Seconds in the loop over time, and from building the network to having its results."""
    build, duration = NETWORKS[name]
    b2.prefs.codegen.target = "numpy"
    b2.BrianLogger.log_level_error()
    if contender == "cpp":
        b2.set_device("cpp_standalone", directory=folder)
    started = time.perf_counter()
    b2.seed(1)
    network = b2.Network(build())
    run = b2.Network.run if contender == "cpp" else engine.run
    run(network, duration * second, namespace={})
    return b2.get_device()._last_run_time, time.perf_counter() - started


def in_fresh_process(name, contender, folder):
    """`folder` keeps what either contender has compiled."""
    line = [sys.executable, __file__, "--measure", name, contender, folder]
    return json.loads(subprocess.check_output(line, env=os.environ | {"NEUROAC_CACHE": folder}))


def compare(name, rounds):
    with tempfile.TemporaryDirectory() as folder:
        contenders = {x: partial(in_fresh_process, name, x, folder) for x in ("cpp", "engine")}
        first = {x: once()[1] for x, once in contenders.items()}
        results = interleave(contenders, rounds, name)
    (cpp_loop, cpp_all), (loop, whole) = (zip(*results[x], strict=True) for x in contenders)
    row(name, f"{statistics.median(loop):.3f} s in the engine's loop")
    row("  speed against cpp_standalone: the loop", ratio(cpp_loop, loop))
    row("  the whole script, compiled before", ratio(cpp_all, whole))
    row("  the whole script, the first time", f"{first['cpp'] / first['engine']:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="the networks with this in their name")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(*arguments.measure)))
    else:
        for name in NETWORKS:
            if arguments.only.lower() in name.lower():
                compare(name, arguments.rounds)
