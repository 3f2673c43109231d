"""The spiking actor-critic with adaptive exponential integrate-and-fire neurons as its critic.

Expect it to learn much as it does with the standard neurons.
"""

import argparse

import neuroac

# The constants are ours, and illustrative. The input is scaled so that, once it has adapted, a
# cell fires at about tonic + drive. The critic learns to make up for what is left over.
ADAPTIVE_EXPONENTIAL = neuroac.Neuron(
    equations="""
    dv/dt = (leak * (rest - v + slope * exp((v - onset) / slope)) + I - adaptation) / C : volt
    dadaptation/dt = (2 * nS * (v - rest) - adaptation) / (30 * ms) : amp
    I = 150 * pA + (tonic + drive) * 4.9 * pA / Hz : amp
    C = 200 * pF : farad
    leak = 10 * nS : siemens
    rest = -70 * mV : volt
    onset = -50 * mV : volt
    slope = 2 * mV : volt
    """,
    threshold="v > -42 * mV",
    reset="v = -62 * mV; adaptation += 10 * pA",
    start="v = rest + phase * (onset - rest)",
)


def simulate(rats):
    parts = neuroac.Parts(critic_neuron=ADAPTIVE_EXPONENTIAL)
    return neuroac.run("place", model="actor-critic", neurons="spiking", parts=parts, rats=rats)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rats", type=int, default=20)
    latency = simulate(parser.parse_args().rats).latency
    print("Mean latency by day (s):", latency.groupby("day").mean(...).values.round(1))
