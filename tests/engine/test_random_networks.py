"""Random small networks end as they do on Brian2, whichever of the two runs each stretch.

Each network compiles a kernel, so few are tried. Set RANDOM_NETWORKS to try more.
"""

import os

import brian2 as b2
import numpy as np
from brian2 import Hz, ms
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reference import assert_same_state, run_on_numpy, state_of

from neuroac import engine

CELL = "dv/dt = (drive + total - v) / (2*ms) + {} : 1 {}\ndrive : 1\ntotal : 1\nheard : 1"
STDP = "dtag/dt = -tag / (3*ms) : 1 (event-driven)"
SYNAPSES = [  # the model, on_pre and on_post
    ("", "heard_post = 0.9 * heard_post + w", "w += 0.01 * sin(heard_post)"),  # order matters
    (STDP, "v_post += w; tag += 0.1", "w = clip(w + tag - 0.02, 0, 0.2)"),
    ("dg/dt = -g / ms : 1 (clock-driven)\ntotal_post = g : 1 (summed)", "g += w", "g *= 0.5"),
    ("", "v_post += w * int(rand() < 0.6)", "w *= 0.99"),
    ("", "v_post += w", None),
]
CONNECTIONS = [{}, {"p": 0.4}, {"j": "i", "skip_if_invalid": True}, {"p": 0.3, "n": 2}, "shuffled"]
DELAYS = ["2*ms * rand()", "0.8*ms", "(i + 2 * j) % 5 * 0.25*ms", "0*ms"]


def one_of(draw, *choices):
    return choices[draw(st.integers(0, len(choices) - 1))]


def whole_numbers(draw, below, count):
    return np.array(draw(st.lists(st.integers(0, below - 1), min_size=count, max_size=count)))


def clock(draw):
    return one_of(draw, {}, {}, {"dt": 0.2 * ms}, {"dt": 0.25 * ms})


def part(draw, group):
    if isinstance(group, b2.SpikeGeneratorGroup) or draw(st.booleans()):
        return group
    start = draw(st.integers(0, len(group) // 2))
    return group[start : len(group) - draw(st.integers(0, (len(group) - 1) // 2))]


def neurons(draw):
    cells = b2.NeuronGroup(
        one_of(draw, 23, 1, 5, 16, 70),
        CELL.format(
            one_of(draw, "0/ms", "0.2*xi/sqrt(ms)"), one_of(draw, "", "(unless refractory)")
        ),
        threshold="v > 1",
        reset=one_of(draw, "v = 0", "v = 0.3 * rand(); drive *= 0.99"),
        refractory=one_of(draw, 0.5 * ms, "(0.3 + i % 3 * 0.4) * ms", "v > 0.9"),
        method="euler",
        **clock(draw),
    )
    cells.v, cells.drive = "rand()", "1.5 + 2 * rand()"
    return cells


def inputs(draw):
    n = one_of(draw, 19, 1, 4)
    if draw(st.booleans()):
        return b2.PoissonGroup(n, 700 * Hz, **clock(draw))
    times = whole_numbers(draw, 4, n) * 0.5 * ms
    return b2.SpikeGeneratorGroup(n, np.arange(n), times, period=2 * ms, **clock(draw))


def synapses(draw, source, target, kind):
    model, on_pre, on_post = kind
    scalar = one_of(draw, None, None, {"pre": 0.45 * ms})
    made = b2.Synapses(
        source, target, f"w : 1\n{model}", on_pre, on_post=on_post, delay=scalar, method="exact"
    )
    connection = one_of(draw, *CONNECTIONS)
    if connection == "shuffled":
        connection = {
            "i": whole_numbers(draw, len(source), 20),
            "j": whole_numbers(draw, len(target), 20),
        }
    made.connect(**connection)
    made.w = "0.1 * rand()"
    if not scalar:
        made.pre.delay = one_of(draw, *DELAYS)
    if on_post:
        made.post.delay = one_of(draw, *DELAYS)
    return made


def monitor(draw, cells):
    watched = part(draw, cells)
    return one_of(
        draw,
        lambda: b2.SpikeMonitor(watched, variables="v"),
        lambda: b2.PopulationRateMonitor(watched),
        lambda: b2.StateMonitor(
            watched, "v", True, when=one_of(draw, "start", "end"), **clock(draw)
        ),
    )()


def random_network(draw):
    groups = [neurons(draw), neurons(draw)]
    sources = [*groups, inputs(draw)]
    projections = [
        synapses(draw, part(draw, one_of(draw, *sources)), part(draw, one_of(draw, *groups)), kind)
        for kind in draw(st.permutations(SYNAPSES))[:3]
    ]
    return b2.Network(sources, projections, [monitor(draw, cells) for cells in groups])


@settings(max_examples=int(os.environ.get("RANDOM_NETWORKS", 3)), phases=[Phase.generate])
@given(
    data=st.data(),
    seed=st.integers(0, 2**32 - 1),
    stretches=st.lists(st.sampled_from([2, 0.35, 3.1]), min_size=3, max_size=4),
    first_by_engine=st.booleans(),
)
def test_random_networks(data, seed, stretches, first_by_engine):
    b2.seed(seed)
    network = random_network(data.draw)
    network.store()
    for stretch in stretches:
        run_on_numpy(network, stretch * ms, seed)
    expected = state_of(network)
    network.restore()
    for turn, stretch in enumerate(stretches, first_by_engine):
        if turn % 2:
            engine.run(network, stretch * ms, namespace={}, seed=seed)
        else:
            run_on_numpy(network, stretch * ms, seed)
    assert_same_state(state_of(network), expected)
