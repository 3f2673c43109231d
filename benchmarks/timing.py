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


def command(line, folder=None, **environment):
    """Seconds and peak megabytes of one `neuroac` command."""
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "neuroac", *line.split()],
            cwd=folder or scratch,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"neuroac {line} failed")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return time.perf_counter() - started, kilobytes / 1024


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
