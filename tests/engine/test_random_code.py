"""Random expressions mean to the engine what they mean to Brian2."""

import brian2 as b2
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reference import assert_engine_agrees


def combine(templates, *operands):
    return st.builds(str.format, st.sampled_from(templates), *operands)


def numbers(depth, conditions):
    """Every operation is safe for any finite operands, and values stay small."""
    leaves = st.sampled_from(
        [
            "x_pre",
            "x_post",
            "w",
            "k_pre",
            "k_post",
            "i",
            "j",
            "level_post",
            "c",
            "n",
            "N",
            "2",
            "0.3",
        ]
    )
    if depth == 0:
        return leaves
    inner = numbers(depth - 1, conditions)
    unary = ["(-{})", "abs({})", "sign({})", "({})**2", "exp(-abs({}))", "log(1 + abs({}))"]
    binary = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "({} / (1 + abs({})))",
        "clip({}, -50, 1.5 + 0*{})",
    ]
    return st.one_of(
        leaves,
        combine(unary, inner),
        combine(binary, inner, inner),
        combine(["(int({}) * {})"], conditions, inner),
        combine(["({} % 3)", "({} // 2)"], st.sampled_from(["k_pre", "(i - j)", "n", "x_post"])),
    )


# Brian2's numpy target fails on boolean variables beside `and` or `or`, so they are kept apart.
FLAGS = st.sampled_from(["flag_pre", "flag_post", "(w > 0.5)"])
COMPARISONS = st.sampled_from(["(w > 0.5)", "(i == j)", "(k_pre <= x_post)"])
LOGIC = combine(["({} and {})", "({} or not {})"], COMPARISONS, COMPARISONS)


@settings(max_examples=5, phases=[Phase.generate])
@given(
    expressions=st.lists(numbers(3, FLAGS) | numbers(3, LOGIC), min_size=12, max_size=12),
    sizes=st.tuples(st.integers(1, 40), st.integers(1, 40)),
    chance=st.sampled_from([1, 1, 0.5]),
)
def test_random_expressions_on_synapses(expressions, sizes, chance):
    b2.seed(0)
    model = "x : 1\nk : integer\nflag : boolean\nlevel : 1 (shared)\ntotal : 1\nkick : 1"
    source, target = (b2.NeuronGroup(n, model, threshold="rand() < 0.5") for n in sizes)
    for group in (source, target):
        group.x, group.k, group.flag, group.level = "randn()", "i % 7 - 3", "rand() < 0.5", 0.7
    summed, kicked, *others = expressions
    synapses = b2.Synapses(
        source,
        target,
        "".join(f"y{n} : 1\n" for n in range(len(others)))
        + f"w : 1\ntotal_post = {summed} : 1 (summed)",
        on_pre=f"kick_post += {kicked}",
        namespace={"c": -1.25, "n": -7},
    )
    synapses.connect(p=chance)
    synapses.w = "rand()"
    for n, expression in enumerate(others):
        synapses.run_regularly(f"y{n} += {expression}")
    assert_engine_agrees(b2.Network(source, target, synapses), 0.3 * b2.ms, atol=1e-9)
