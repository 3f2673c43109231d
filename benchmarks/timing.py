"""Interleaved rounds, so that a busy machine slows every contender alike."""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rich.console import Console
from rich.progress import track


def interleave(contenders, rounds, description):
    """Call each function once to warm it up, then once a round. Return its results by name."""
    results = {name: [] for name in contenders}
    for _ in track(range(rounds + 1), description, console=Console(stderr=True), transient=True):
        for name, measure in contenders.items():
            results[name].append(measure())
    return {name: values[1:] for name, values in results.items()}


def ratio(a, b):
    """The median of the ratios within rounds, with their range."""
    ratios = [x / y for x, y in zip(a, b, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def row(measure, value):
    print(f"{measure:66} {value}", flush=True)


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


# A child inherits its parent's peak memory, so the command is started from a small process.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, "-m", "neuroac", *sys.argv[1:]], check=True, capture_output=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def command(line, folder=None, **environment):
    """Seconds and peak megabytes of one `neuroac` command."""
    with tempfile.TemporaryDirectory() as scratch:
        launch = [sys.executable, "-c", LAUNCHER, *line.split()]
        said = subprocess.check_output(launch, cwd=folder or scratch, env=os.environ | environment)
    return tuple(map(float, said.split()))


def command_rows(lines, rounds, folder=None):
    runs = {line: lambda line=line: command(line, folder) for line in lines}
    for line, results in interleave(runs, rounds, "Commands").items():
        seconds, megabytes = (statistics.median(x) for x in zip(*results, strict=True))
        row(f"neuroac {line}", f"{seconds:.2f} s, {megabytes:.0f} MB")


def hand_written(folder, name):
    """A hand-written Numba loop from outside the project, if a folder of them was given."""
    if folder is None:
        return None
    sys.path.insert(0, str(Path(folder)))
    return importlib.import_module(name)
