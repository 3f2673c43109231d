"""Time each lesson, a new maze and a 30 by 30 gridworld: python benchmarks/lessons.py"""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path

import xarray as xr
from timing import command, interleave, row

from neuroac.engine.cache import cache_folder
from neuroac.lessons import LESSONS

LONGER = ("prediction-error", "water-maze", "lesion")


def lessons(rounds):
    lines = {"start-up": "lesson", **{name: f"lesson {name}" for name in LESSONS}}
    runs = interleave({name: partial(command, x) for name, x in lines.items()}, rounds, "Lessons")
    seconds = {name: statistics.median(s for s, _ in results) for name, results in runs.items()}
    start_up = seconds.pop("start-up")
    row("start-up (neuroac lesson, which imports every lesson)", f"{start_up:.2f} s")
    for name, total in seconds.items():
        target = 15 if name in LONGER else 3
        row(f"{name}, beyond start-up (target {target} s)", f"{total - start_up:.2f} s")


def new_maze(folder):
    rooms = [f"[states.{k}]\non = {{ to = {k + 1} }}\nleave = {{}}\n" for k in range(11)]
    text = "start = 0\n" + "".join(rooms) + "[states.11]\neat = { reward = 1 }\n"
    (folder / "new.toml").write_text(text)
    before = set(cache_folder().iterdir())
    seconds, _ = command("maze new.toml", folder)
    compiled = len(set(cache_folder().iterdir()) - before)
    row("a new maze, with start-up", f"{seconds:.2f} s, {compiled} kernels compiled")


def large_grid(folder):
    seconds, megabytes = command("lesson gridworld --set size=30", folder)
    data = xr.load_dataset(folder / "gridworld.nc").mean("rat")
    miss = data.value.sel(after=int(data.evaluation_trials)) / data.random_value - 1
    row("30 by 30 gridworld, with start-up", f"{seconds:.0f} s, {megabytes:.0f} MB")
    row("  RMS error of its random-policy values", f"{float((miss**2).mean()) ** 0.5:.1%}")
    row("  moves in a late trial", f"{data.moves[-1]:.1f}; shortest {data.fewest_moves:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    lessons(parser.parse_args().rounds)
    with tempfile.TemporaryDirectory() as scratch:
        new_maze(Path(scratch))
        large_grid(Path(scratch))
