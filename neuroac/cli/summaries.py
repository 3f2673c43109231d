"""What `neuroac sweep` and `neuroac fit` print."""

import itertools
import json
import shlex
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import xarray as xr

from neuroac.experiments.grid import described
from neuroac.plots.sweeps import cohort_size, scores

MOST_ROWS = 24
TIED = 0.9  # ours: the correlation at which two parameters are said to trade off


def sweep_summary(sweep: xr.Dataset, measure: str, trials: Sequence[int] | None) -> str:
    by_rat, names = scores(sweep, measure, trials), json.loads(sweep.attrs["varied"])
    swims = by_rat.to_series().groupby(names)
    table = swims.agg(["mean", "sem"]).reset_index().assign(diverged=sweep.diverged.values.ravel())
    rows, title = table, f"{by_rat.title}, of {cohort_size(sweep)}"
    if len(table) > MOST_ROWS:
        rows = table.sort_values("mean").dropna(subset="mean")
        rows = rows.iloc[np.unique(np.r_[:5, -5:0] % len(rows))]
        title += f": the lowest and highest of {len(table):,} points"
    lines = [title, "  ".join([*names, "    Mean    s.e."])]
    for row in rows.to_dict("records"):
        mean = "diverged" if row["diverged"] else f"{row['mean']:8.2f}{row['sem']:8.2f}"
        lines.append(
            "  ".join([*(f"{row[x]:{len(x)}.6g}" for x in names), mean.removesuffix("nan")])
        )
    if len(lost := table[table.diverged]):
        first = described(lost[names].iloc[0].to_dict())
        lines.append(f"Learning diverged at {len(lost)} of {len(table)} points, first at {first}.")
    return "\n".join(lines)


def fit_summary(fit: xr.Dataset) -> str:
    lines = []
    for n, study in enumerate(json.loads(fit.attrs["studies"])):
        own = fit.isel(point=fit.study.values == n)
        unit = "days" if (own.trials > 1).any() else "trials"
        rats = f" of {study['rats']:,} rats" * (study["rats"] > 1)
        lines.append(f"{study['data']}: the means{rats} on {own.sizes['point']} {unit}")
    lines += ["", f"{'Parameter':25}{'Start':>10}{'Fitted':>11}   Likely range"]
    for name, x in fit[["start", "value", "likely_low", "likely_high"]].to_pandas().iterrows():
        likely = f"{x.likely_low:.4g} to {x.likely_high:.4g}"
        lines.append(f"{name:25}{x.start:10g}{x.value:11g}   {likely}")
    lines += [*_doubts(fit), "", f"Root-mean-square error, on {fit.attrs['rats']:,} fresh rats"]
    errors = {
        "at the start": fit.start_error,
        "fitted": fit.error,
        f"on held-out trials ({fit.sizes['fold']} folds)": fit.held_out_error,
        "the data's own standard error": (fit.observed_error**2).mean(skipna=False) ** 0.5,
    }
    lines += [f"  {name:34}{x.item():6.1f} s" for name, x in errors.items() if x.notnull()]
    if failed := fit.attrs["points_failed"]:
        tried = fit.attrs["points_tried"]
        lines.append(f"{failed} of the {tried} points tried diverged or were impossible.")
    return "\n".join(lines)


def _doubts(fit: xr.Dataset) -> Iterator[str]:
    for name in fit.parameter.values:
        one = fit.sel(parameter=name)
        if one.likely_low == one.low and one.likely_high == one.high:
            yield f"These latencies do not determine {name}."
        elif one.value in (one.low, one.high):
            yield f"{name} ended at a bound. If it may go further, use --free {name}=LOW:HIGH."
    for a, b in itertools.combinations(fit.parameter.values, 2):
        if abs(fit.correlation.sel(parameter=a, other=b)) > TIED:
            yield f"A change of {a} can be made up for by one of {b}."


def run_commands(
    fit: xr.Dataset, preset: str | None, params: Mapping[str, str], lesions: Mapping[str, str]
) -> Iterator[str]:
    """Each gives the very rats on which the fitted error was measured."""
    fitted = {
        name: np.format_float_positional(x, trim="-") for name, x in fit.value.to_series().items()
    }
    usual = {"model": "combined", "neurons": "rate", "preset": None, "rats": None, "seed": 0}
    given = fit.attrs | {"preset": preset}
    options = [(f"--{name}", str(given[name])) for name, x in usual.items() if given[name] != x]
    options += [("--lesion", f"{name}={x}") for name, x in lesions.items()]
    options += [("--set", f"{name}={x}") for name, x in {**params, **fitted}.items()]
    for study in json.loads(fit.attrs["studies"]):
        words = ["neuroac", "run", study["experiment"]["protocol"], *itertools.chain(*options)]
        yield f"  {shlex.join(words)}"
