"""Looking inside any rat of a result, afterwards."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from neuroac.errors import InputError, ReplayError
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.rat import Rat
from neuroac.experiments.recording import crop
from neuroac.experiments.request import Record, Request, existing, require_room
from neuroac.experiments.results import recordings

CHECKED = ("latency", "found", "quadrant_share")


def replay(
    result: xr.Dataset, rat: int = 0, trials: Sequence[int] | int | None = None, **options: Any
) -> xr.Dataset:
    """One rat's path, cells, traces and weights on some trials. `options` are as for `Record`.

    They come from the result if it recorded them. Otherwise the rat is run again, and unless it
    behaves exactly as the result says it did, `ReplayError` is raised.
    """
    experiment, stored = Experiment.from_attrs(result.attrs), _behaviour(result, rat)
    trials = existing("trial", stored.trial.values if trials is None else trials, _trials(stored))
    request = Request.of(Record(rats=[rat], trials=trials, **options), experiment, [rat])
    for recording in recordings(result):
        if Request.from_json(recording.attrs["request"]).covers(request):
            return crop(recording, request, experiment)
    swims = np.zeros(experiment.protocol.trials)
    swims[stored.trial.values - 1] = stored.latency
    require_room(request.size(experiment, swims))
    again = _newborn(experiment, rat)
    (recording,) = again.swim_recorded([request])
    _require_same(again, stored)
    return recording


def rat_from(result: xr.Dataset, rat: int = 0, trials: int | None = None) -> Rat:
    """A rat of a result as it was after so many trials (by default, all), to take further."""
    stored = _behaviour(result, rat)
    last = max(_trials(stored))
    (trials,) = existing("trial", last if trials is None else trials, range(last + 1))
    again = _newborn(Experiment.from_attrs(result.attrs), rat).swim(trials)
    _require_same(again, stored)
    return again


def _trials(stored: xr.Dataset) -> list[int]:
    if not stored.trial.size:
        raise InputError("This result has no finished trials.")
    return stored.trial.values.tolist()


def _behaviour(result: xr.Dataset, rat: int) -> xr.Dataset:
    for dim in ("rat", "trial"):
        result = result if dim in result.dims else result.expand_dims(dim)
    (rat,) = existing("rat", [rat], result.rat.values.tolist())
    return result.sel(rat=rat)


def _newborn(experiment: Experiment, rat: int) -> Rat:
    if experiment.engine != "fused":
        raise ReplayError(
            f"These rats ran on Brian2's {experiment.engine} target, whose noise cannot be "
            "replayed. Run them on the fused engine, or put monitors on neuroac.build's network."
        )
    return Rat.of(experiment, int(rat))


def _require_same(again: Rat, stored: xr.Dataset) -> None:
    now = again.result().isel(rat=0)
    then, now = xr.align(stored, now)
    differs = np.any([then[name].values != now[name].values for name in CHECKED], axis=0)
    if not differs.any():
        return
    trial = then.trial.values[differs][0]
    before, after = (
        json.loads(x.attrs["versions"]) | {"on": x.attrs["machine"]} for x in (then, now)
    )
    changes = [
        f"{k} {before[k]} then, {after.get(k)} now" for k in before if before[k] != after.get(k)
    ]
    cause = "; ".join(changes) or "another processor, or a rat or result that was changed by hand"
    raise ReplayError(
        f"Cannot reproduce rat {again.number}: it swims trial {trial} differently from the stored "
        f"rat ({then.latency.sel(trial=trial).item():g} s then, "
        f"{now.latency.sel(trial=trial).item():g} s now). Likely cause: {cause}. Use the rats "
        "that the result recorded, or run the experiment again here."
    )
