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
from neuroac.errors import InputError, ReplayError, unknown
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.progress import counted
from neuroac.experiments.replay import replay
from neuroac.experiments.request import EXAMPLE_TRIALS, cell_at_platform, existing, selected
from neuroac.experiments.results import require_result
from neuroac.experiments.signals import CELLS
from neuroac.files import check_writable, write_whole
from neuroac.params import Range
from neuroac.plots import style, video
from neuroac.plots.movie import Movie
from neuroac.plots.style import SIZE, SQUARE

LONGEST_DEFAULT_MOVIE_S, MOST_FRAMES = 20, 2500
Trials = Sequence[int] | int | None


@dataclass(frozen=True)
class View:
    draw: Callable[..., Any]
    size: tuple[float, float]
    needs: tuple[str, ...] | None = ()  # populations; None if the result alone will do
    whole_course: bool = False  # whether it shows many trials unless told otherwise
    options: tuple[str, ...] = ()


WEIGHTS, ONE_CELL = ("weights",), ("population", "cell")
VIEWS = {
    "learning": View(plots.learning_curve, SIZE, None),
    "paths": View(plots.swim_paths, SQUARE),
    "occupancy": View(plots.occupancy, SQUARE, whole_course=True),
    "fields": View(plots.place_fields, SQUARE, options=("cell",)),
    "rate-map": View(plots.rate_map, SQUARE, whole_course=True, options=ONE_CELL),
    "activity": View(plots.activity, (11, 8), CELLS),
    "dopamine": View(plots.dopamine_by_trial, (9, 6), ("dopamine",), whole_course=True),
    "value": View(plots.value_map, SQUARE, WEIGHTS),
    "value-surface": View(plots.value_surface, SQUARE, WEIGHTS),
    "actions": View(plots.action_arrows, SQUARE, WEIGHTS),
    "weights": View(plots.weight_map, SQUARE, WEIGHTS, options=ONE_CELL),
    "weights-over-time": View(plots.weights_over_time, SIZE, WEIGHTS, True, ONE_CELL),
    "synapse": View(plots.one_synapse, (11, 7), CELLS, options=(*ONE_CELL, "source")),
    "coordinates": View(plots.coordinate_maps, (12, 5), WEIGHTS),
    "gradients": View(plots.coordinate_gradients, SQUARE, WEIGHTS),
    "goal": View(plots.remembered_goal, SQUARE, ("goal", "weights")),
    "circuit": View(plots.circuit_diagram, (11, 6), None),
}


@style.styled
def plot(
    result: xr.Dataset | Mapping[str, xr.Dataset],
    view: str = "overview",
    *,
    rat: int | None = None,
    trials: Trials = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Figure:
    """Draw one of the `VIEWS`, or the overview sheet, and save it if `out` is given.

    By default it shows the first rat, on its last trial or over its last 40. The learning view
    also takes several results, by name. Some views take `population`, `cell` or `source`.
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
    if not isinstance(result, xr.Dataset):
        if view != "learning":
            raise InputError("Only the learning view takes several results.")
        figure, whole = style.new_figure(), {k: require_result(x) for k, x in result.items()}
        plots.learning_curves(whole, figure.add_subplot())
    elif view == "overview":
        figure = _overview(require_result(result), rat, trials)
    else:
        figure = style.new_figure(VIEWS[view].size)
        ax = figure.add_subplot(projection="3d" if view == "value-surface" else None)
        _draw(view, ax, require_result(result), rat, trials, options)
    if path:
        write_whole(path, style.picture(figure, path.suffix[1:].lower()), overwrite)
    return figure


def _draw(
    name: str, ax: Any, result: xr.Dataset, rat: int | None, trials: Trials, options: dict[str, Any]
) -> None:
    view, options = VIEWS[name], dict(options)
    if view.needs is None:
        view.draw(selected(result, rat, trials), ax)
        return
    experiment, (rat, chosen) = Experiment.from_attrs(result.attrs), _chosen(result, rat, trials)
    last = int(chosen[-1])
    needs = [x for x in view.needs if experiment.has(x)]
    fetch: dict[str, Any] = {"populations": needs, "weight_interval_s": math.inf}
    if name == "rate-map":
        needs.append(options.get("population", "place"))
    if needs == ["place"] or name == "fields":
        options.setdefault("cell", cell_at_platform(experiment, rat, last))
    if name == "synapse":
        fetch["synapses_from"] = [options.pop("source", cell_at_platform(experiment, rat, last))]
    if name == "weights-over-time" and trials is not None and len(chosen) == 1:
        fetch["weight_interval_s"] = max(0.1, float(result.latency.sel(rat=rat, trial=last)) / 300)
    if trials is None and view.whole_course:
        try:
            recording = replay(result, rat, chosen[-EXAMPLE_TRIALS:], **fetch)
        except ReplayError:  # the example rat has all its cells on record for this trial
            recording = replay(result, rat, last, **fetch)
    else:
        recording = replay(result, rat, last if trials is None else chosen, **fetch)
    view.draw(recording, ax, **options)


def _chosen(result: xr.Dataset, rat: int | None, trials: Trials) -> tuple[int, tuple[int, ...]]:
    rats, there = result.rat.values.tolist(), result.trial.values.tolist()
    (rat,) = existing("rat", rats[0] if rat is None else rat, rats)
    return rat, existing("trial", there if trials is None else trials, there)


def _overview(result: xr.Dataset, rat: int | None, trials: Trials) -> Figure:
    figure = style.new_figure((19, 15))
    top, middle, bottom = np.ravel(np.array(figure.subfigures(3, 1, height_ratios=(1, 1, 1.4))))
    maps = ["value", "actions", "gradients" if result.attrs["model"] == "combined" else "weights"]
    curve, dopamine = top.subplots(1, 2, width_ratios=(1.35, 1))
    _draw("learning", curve, result, None, None, {})
    _draw("dopamine", dopamine, result, rat, None, {})
    for name, ax in zip(maps, middle.subplots(1, 3), strict=True):
        _draw(name, ax, result, rat, trials, {})
    _draw("activity", bottom.subplots(), result, rat, trials, {})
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
    """Write a GIF or MP4 of one trial. By default it plays in real time, or in at most 20 s."""
    path = Path(out).expanduser()
    video.require_format(path)
    check_writable(path, overwrite)
    rat, trials = _chosen(require_result(result), rat, trial)
    recording = replay(result, rat, trials[-1], populations=["place", "dopamine"])
    seconds = recording.trial_time.values[-1]
    if speed is None:
        speed = math.ceil(seconds / LONGEST_DEFAULT_MOVIE_S)
    step = Range(0.001, 1e6).check("speed", speed) / video.FRAMES_PER_SECOND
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
