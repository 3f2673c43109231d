"""Fetch what a view needs, and draw it."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from neuroac import plots
from neuroac.behaviour.track import Track
from neuroac.errors import InputError, ReplayError, unknown
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.replay import replays
from neuroac.experiments.request import EXAMPLE_TRIALS, selected
from neuroac.experiments.results import require_result
from neuroac.experiments.tracks import as_recording, as_result, of_one_rat
from neuroac.files import check_writable, write_whole
from neuroac.plots import style
from neuroac.plots.fits import fit_figure
from neuroac.plots.sweeps import heat_map
from neuroac.views.catalogue import VIEWS, Order
from neuroac.views.choosing import Trials, rat_and_trials, rat_number

OF_TRACKS = ("learning", "paths", "occupancy")
Subject = xr.Dataset | Sequence[Track]
Panel = tuple[str, Any, Trials]  # a view, its axes and its trials


@style.styled
def plot(
    result: Subject | Mapping[str, Subject],
    view: str = "overview",
    *,
    rat: int | str | None = None,
    trials: Trials = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Figure:
    """Draw one of the `VIEWS`, or the overview sheet, and save it if `out` is given.

    By default it shows the first rat, on its last trial or over its last 40. The learning view
    also takes several results, by name. Some views take `population`, `cell` or `source`.
    Tracks from `read_tracks` have the views `OF_TRACKS`, of all their trials by default.
    The overview of a sweep is its heat map, and that of a fit its curves.
    """
    path = None if out is None else Path(out).expanduser()
    if path:
        if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
            raise InputError(f"{path} must end in a picture format, such as .png, .pdf or .svg.")
        check_writable(path, overwrite)
    if (view := view.lower()) not in (*VIEWS, "overview"):
        raise unknown("view", view, [*VIEWS, "overview"])
    for name in options:
        if view == "overview" or name not in VIEWS[view].options:
            raise InputError(f"The {view} view has no option '{name}'.")
    if isinstance(result, Mapping) and not isinstance(result, xr.Dataset):
        if view != "learning":
            raise InputError("Only the learning view takes several results.")
        figure = style.new_figure()
        plots.learning_curves({k: _as_result(x) for k, x in result.items()}, figure.add_subplot())
    elif not isinstance(result, xr.Dataset):
        figure = _of_tracks(result, view, rat, trials)
    elif view == "overview" and result.attrs.get("neuroac_kind") == "fit":
        figure = fit_figure(result)
    elif view == "overview" and any(result.sizes.get(x, 1) > 1 for x in _varied(result)):
        figure = heat_map(result, trials=[trials] if isinstance(trials, int) else trials)
    elif view == "overview":
        figure = _overview(require_result(result), rat_number(result, rat), trials)
    else:
        figure = style.new_figure(VIEWS[view].size)
        ax = figure.add_subplot(projection=VIEWS[view].projection)
        if VIEWS[view].needs is None:
            VIEWS[view].draw(selected(require_result(result), rat_number(result, rat), trials), ax)
        else:
            _draw([(view, ax, trials)], require_result(result), rat_number(result, rat), options)
    if path:
        write_whole(path, style.picture(figure, path.suffix[1:].lower()), overwrite)
    return figure


def _varied(result: xr.Dataset) -> list[str]:
    return json.loads(result.attrs.get("varied", "[]"))


def _as_result(subject: Subject) -> xr.Dataset:
    return require_result(subject) if isinstance(subject, xr.Dataset) else as_result(subject)


def _draw(
    panels: Sequence[Panel], result: xr.Dataset, rat: int | None, options: Mapping[str, Any]
) -> None:
    """Fetch for all panels at once, so that the rat is replayed once at most."""
    experiment, orders, last_only = Experiment.from_attrs(result.attrs), [], []
    for name, _, trials in panels:
        view, (rat, chosen) = VIEWS[name], rat_and_trials(result, rat, trials)
        by_default = chosen[-EXAMPLE_TRIALS:] if view.whole_course else chosen[-1:]
        shown = by_default if trials is None else chosen
        needs = [x for x in view.needs or () if experiment.has(x)]
        fetch = {"trials": shown, "populations": needs, "weight_interval_s": math.inf}
        swim, one_trial = result.sel(rat=rat, trial=shown[-1]), trials is not None and not shown[1:]
        orders.append(Order(experiment, swim, one_trial, fetch, dict(options)))
        if view.adjust:
            view.adjust(orders[-1])
        last_only.append(fetch | {"trials": shown[-1] if trials is None else shown})
    try:
        fetched = replays(result, rat or 0, [order.fetch for order in orders])
    except ReplayError:  # the example rat has all its cells on record for its last trial
        fetched = replays(result, rat or 0, last_only)
    for (name, ax, _), order, recording in zip(panels, orders, fetched, strict=True):
        VIEWS[name].draw(recording, ax, **order.options)


def _overview(result: xr.Dataset, rat: int | None, trials: Trials) -> Figure:
    figure = style.new_figure((19, 15))
    top, middle, bottom = np.ravel(np.array(figure.subfigures(3, 1, height_ratios=(1, 1, 1.4))))
    maps = ["value", "actions", "gradients" if result.attrs["model"] == "combined" else "weights"]
    curve, dopamine = top.subplots(1, 2, width_ratios=(1.35, 1))
    plots.learning_curve(result, curve)
    below = zip([*maps, "activity"], [*middle.subplots(1, 3), bottom.subplots()], strict=True)
    panels = [(name, ax, trials) for name, ax in below]
    _draw([("dopamine", dopamine, None), *panels], result, rat, {})
    return figure


def _of_tracks(tracks: Sequence[Track], view: str, rat: int | str | None, trials: Trials) -> Figure:
    if view not in (*OF_TRACKS, "overview"):
        raise InputError(
            f"Tracks have no {view} view, only {', '.join(OF_TRACKS)}. For the model's cells on "
            "these tracks, use `neuroac drive` and draw its result."
        )
    names = OF_TRACKS if view == "overview" else (view,)
    figure = style.new_figure((21, 6) if view == "overview" else VIEWS[view].size)
    for name, ax in zip(names, figure.subplots(1, len(names), squeeze=False).flat, strict=True):
        if VIEWS[name].needs is None:
            shown = as_result(tracks if rat is None else of_one_rat(tracks, rat))
        else:
            shown = as_recording(of_one_rat(tracks, rat))
        VIEWS[name].draw(selected(shown, None, trials), ax)
    return figure
