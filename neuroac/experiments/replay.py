"""Looking inside any rat of a result, afterwards."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from neuroac.errors import InputError, ReplayError
from neuroac.experiments.driven_rat import DrivenRat, is_driven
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
    return replays(result, rat, [{"trials": trials, **options}])[0]


def replays(result: xr.Dataset, rat: int, wishes: Sequence[Mapping[str, Any]]) -> list[xr.Dataset]:
    """A recording for each set of `replay`'s options. The rat is run again once at most."""
    stored = _behaviour(result, rat)
    experiment, there = Experiment.from_attrs(stored.attrs), stored.trial.values.tolist()
    requests = []
    for wish in wishes:
        trials = existing("trial", there if wish.get("trials") is None else wish["trials"], there)
        record = Record(rats=[rat], **{**wish, "trials": trials})
        requests.append(Request.of(record, experiment, [rat]))
    found = {request: _kept(result, stored, request, experiment) for request in requests}
    if missing := [request for request, recording in found.items() if recording is None]:
        swims = experiment.plan.stroke_limit * experiment.plan.stroke_s
        rows = stored.trial.values - 1
        swims[rows] = np.fmin(stored.latency.values, swims[rows])
        require_room(sum(request.size(experiment, swims) for request in missing))
        again = _driven_again(result) if is_driven(result) else _newborn(experiment, rat)
        found |= zip(missing, again.swim_recorded(missing), strict=True)
        require_same(stored, again.result().isel(rat=0))
    return [found[request] for request in requests]


def _kept(result: xr.Dataset, stored: xr.Dataset, request: Request, experiment: Experiment) -> Any:
    for recording in recordings(result):
        covers = Request.from_json(recording.attrs["request"]).covers(request)
        if covers and not _differences(stored, recording).any():
            return crop(recording, request, experiment)
    return None


def _driven_again(result: xr.Dataset) -> Rat:
    if not recordings(result):
        raise ReplayError(
            "This driven rat has lost the recording that holds its path. Open it with "
            "neuroac.load, and select from it with sel or isel only."
        )
    return DrivenRat.along(recordings(result)[0], Experiment.from_attrs(result.attrs))


def rat_from(result: xr.Dataset, rat: int = 0, trials: int | None = None) -> Rat:
    """A rat of a result as it was after so many trials (by default, all), to take further."""
    stored = _behaviour(result, rat)
    if is_driven(result):
        raise InputError("A driven rat cannot be taken further. Drive it with more tracks instead.")
    last = max(stored.trial.values.tolist())
    (trials,) = existing("trial", last if trials is None else trials, range(last + 1))
    again = _newborn(Experiment.from_attrs(stored.attrs), rat).swim(trials)
    require_same(stored, again.result().isel(rat=0))
    return again


def _behaviour(result: xr.Dataset, rat: int) -> xr.Dataset:
    result = require_result(result)
    (rat,) = existing("rat", [rat], result.rat.values.tolist())
    return result.sel(rat=rat)


def _newborn(experiment: Experiment, rat: int) -> Rat:
    require_replayable(experiment)
    return Rat.of(experiment, int(rat))


def require_replayable(experiment: Experiment) -> None:
    if experiment.engine != "fused":
        raise ReplayError(
            f"These rats ran on Brian2's {experiment.engine} target, whose noise cannot be "
            "replayed. Run them on the fused engine, or put monitors on neuroac.build's network."
        )


def _differences(then: xr.Dataset, now: xr.Dataset) -> xr.DataArray:
    """Which swims differ. What a user has masked is not held against the rat."""
    a, b = xr.align(*(x[list(CHECKED)].reset_coords(drop=True) for x in (then, now)))
    return ((a != b) & a.notnull()).to_dataarray().any("variable")


def require_same(then: xr.Dataset, now: xr.Dataset) -> None:
    """Raise `ReplayError` unless the rats did the same in two results."""
    if is_driven(then) and not is_driven(now):
        raise ReplayError("This rat followed a recorded path. Use neuroac.drive to repeat that.")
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
