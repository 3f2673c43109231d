"""A fit: the data beside the fitted curves, and how far the data hold each parameter."""

import json
from pathlib import PurePath

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neuroac.plots import style
from neuroac.plots.learning import draw_curve, label_axes
from neuroac.plots.style import BLUE, GREY, ORANGE, TEXT_SIZE


@style.styled
def fit_figure(fit: xr.Dataset) -> Figure:
    studies, names = json.loads(fit.attrs["studies"]), fit.parameter.values
    figure = style.new_figure((15, max(4.8 * len(studies), 1.1 * len(names)) + 0.8))
    grid = figure.add_gridspec(1, 2, width_ratios=(2.4, 1))
    for n, ax in enumerate(grid[0].subgridspec(len(studies), 1).subplots(squeeze=False).flat):
        data, protocol = studies[n]["data"], studies[n]["experiment"]["protocol"]
        title = f"{PurePath(data).name}, protocol {PurePath(protocol).name}"
        _curves(ax, fit.isel(point=fit.study.values == n), studies[n]["rats"], title)
    rows = grid[1].subgridspec(max(len(names), 3) + 1, 1)
    for n, name in enumerate(names):
        _parameter(ax := figure.add_subplot(rows[n]), fit.sel(parameter=name))
    key = figure.add_subplot(rows[len(names)])
    key.legend(*ax.get_legend_handles_labels(), loc="upper center", ncols=2)
    key.set_axis_off()
    errors = {"fitted": fit.error, "held out": fit.held_out_error, "at the start": fit.start_error}
    known = [f"{x.item():.1f} s {name}" for name, x in errors.items() if x.notnull()]
    figure.suptitle(f"Root-mean-square error on fresh rats: {', '.join(known)}")
    return figure


def _curves(ax: Axes, points: xr.Dataset, rats: int, title: str) -> None:
    daily = bool((points.trials > 1).any())
    points = points.assign_coords(trial=points.day if daily else points.trial)
    points = points.swap_dims(point="trial")
    data = f"Data, {rats:,} rats ± s.e." if rats > 1 else "Data"
    draw_curve(ax, points.observed, points.observed_error, GREY, data, behind=True)
    for name, colour, meaning in (
        ("unfitted", "0.25", "At the start"),
        ("held_out", ORANGE, "Predicted when held out"),
        ("fitted", BLUE, "Fitted"),
    ):
        if points[name].notnull().any():
            draw_curve(ax, points[name], None, colour, meaning)
            if name != "fitted":
                faint = {"linestyle": ":", "linewidth": 1, "marker": ""}
                ax.lines[-1].set(
                    **faint if name == "unfitted" else {"linestyle": "", "marker": "D"}
                )
    label_axes(ax, points.day, "Escape latency (s)", title)
    if daily:
        ax.set_xlabel("Day (the mean of its trials)")


def _parameter(ax: Axes, one: xr.Dataset) -> None:
    """From one bound to the other."""
    low, high = one.low.item(), one.high.item()
    if low > 0 and high > 10 * low:
        ax.set_xscale("logit" if high < 1 and low > 0.5 else "log")
    likely = [one.likely_low.item(), one.likely_high.item()]
    ax.plot(likely, [0, 0], color=BLUE, alpha=0.25, lw=12, solid_capstyle="butt", label="Likely")
    ax.plot(one.start, 0, "|", color="0.25", markersize=20, label="Start", clip_on=False)
    if (folds := one.fold_value.values).size:
        ax.plot(folds, 0 * folds + 0.6, "D", color=ORANGE, ms=4, label="Folds", clip_on=False)
    ax.plot(one.value, 0, "o", color=BLUE, label="Fitted", clip_on=False)
    ax.set(xlim=(low, high), ylim=(-1, 1), yticks=[])
    ax.set_xticks([low, high], [f"{low:.5g}", f"{high:.5g}"])
    ax.set_xticks([], minor=True)
    ax.set_title(f"{one.parameter.item()} = {one.value.item():g}", fontsize=TEXT_SIZE)
    ax.spines[["left", "top", "right"]].set_visible(False)
