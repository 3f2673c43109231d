"""Cells over time."""

from collections.abc import Callable
from functools import partial

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from neuroac.plots import reading
from neuroac.plots.style import (
    BLUE,
    ORANGE,
    SIGNED,
    about_zero,
    axes,
    colour_bar,
    label,
    name_panel,
    stack,
    styled,
)
from neuroac.plots.timeline import Timeline

Panel = tuple[float, Callable[[Axes], None]]  # its height, and what draws it
BEFORE_S, AFTER_S = 3.0, 1.0


@styled
def activity(recording: xr.Dataset, ax: Axes | None = None) -> Axes:
    """Every recorded population on one time axis, with dopamine beneath.

    Place cells are in the order in which the rat came nearest to them.
    """
    ax, time = axes(ax, (11, 8)), Timeline(recording)
    rows = _spike_panels(time) if reading.is_spiking(recording) else _rate_panels(time)
    rows.append((1.3, time.dopamine))
    title = f"Activity of {reading.which(recording, True)}"
    panels = stack(ax, [height for height, _ in rows], title, time.label)
    for panel, (_, draw) in zip(panels, rows, strict=True):
        draw(panel)
    time.mark_trials(panels)
    return ax


def _visit_order(recording: xr.Dataset) -> np.ndarray:
    every = 1 + recording.sizes["time"] * recording.sizes["place_cell"] // 2_000_000
    path = (recording.x.values + 1j * recording.y.values)[::every]
    gaps = abs(path[:, None] - (recording.field_x.values + 1j * recording.field_y.values))
    return np.argsort(gaps.argmin(axis=0), kind="stable")


def _spike_panels(time: Timeline) -> list[Panel]:
    recording = time.recording

    def raster(population: str, panel: Axes) -> None:
        times, cells = reading.spikes(recording, population)
        if population == "place":
            cells = np.argsort(_visit_order(recording))[cells]
        time.raster(panel, times, cells, reading.cell_count(recording, population))
        name_panel(panel, reading.NAMES[population])

    recorded = [name for name in reading.NAMES if f"{name}_spike_time" in recording]
    heights = {"place": 2.6, "goal": 1.4, "coordinates": 1.2, "dopamine": 1.2}
    return [(heights.get(name, 0.9), partial(raster, name)) for name in recorded]


def _rate_panels(time: Timeline) -> list[Panel]:
    recording = time.recording

    def place(panel: Axes) -> None:
        rates = recording.place_rate.values.T[_visit_order(recording)]
        colour_bar(panel, time.image(panel, rates, len(rates), vmin=0, vmax=1), "Activity", 0.015)
        name_panel(panel, "Place cells")

    def critic(panel: Axes) -> None:
        time.line(panel, recording.value)
        name_panel(panel, "Critic\n(value)")

    def actions(panel: Axes) -> None:
        sample, cell = recording.action_chosen.values.nonzero()
        time.raster(panel, recording.time.values[sample], cell, recording.sizes["action"])
        name_panel(panel, "Chosen\naction")

    def axes_of(name: str, marks: str, panel: Axes) -> None:
        values = (
            recording[name].where(recording.has_goal > 0) if name == "goal" else recording[name]
        )
        for axis, colour in zip("xy", (BLUE, ORANGE), strict=True):
            time.line(panel, values.sel(axis=axis), color=colour, label=axis.upper() + marks)
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1, labelspacing=0.1)
        name_panel(panel, f"{name.capitalize()}\n(m)")

    panels: dict[str, Panel] = {
        "place_rate": (2.6, place),
        "value": (1, critic),
        "action_chosen": (1.1, actions),
        "coordinate": (1, partial(axes_of, "coordinate", "")),
        "goal": (1, partial(axes_of, "goal", "'")),
    }
    return [panel for name, panel in panels.items() if name in recording]


@styled
def dopamine_by_trial(recording: xr.Dataset, ax: Axes | None = None) -> Axes:
    """Dopamine around the moment of reaching the platform, a row for each recorded trial.

    Grey is time outside the trial, and trials on which the platform was not reached. A single
    trial is drawn from start to end instead.
    """
    ax, trials, spiking = axes(ax, (9, 6)), recording.trial.values, reading.is_spiking(recording)
    if len(trials) == 1:
        return _dopamine_in_trial(recording, ax)
    width = 0.1 if spiking else reading.requested(recording, "interval_s")
    offsets = width * np.arange(
        -round(BEFORE_S / width), (round(AFTER_S / width) if spiking else 2)
    )
    edges = np.append(offsets, offsets[-1] + width) - (0 if spiking else width / 2)
    if spiking:
        times, amounts = reading.spikes(recording, "dopamine")[0], None
    else:
        times, amounts = recording.time.values, reading.need(recording, "delta", "dopamine").values
    rows = np.full((np.ptp(trials) + 1, len(offsets)), np.nan)
    for k in recording.found.values.nonzero()[0]:
        released, until = recording.released.values[k], recording.until.values[k]
        at = released + recording.latency.values[k] + edges
        during = (at[1:] > released) & (at[:-1] + width * (0.99 if spiking else 0.6) < until)
        near = slice(*np.searchsorted(times, at[[0, -1]]))
        sums = np.histogram(times[near], at, weights=None if amounts is None else amounts[near])[0]
        rows[trials[k] - trials[0], during] = sums[during]
    colours, meaning, ticks = about_zero(rows), "Dopamine (TD error)", None
    if spiking:
        rows /= width * reading.cell_count(recording, "dopamine")
        tonic = reading.constant(recording, "dopamine_tonic_hz")
        top = max(np.nan_to_num(rows).max(), 2 * tonic)
        ticks = [0, tonic / 2, tonic, *np.arange(2 * tonic, top, 2 * tonic)]
        colours, meaning = {"norm": TwoSlopeNorm(tonic, 0, top)}, "Dopamine neurons' rate (Hz)"
    colours["cmap"] = colormaps[SIGNED].with_extremes(bad="0.82")
    extent = (edges[0], edges[-1], trials[-1] + 0.5, trials[0] - 0.5)
    image = ax.imshow(rows, extent=extent, aspect="auto", interpolation="nearest", **colours)
    colour_bar(ax, image, meaning, 0.03, ticks=ticks)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    title = f"Dopamine of {reading.who(recording)} (grey: no data or no reward)"
    label(ax, "Time from reaching the platform (s)", "Trial", title)
    return ax


def _dopamine_in_trial(recording: xr.Dataset, ax: Axes) -> Axes:
    time, spiking = Timeline(recording), reading.is_spiking(recording)
    panels = stack(ax, [1] * (1 + spiking), f"Dopamine of {reading.which(recording)}", time.label)
    if spiking:
        count = reading.cell_count(recording, "dopamine")
        time.raster(panels[0], *reading.spikes(recording, "dopamine"), count)
        name_panel(panels[0], reading.NAMES["dopamine"])
    time.dopamine(panels[-1])
    time.mark_trials(panels)
    return ax
