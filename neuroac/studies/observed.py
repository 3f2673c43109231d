"""A laboratory's latencies, set against the trials of the protocol that they came from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from neuroac.behaviour.latencies import read_latencies
from neuroac.errors import InputError
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.plan import Plan
from neuroac.experiments.results import require_result
from neuroac.experiments.storage import load

Latencies: TypeAlias = str | os.PathLike[str] | pd.DataFrame | xr.Dataset | ArrayLike
Where = Mapping[str, object] | None
LATE = 1.05  # ours: a tracker or a stopwatch may run this far past the time limit
OWN_PROTOCOL = "Give a protocol that matches: `neuroac protocol rmw` prints one to edit."


@dataclass(frozen=True)
class Observed:
    """Means over rats, by point. A point is a trial, or a day if only daily means are known."""

    name: str
    rats: int  # 1 if the data are means
    mean: np.ndarray
    error: np.ndarray
    trials: list[np.ndarray]  # that each point covers, from 0

    def of(self, latency: np.ndarray) -> np.ndarray:
        """Simulated latencies over (rat, trial), as the same points."""
        return np.stack([latency[:, trials].mean(axis=1) for trials in self.trials], axis=1)


def observe(data: Latencies, experiment: Experiment, where: Where = None) -> Observed:
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else "the data"
    try:
        return _observed(name, _swims(data, where), experiment.plan)
    except InputError as error:
        raise InputError(f"In {name}, for protocol {experiment.protocol.name}: {error}") from None


def _swims(data: Latencies, where: Where) -> pd.DataFrame:
    """As from `read_latencies`."""
    if isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == ".nc":
        data = load(data)
    if isinstance(data, str | os.PathLike):
        return read_latencies(Path(data).expanduser(), where or {})
    if isinstance(data, pd.DataFrame):
        return read_latencies(data, where or {})
    if where:
        raise InputError("Only the rows of a table can be picked.")
    if isinstance(data, xr.Dataset):
        data = require_result(data).latency
    if not isinstance(data, xr.DataArray):
        try:
            values = np.atleast_2d(np.asarray(data, float))
            data = xr.DataArray(values, dims=("rat", "trial"))
        except (TypeError, ValueError):
            raise InputError("Give a table, a result, or numbers over (rat, trial).") from None
    if data.attrs.get("units", "s") != "s" or set(data.dims) - {"rat"} != {"trial"}:
        raise InputError("Give latencies in seconds, over trial or over rat and trial.")
    if "trial" not in data.coords:
        data = data.assign_coords(trial=np.arange(1, data.sizes["trial"] + 1))
    swims = data.to_dataframe("latency").reset_index()
    return swims.assign(rat=swims.get("rat", ""), found=True, probe=swims.get("probe", False))


def _observed(name: str, swims: pd.DataFrame, plan: Plan) -> Observed:
    daily = "trial" not in swims and "day" in swims and not swims.duplicated(["rat", "day"]).any()
    swims = swims.assign(index=_days(swims, plan) if daily else _trials(swims, plan))
    if (unplanned := swims.probe & ~plan.probe[swims["index"]]).any():
        trial = swims["index"][unplanned].iloc[0] + 1
        raise InputError(f"Its trial {trial} is a probe, and the protocol's is not. {OWN_PROTOCOL}")
    swims = swims[swims.latency.notna() & (daily | ~plan.probe[swims["index"]])]
    if (again := swims.duplicated(["rat", "index"])).any():
        swim = swims[again].iloc[0]
        raise InputError(
            f"{f'Rat {swim.rat}' if swim.rat != '' else 'It'} has trial {swim['index'] + 1} more "
            "than once. Pick one group's rows with --where COLUMN=VALUE, or add the column that "
            "tells them apart: rat or day."
        )
    if swims.empty:
        raise InputError("There is no latency on any trial that has a platform.")
    latencies = swims.groupby("index").latency.agg(["mean", "sem"])
    covered = [
        np.flatnonzero((plan.day == plan.day[k]) & ~plan.probe) if daily else np.array([k])
        for k in latencies.index
    ]
    limits = plan.stroke_limit * plan.stroke_s
    _require_same_limit(swims, limits[swims["index"]])
    mean, error = latencies.to_numpy().T
    return Observed(name, swims.rat.nunique(), mean, error, covered)


def _days(swims: pd.DataFrame, plan: Plan) -> np.ndarray:
    """The first trial with a platform on each row's day."""
    first = pd.Series(np.flatnonzero(~plan.probe)).groupby(plan.day[~plan.probe]).min()
    if (strange := ~swims.day.isin(first.index)).any():
        day = swims.day[strange].iloc[0]
        raise InputError(f"The protocol has no trial with a platform on day {day}. {OWN_PROTOCOL}")
    return first[swims.day].to_numpy()


