"""Named views of a result: each fetches what it needs of a rat, and draws it."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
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
from neuroac.experiments.progress import counted
from neuroac.experiments.replay import replay, replays
from neuroac.experiments.request import EXAMPLE_TRIALS, existing, nearest_cell, selected
from neuroac.experiments.results import require_result
from neuroac.experiments.signals import CELLS
from neuroac.experiments.tracks import as_recording, as_result, of_one_rat
from neuroac.files import check_writable, write_whole
from neuroac.params import Range
from neuroac.plots import style, video
from neuroac.plots.movie import Movie
from neuroac.plots.player import web_page
from neuroac.plots.style import SIZE, SQUARE

LONGEST_DEFAULT_MOVIE_S, MOST_FRAMES = 20, 2500
Trials = Sequence[int] | int | None


@dataclass
class Order:
    """What a view will fetch of a rat, as options of `replay`, and draw it with."""

    experiment: Experiment
    swim: xr.Dataset  # the result of the last trial shown
    one_trial: bool  # whether that alone was asked for
    fetch: dict[str, Any]
    options: dict[str, Any]

    @property
    def cell_at_platform(self) -> int:
        platform = np.nan_to_num([self.swim.platform_x, self.swim.platform_y])
        return nearest_cell(self.experiment, platform)


def _field_at_platform(order: Order) -> None:
    order.options.setdefault("cell", order.cell_at_platform)


def _one_population(order: Order) -> None:
    order.fetch["populations"] = [order.options.get("population", "place")]
    if order.fetch["populations"] == ["place"]:
        _field_at_platform(order)


def _one_source(order: Order) -> None:
    order.fetch["synapses_from"] = [order.options.pop("source", order.cell_at_platform)]


def _weights_within_a_trial(order: Order) -> None:
    if order.one_trial:
        order.fetch["weight_interval_s"] = max(0.1, float(order.swim.latency) / 300)


@dataclass(frozen=True)
class View:
    draw: Callable[..., Any]
    size: tuple[float, float]
    needs: tuple[str, ...] | None = ()  # populations; None if the result alone will do
    whole_course: bool = False  # whether it shows many trials unless told otherwise
    options: tuple[str, ...] = ()
    adjust: Callable[[Order], None] | None = None
    projection: str | None = None


WEIGHTS, ONE_CELL = ("weights",), ("population", "cell")
VIEWS = {
    "learning": View(plots.learning_curve, SIZE, None),
    "paths": View(plots.swim_paths, SQUARE),
    "occupancy": View(plots.occupancy, SQUARE, whole_course=True),
    "fields": View(plots.place_fields, SQUARE, options=("cell",), adjust=_field_at_platform),
    "rate-map": View(plots.rate_map, SQUARE, (), True, ONE_CELL, _one_population),
    "activity": View(plots.activity, (11, 8), CELLS),
    "dopamine": View(plots.dopamine_by_trial, (9, 6), ("dopamine",), whole_course=True),
    "value": View(plots.value_map, SQUARE, WEIGHTS),
    "value-surface": View(plots.value_surface, SQUARE, WEIGHTS, projection="3d"),
    "actions": View(plots.action_arrows, SQUARE, WEIGHTS),
    "weights": View(plots.weight_map, SQUARE, WEIGHTS, options=ONE_CELL),
    "weights-over-time": View(
        plots.weights_over_time, SIZE, WEIGHTS, True, ONE_CELL, _weights_within_a_trial
    ),
    "synapse": View(plots.one_synapse, (11, 7), CELLS, False, (*ONE_CELL, "source"), _one_source),
    "coordinates": View(plots.coordinate_maps, (12, 5), WEIGHTS),
    "gradients": View(plots.coordinate_gradients, SQUARE, WEIGHTS),
    "goal": View(plots.remembered_goal, SQUARE, ("goal", "weights")),
    "circuit": View(plots.circuit_diagram, (11, 6), None),
}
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
    elif view == "overview":
        figure = _overview(require_result(result), _number(result, rat), trials)
    else:
        figure = style.new_figure(VIEWS[view].size)
        ax = figure.add_subplot(projection=VIEWS[view].projection)
        if VIEWS[view].needs is None:
            VIEWS[view].draw(selected(require_result(result), _number(result, rat), trials), ax)
        else:
            _draw([(view, ax, trials)], require_result(result), _number(result, rat), options)
    if path:
        write_whole(path, style.picture(figure, path.suffix[1:].lower()), overwrite)
    return figure


def _as_result(subject: Subject) -> xr.Dataset:
    return require_result(subject) if isinstance(subject, xr.Dataset) else as_result(subject)


def _number(result: xr.Dataset, rat: int | str | None) -> int | None:
    """A driven rat also answers to the name of the animal that it follows."""
    if rat is None or str(rat) == result.attrs.get("animal"):
        return None
    return Range(0, 10**9).check("rat", rat, int)


def _draw(
    panels: Sequence[Panel], result: xr.Dataset, rat: int | None, options: Mapping[str, Any]
) -> None:
    """Fetch for all panels at once, so that the rat is replayed once at most."""
    experiment, orders, last_only = Experiment.from_attrs(result.attrs), [], []
    for name, _, trials in panels:
        view, (rat, chosen) = VIEWS[name], _chosen(result, rat, trials)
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


def _chosen(result: xr.Dataset, rat: int | None, trials: Trials) -> tuple[int, tuple[int, ...]]:
    rats, there = result.rat.values.tolist(), result.trial.values.tolist()
    (rat,) = existing("rat", rats[0] if rat is None else rat, rats)
    return rat, existing("trial", there if trials is None else trials, there)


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


def movie(
    result: xr.Dataset,
    out: str | os.PathLike[str],
    *,
    rat: int | None = None,
    trial: int | None = None,
    speed: float | None = None,
    overwrite: bool = False,
    progress: bool | None = None,
) -> None:
    """Film one trial as .gif, .mp4 or .html. By default it plays in real time, or within 20 s."""
    path = Path(out).expanduser()
    video.require_format(path)
    check_writable(path, overwrite)
    rat, trials = _chosen(require_result(result), _number(result, rat), trial)
    shown = ["place", "dopamine", "critic", "weights"]
    recording = replay(result, rat, trials[-1], populations=shown, weight_interval_s=math.inf)
    seconds = recording.trial_time.values[-1]
    if speed is None:
        speed = math.ceil(seconds / LONGEST_DEFAULT_MOVIE_S)
    step = Range(0.001, 1e6).check("speed", speed) / video.FRAMES_PER_SECOND
    if path.suffix.lower() == ".html":
        write_whole(path, web_page(recording, float(speed)), overwrite)
        return
    if seconds / step > MOST_FRAMES:
        least = seconds * video.FRAMES_PER_SECOND / MOST_FRAMES
        raise InputError(
            f"At speed {speed:g} this trial has over {MOST_FRAMES:,} frames. "
            f"Use a speed of at least {1.05 * least:.2g}."
        )
    # The last picture is held for half a second.
    moments = np.append(np.arange(0, seconds, step), [seconds] * (video.FRAMES_PER_SECOND // 2))
    frames = counted(Movie(recording, speed).frames(moments), len(moments), "Drawing", progress)
    write_whole(path, video.encode(frames, path.suffix), overwrite)
