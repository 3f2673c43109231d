"""The paper's actor-critic, with 493 place cells, in neuroac, Nengo and RatInABox, on one core."""

import argparse
import importlib
import itertools
import os
from importlib.metadata import version
from importlib.util import find_spec

os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy is imported

import numpy as np
from peer_models import task
from timing import interleave, ratio, row, timed

import neuroac
from neuroac.experiments.protocol import parse_protocol

PEERS = ("nengo", "ratinabox")
RATS = 100


def in_neuroac(seed):
    """A cohort, since one rat is too quick to time. Setting each rat up is included."""
    protocol = parse_protocol(task.PROTOCOL, "week")
    options = {"model": "actor-critic", "rats": RATS, "jobs": 1, "example": False}
    seconds, result = timed(neuroac.run, protocol, seed=seed, progress=False, **options)
    return result.latency.values / task.PARAMS.step_s, seconds


def main(rounds):
    swims = {"neuroac": in_neuroac}
    for name in PEERS:
        if find_spec(name):
            swims[name] = importlib.import_module(f"peer_models.in_{name}").swim
        else:
            row(name, 'skipped. In the neuroac folder, run: pip install ".[benchmark]"')
    seeds = itertools.count()
    contenders = {name: lambda swim=swim: swim(next(seeds)) for name, swim in swims.items()}
    speeds = {}
    for name, results in interleave(contenders, rounds, "Swimming").items():
        speeds[name] = [np.sum(steps) / seconds for steps, seconds in results]
        latency = np.vstack([steps for steps, _ in results]) * task.PARAMS.step_s
        first, last = latency[:, :4].mean(), latency[:, -8:].mean()
        label = name if name == "neuroac" else f"{name} {version(name)}"
        row(label, f"{np.median(speeds[name]):,.0f} steps/s")
        row(f"  {len(latency)} rats, on day 1 and on days 6-7", f"{first:.1f} s and {last:.1f} s")
        if last > first / 2:
            row("  DID NOT LEARN, so its speed is not compared", "")
        elif name != "neuroac":
            row(f"  neuroac against {name}", ratio(speeds["neuroac"], speeds[name]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="each is one rat for a peer")
    main(parser.parse_args().rounds)
