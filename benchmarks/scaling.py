"""Small and large jobs, from Python and from the command line, with warm and cold caches."""

import itertools
import statistics
import tempfile
from functools import partial
from pathlib import Path

from timing import command, command_rows, interleave, ratio, row, timed

import neuroac

run = partial(neuroac.run, progress=False)


def step_time(protocol="dmp", **options):
    """Seconds for each step swum, since other constants make for other swims."""
    seconds, result = timed(run, protocol, **{"jobs": 1, "example": False, **options})
    return seconds / float(result.latency.sum())


def per_step():
    cases = {
        "two cores": {"rats": 200, "jobs": 2},
        "float64": {"rats": 30, "precision": "float64"},
        "a pool of 0.8 m": {"protocol": "place", "rats": 200, "params": {"pool_diameter_m": 0.8}},
        "a pool of 6 m": {"protocol": "place", "rats": 30, "params": {"pool_diameter_m": 6}},
        "the preset": {"rats": 100, "preset": "rats"},
    }
    for cells, rats in ((50, 200), (500, 100), (5_000, 10), (50_000, 2)):
        cases[f"{cells:,} place cells"] = {"rats": rats, "params": {"place_cells": cells}}
    contenders = {"usual": {"rats": 100}} | cases
    times = interleave({k: partial(step_time, **x) for k, x in contenders.items()}, 3, "Steps")
    for name in cases:
        row(f"time for a step with {name}, against the usual", ratio(times[name], times["usual"]))
    for few, many in itertools.pairwise(name for name in cases if "cells" in name):
        row(f"time for a step with {many}, against {few}", ratio(times[many], times[few]))


def changed_parameters():
    changes = {"discount": 0.99, "actor_rate": 0.2, "field_width_m": 0.15, "pool_diameter_m": 2.1}
    run("dmp", rats=1)
    for name, value in changes.items():
        values = (value * (1 + k / 1000) for k in range(7))
        times = [1000 * timed(run, "dmp", rats=1, params={name: x})[0] for x in values]
        figures = f"{statistics.median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})"
        row(f"a further neuroac.run of one rat, with another {name}", figures)


def commands(folder):
    for days in (90, 900, 9000):
        stage = f'[[stage]]\ndays = {days}\ntrials = 4\nplatform = ["NE", "SE", "SW", "NW"]'
        (folder / f"days{days}.toml").write_text(stage)
    command_rows(["--help", "run dmp --rats 1", "run dmp --rats 1000"], 3)
    lines = [f"run days{days}.toml --rats 10" for days in (90, 900, 9000)]
    lines += [f"run dmp --rats 10 --set place_cells={cells}" for cells in (5_000, 50_000)]
    for line in ["run dmp --rats 10000", *lines]:
        row(f"neuroac {line}", "{:.1f} s, {:.0f} MB".format(*command(line, folder)))
    seconds, _ = command("run dmp --rats 1000", NEUROAC_CACHE=str(folder / "empty"))
    row("neuroac run dmp --rats 1000, with an empty cache", f"{seconds:.1f} s")


if __name__ == "__main__":
    per_step()
    changed_parameters()
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