def _trials(swims: pd.DataFrame, plan: Plan) -> np.ndarray:
    """Which trial of the protocol, from 0, each row is."""
    keys = ["rat", "day"] if "day" in swims else ["rat"]
    day = swims.day.to_numpy() if "day" in swims else np.ones(len(swims), int)
    if not 1 <= day.min() <= day.max() <= plan.day[-1]:
        raise InputError(
            f"It has days {day.min()} to {day.max()}, and the protocol has 1 to {plan.day[-1]}. "
            f"{OWN_PROTOCOL}"
        )
    start, stop = np.searchsorted(plan.day, [day, day + 1])
    if "day" not in swims:
        stop[:] = len(plan.day)
    if "trial" not in swims:  # then they are in order, which is safe only if none is missing
        rows = swims.groupby(keys).latency.transform("size").to_numpy()
        if (wrong := rows != stop - start).any():
            k, when = wrong.argmax(), " on a day" * ("day" in swims)
            raise InputError(
                f"It does not number its trials, and has {rows[k]} rows for a rat{when} where the "
                f"protocol has {stop[k] - start[k]} trials. Add the columns rat, day and trial."
            )
        return start + swims.groupby(keys).cumcount().to_numpy()
    trial = swims.trial.to_numpy()
    if ((start < trial) & (trial <= stop)).all():  # counted through the whole experiment
        return trial - 1
    if (wrong := (trial < 1) | (trial > stop - start)).any():
        k = wrong.argmax()
        when = f" on day {day[k]}" * ("day" in swims)
        raise InputError(
            f"It has a trial {trial[k]}{when}, where the protocol has trials 1 to "
            f"{stop[k] - start[k]}. {OWN_PROTOCOL}"
        )
    if (fewest := np.bincount(plan.day, ~plan.probe)[day].min()) > trial.max():
        raise InputError(
            f"It has {trial.max()} trials a day, and the protocol has {fewest:g}. {OWN_PROTOCOL} "
            "If the others were swum but not timed, give them rows with no latency."
        )
    return start + trial - 1


def _require_same_limit(swims: pd.DataFrame, limit: np.ndarray) -> None:
    """Early means depend much on when a rat was taken out, so the model must have the same rule."""
    latency, longest = swims.latency.to_numpy(), swims.latency.max()
    if latency.min() < 0 or longest == 0:
        raise InputError(f"It has a latency of {latency.min():g} s. Leave unknown ones empty.")
    if (late := latency > LATE * limit).any():
        raise InputError(
            f"It has a latency of {latency[late].max():g}, and the protocol's time limit is "
            f"{limit[late][0]:g} s. Give seconds, and your own limit with --set timeout_s=SECONDS."
        )
    cap = 5 * round(longest / 5)
    stopped = abs(latency - cap) < 0.3
    just_before = (abs(latency - (cap - 1)) < 0.7).sum()
    piled_up = (latency == longest).sum() > 1 and stopped.sum() > 2 * just_before
    taken_out = not swims.found[stopped].all()
    if (piled_up or taken_out) and abs(longest - cap) < 0.3 and (LATE * cap < limit[stopped]).all():
        raise InputError(
            f"Its swims are cut off at {cap} s, but the protocol's time limit "
            f"is {limit[stopped][0]:g} s. Add --set timeout_s={cap}."
        )
