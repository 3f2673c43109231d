"""A spiking actor with its own learning rule: spike timing sets the tag, and weights are bounded.

Expect it to learn about as well as the standard rule.
"""

import argparse

import neuroac

# A postsynaptic spike tags the synapse by how recently the presynaptic cell fired.
TIMED_AND_BOUNDED = neuroac.Rule(
    variables="tag : 1",
    on_post="tag += 0.3 * trace_pre",
    update="""
    w = clip(w + interval * learning_rate * delta * tag, -0.5, 0.5)
    tag *= exp(-interval / tag_tau)
    """,
)


def simulate(rats):
    parts = neuroac.Parts(actor_rule=TIMED_AND_BOUNDED)
    return neuroac.run("place", model="actor-critic", neurons="spiking", parts=parts, rats=rats)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rats", type=int, default=20)
    latency = simulate(parser.parse_args().rats).latency
    print("Mean latency by day (s):", latency.groupby("day").mean(...).values.round(1))
