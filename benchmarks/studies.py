"""What a sweep costs beyond its simulations, and how long a fit takes and how near it comes."""

import argparse
import itertools
import tempfile
from pathlib import Path

from timing import command, interleave, ratio, row, timed

import neuroac

GRID = {"actor_rate": [0.1, 0.15, 0.2, 0.3], "critic_rate": [0.05, 0.075, 0.1, 0.15]}
TRUE = {"actor_rate": 0.1, "critic_rate": 0.05, "coordinate_rate": 0.005}


def sweep_cost(rounds, rats):
    def runs():
        for values in itertools.product(*GRID.values()):
            params = dict(zip(GRID, values, strict=True))
            neuroac.run("dmp", rats=rats, params=params, example=False, progress=False)

    def sweep():
        with tempfile.TemporaryDirectory() as folder:
            neuroac.sweep("dmp", GRID, rats=rats, out=Path(folder, "sweep.nc"), progress=False)

    contenders = {"runs": lambda: timed(runs)[0], "sweep": lambda: timed(sweep)[0]}
    seconds = interleave(contenders, rounds, f"Sweeps of {rats} rats")
    measure = f"16 points of {rats} rats, saved, against 16 unsaved runs (at most 1.1)"
    row(measure, ratio(seconds["sweep"], seconds["runs"]))


def fit_time():
    with tempfile.TemporaryDirectory() as folder:
        rats = neuroac.run("dmp", rats=1000, seed=1, params=TRUE, example=False, progress=False)
        neuroac.export(rats, Path(folder, "rats.csv"))
        print("Fitting, which takes a minute or two...", flush=True)
        seconds, megabytes = command(f"fit rats.csv --protocol dmp --free {' '.join(TRUE)}", folder)
        fit = neuroac.load(Path(folder, "rats-fit.nc"))
    row("neuroac fit, three parameters, 1,000 rats of dmp", f"{seconds:.0f} s, {megabytes:.0f} MB")
    for name, x in fit[["value", "likely_low", "likely_high"]].to_pandas().iterrows():
        row(f"  {name}, truly {TRUE[name]}", f"{x.value} ({x.likely_low} to {x.likely_high})")
    errors = (f"{fit[x].item():.1f} s" for x in ("start_error", "error", "held_out_error"))
    row("  error at the start, fitted and held out", ", ".join(errors))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    sweep_cost(rounds, rats=100)
    sweep_cost(rounds, rats=10)
    fit_time()
