"""Learning curves."""

import json
from pathlib import PurePath

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from neuroac.plots.style import BLUE, GREY, SIZE, TEXT_SIZE
from neuroac.published import curve_for

MOST_DAY_LABELS = 15


def learning_curve(result: xr.Dataset, ax: Axes | None = None) -> Axes:
    """Mean path length and its standard error by trial, over the paper's curve if it has one."""
    ax = ax or plt.subplots(figsize=SIZE, layout="constrained")[1]
    paths = result.path_length.where(~result.probe)
    if "rat" not in paths.dims:
        paths = paths.expand_dims("rat")
    rats = paths.sizes["rat"]
    if (published := curve_for(result)) is not None:
        published = published.sel(trial=result.trial)
        draw_curve(ax, published, published.errorbar, GREY, published.source, behind=True)
    error = paths.std("rat", ddof=1, skipna=False) / np.sqrt(rats) if rats > 1 else None
    label = f"Mean ± standard error of {rats:,} rats" if rats > 1 else "One rat"
    draw_curve(ax, paths.mean("rat", skipna=False), error, BLUE, label)
    for n, x in enumerate(_positions(result.day)[result.probe.values]):
        ax.axvline(x, color=GREY, linestyle=":", label=None if n else "Probe trial")

    speed = json.loads(result.attrs["params"])["metres_per_second"]
    latency = ax.secondary_yaxis("right", functions=(lambda m: m / speed, lambda s: s * speed))
    latency.set_ylabel("Escape latency (s)", fontsize=TEXT_SIZE)
    latency.tick_params(labelsize=TEXT_SIZE)
    label_axes(ax, result.day, "Path length (m)", describe(result))
    return ax


def describe(result: xr.Dataset) -> str:
    model = ("spiking " if result.attrs["neurons"] == "spiking" else "") + result.attrs["model"]
    return f"{model.capitalize()} model, protocol {PurePath(result.attrs['protocol']).name}"


def draw_curve(
    ax: Axes,
    mean: xr.DataArray,
    error: xr.DataArray | None,
    colour: str,
    label: str,
    behind: bool = False,
) -> None:
    """One point for each trial, joined within days."""
    x = _positions(mean.day)
    y, bars = np.full((2, x.max() + 1), np.nan)
    y[x] = mean
    bars[x] = np.nan if error is None else error
    crowded = len(x) > 100
    ax.errorbar(
        np.arange(len(y)),
        y,
        None if error is None else bars,
        color=colour,
        label=label,
        marker="o",
        markersize=(8 if behind else 4.5) / (2 if crowded else 1),
        linewidth=(4 if behind else 1.6) / (2 if crowded else 1),
        elinewidth=0.5 if crowded else 1.2,
        alpha=0.6 if behind else 1,
        zorder=1 if behind else 3,
    )


def label_axes(ax: Axes, day: xr.DataArray, measure: str, title: str) -> None:
    x, days = _positions(day), np.unique(day)
    if len(days) > 1:
        days = days[:: -(-len(days) // MOST_DAY_LABELS)]
        ax.set_xticks([x[day.values == d].mean() for d in days], [str(d) for d in days])
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("Day (a point for each trial)" if len(days) > 1 else "Trial", fontsize=TEXT_SIZE)
    ax.set_ylabel(measure, fontsize=TEXT_SIZE)
    ax.set_title(title, fontsize=TEXT_SIZE + 2, parse_math=False)
    ax.set_ylim(0, 1.15 * ax.get_ylim()[1])  # room for the legend
    ax.tick_params(labelsize=TEXT_SIZE)
    ax.spines["top"].set_visible(False)
    ax.grid(axis="y", color="0.92")
    ax.set_axisbelow(True)
    ax.legend(loc="upper center", ncols=3, frameon=False, fontsize=TEXT_SIZE - 2)


def _positions(day: xr.DataArray) -> np.ndarray:
    """Where trials go on the x axis: in order, with a gap between days of several trials."""
    new_day = np.diff(day.values, prepend=day.values[0]) > 0
    gaps = 0 if new_day[1:].all() else np.cumsum(new_day)
    return np.arange(1, day.size + 1) + gaps
