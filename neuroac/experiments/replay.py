"""Looking inside any rat of a result, afterwards."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from neuroac.errors import ReplayError
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.rat import Rat
from neuroac.experiments.recording import crop
from neuroac.experiments.request import Record, Request, existing, require_room
from neuroac.experiments.results import recordings, require_result

CHECKED = ("latency", "found", "quadrant_share")


def replay(
    result: xr.Dataset, rat: int = 0, trials: Sequence[int] | int | None = None, **options: Any
) -> xr.Dataset:
    """One rat's path, cells, traces and weights on some trials. `options` are as for `Record`.

    They come from the result if it recorded them. Otherwise the rat is run again, and unless it
    behaves exactly as the result says it did, `ReplayError` is raised.
    """
    stored = _behaviour(result, rat)
    experiment = Experiment.from_attrs(result.attrs)
    trials = existing(
        "trial", stored.trial.values if trials is None else trials, stored.trial.values.tolist()
    )
    request = Request.of(Record(rats=[rat], trials=trials, **options), experiment, [rat])
    for recording in recordings(result):
        covers = Request.from_json(recording.attrs["request"]).covers(request)
        if covers and not _differences(stored, recording).any():
            return crop(recording, request, experiment)
    swims = experiment.plan.stroke_limit * experiment.plan.stroke_s
    swims[stored.trial.values - 1] = np.fmin(stored.latency.values, swims[stored.trial.values - 1])
    require_room(request.size(experiment, swims))
    again = _newborn(experiment, rat)
    (recording,) = again.swim_recorded([request])
    require_same(stored, again.result().isel(rat=0))
    return recording


def rat_from(result: xr.Dataset, rat: int = 0, trials: int | None = None) -> Rat:
    """A rat of a result as it was after so many trials (by default, all), to take further."""
    stored = _behaviour(result, rat)
    last = max(stored.trial.values.tolist())
    (trials,) = existing("trial", last if trials is None else trials, range(last + 1))
    again = _newborn(Experiment.from_attrs(result.attrs), rat).swim(trials)
    require_same(stored, again.result().isel(rat=0))
    return again


def _behaviour(result: xr.Dataset, rat: int) -> xr.Dataset:
    result = require_result(result)
    (rat,) = existing("rat", [rat], result.rat.values.tolist())
    return result.sel(rat=rat)


def _newborn(experiment: Experiment, rat: int) -> Rat:
    if experiment.engine != "fused":
        raise ReplayError(
            f"These rats ran on Brian2's {experiment.engine} target, whose noise cannot be "
            "replayed. Run them on the fused engine, or put monitors on neuroac.build's network."
        )
    return Rat.of(experiment, int(rat))


def _differences(then: xr.Dataset, now: xr.Dataset) -> xr.DataArray:
    """Which swims differ. What a user has masked is not held against the rat."""
    a, b = xr.align(*(x[list(CHECKED)].reset_coords(drop=True) for x in (then, now)))
    return ((a != b) & a.notnull()).to_dataarray().any("variable")


def require_same(then: xr.Dataset, now: xr.Dataset) -> None:
    """Raise `ReplayError` unless the rats did the same in two results."""
    differs = _differences(then, now)
    if not differs.any():
        return
    if "rat" in differs.dims:
        rat = differs.any("trial").idxmax()
        return require_same(then.sel(rat=rat), now.sel(rat=rat))
    trial = differs.idxmax().item()
    before, after = (
        json.loads(x.attrs["versions"]) | {"on": x.attrs["machine"]} for x in (then, now)
    )
    changes = [
        f"{k} {before[k]} then, {after.get(k)} now" for k in before if before[k] != after.get(k)
    ]
    cause = "; ".join(changes) or "another processor, or a rat or result that was changed by hand"
    raise ReplayError(
        f"Cannot reproduce rat {then.rat.item()}: it swims trial {trial} differently than "
        f"before ({then.latency.sel(trial=trial).item():g} s then, "
        f"{now.latency.sel(trial=trial).item():g} s now). Likely cause: {cause}. Use the rats "
        "that the result recorded, or get new ones with neuroac.repeat(result, check=False)."
    )
