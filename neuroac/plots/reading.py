"""What figures need to know about a recording."""

import json
from typing import Any

import numpy as np
import xarray as xr

from neuroac.errors import InputError, unknown

NAMES = {
    "place": "Place cells",
    "critic": "Critic",
    "actions": "Actions",
    "coordinates": "X and Y",
    "goal": "X' and Y'",
    "dopamine": "Dopamine\nneurons",
}
RATE_SIGNALS = {
    "place": "place_rate",
    "critic": "value",
    "dopamine": "delta",
    "actions": "action_chosen",
    "coordinates": "coordinate",
    "goal": "goal",
}
DIMENSIONS = {name: f"{name}_cell" for name in NAMES}
DIMENSIONS |= {"actions": "action", "coordinates": "coordinate_cell"}


def constant(recording: xr.Dataset, name: str) -> Any:
    return json.loads(recording.attrs["params"])[name]


def is_spiking(recording: xr.Dataset) -> bool:
    return recording.attrs["neurons"] == "spiking"


def cell_count(recording: xr.Dataset, population: str) -> int:
    if population not in DIMENSIONS:
        raise unknown("population", population, DIMENSIONS)
    return json.loads(recording.attrs["sizes"])[DIMENSIONS[population]]


def require_cell(kind: str, cell: int, count: int) -> None:
    if not 0 <= cell < count:
        raise InputError(f"There is no {kind} cell {cell}. They are numbered 0 to {count - 1}.")


def need(recording: xr.Dataset, name: str, population: str) -> xr.DataArray:
    if name in recording:
        return recording[name]
    if recording.attrs["model"] != "combined" and name.startswith(("coordinate", "goal")):
        raise InputError("The actor-critic has no coordinate or goal cells to draw.")
    raise InputError(f"This figure needs a recording with '{population}' among its populations.")


def activity_of(recording: xr.Dataset, population: str, cell: int) -> xr.DataArray:
    """One cell of the rate circuit over time."""
    signal = need(recording, RATE_SIGNALS[population], population)
    return signal[:, cell] if signal.ndim > 1 else signal


def spikes(recording: xr.Dataset, population: str) -> tuple[np.ndarray, np.ndarray]:
    times = need(recording, f"{population}_spike_time", population)
    return times.values, recording[f"{population}_spike_cell"].values


def last_trial(recording: xr.Dataset) -> xr.Dataset:
    """The last trial's own values, with its samples only."""
    trial = recording.isel(trial=-1)
    return trial.isel(time=trial.in_trial.values == trial.trial.item())


def swim(recording: xr.Dataset, trial: int) -> tuple[np.ndarray, np.ndarray]:
    """The path from release to the end of the last stroke."""
    latency = recording.latency.sel(trial=trial).item()
    during = (recording.in_trial.values == trial) & (recording.trial_time.values < latency + 1e-6)
    return recording.x.values[during], recording.y.values[during]


def weights(recording: xr.Dataset, name: str, before: bool = False) -> xr.DataArray:
    """Weights at the end of the last trial, or at its start."""
    moment = (recording.since if before else recording.until).values[-1]
    return need(recording, name, "weights").sel(weight_time=moment, method="nearest")


def who(recording: xr.Dataset) -> str:
    """A real animal, and a circuit that is driven along its path, go by the animal's name."""
    name = str(recording.attrs.get("animal", recording.rat.item()))
    return f"rat {name}" if name else "the rat"


def which(recording: xr.Dataset, all_trials: bool = False) -> str:
    trials = recording.trial.values if all_trials else recording.trial.values[-1:]
    if len(trials) == 1:
        return f"{who(recording)}, trial {trials[0]}"
    gaps = np.diff(trials).max() > 1
    span = f"{len(trials)} trials from {trials[0]}" if gaps else f"trials {trials[0]}"
    return f"{who(recording)}, {span} to {trials[-1]}"


def dopamine_label(recording: xr.Dataset) -> str:
    return "TD error (1/s)" if is_spiking(recording) else "TD error"


def requested(recording: xr.Dataset, name: str) -> Any:
    return json.loads(recording.attrs["request"])[name]
