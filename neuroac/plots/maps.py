"""What the rat has learnt, as maps over the pool worked out from its weights.

They show the end of the recording's last trial, or with `before=True` its start.
"""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from neuroac.errors import InputError
from neuroac.plots import pool, reading
from neuroac.plots.style import (
    BLUE,
    GREEN,
    MAGNITUDE,
    ORANGE,
    SQUARE,
    TEXT_SIZE,
    about_zero,
    axes,
    colour_bar,
    styled,
)
from neuroac.plots.surfaces import by_axis, mean_direction

FINE, ARROWS = 80, 17


def value_grid(recording: xr.Dataset, before: bool = False, points: int = FINE) -> np.ndarray:
    weights = reading.weights(recording, "critic_w", before).mean("critic_cell")
    return pool.output(recording, weights.values[:, None], points)[0]


def coordinate_grids(recording: xr.Dataset, before: bool = False, points: int = FINE) -> np.ndarray:
    """X and Y in metres."""
    weights = reading.weights(recording, "coordinate_w", before).values
    return pool.output(recording, by_axis(weights), points)


@styled
def value_map(recording: xr.Dataset, ax: Axes | None = None, before: bool = False) -> Axes:
    """The critic's value, with the trial's path."""
    ax, value = axes(ax, SQUARE), value_grid(recording, before)
    title = f"Value {_when(recording, before)}"
    low, high = _value_range(recording, value)
    pool.draw_map(ax, recording, value, title, "Value", cmap=MAGNITUDE, vmin=low, vmax=high)
    path = reading.swim(recording, recording.trial.values[-1])
    pool.draw_path(ax, *path, color="white", linewidth=1.1, alpha=0.85)
    return ax


@styled
def value_surface(recording: xr.Dataset, ax: Axes | None = None, before: bool = False) -> Axes:
    """The critic's value as a landscape. `ax` must have projection="3d"."""
    value = value_grid(recording, before, 50)
    limits = _value_range(recording, value)
    return surface(recording, ax, value, f"Value {_when(recording, before)}", "Value", limits)


def surface(
    recording: xr.Dataset, ax: Any, values: np.ndarray, title: str, height: str, limits: Any
) -> Axes:
    ax = axes(ax, SQUARE, projection="3d")
    if ax.name != "3d":
        raise InputError('A surface needs axes made with projection="3d".')
    x, y, wet = pool.grid(recording, len(values))
    reach, (low, high) = pool.radius(recording), limits
    inside = np.minimum(1, reach / np.hypot(x, y))  # pulls the rim's pixels onto the wall
    rim = np.hypot(x, y) < reach * (1 + 3 / len(values))
    heights = np.where(wet | rim, values, np.nan)
    ax.plot_surface(x * inside, y * inside, heights, cmap=MAGNITUDE, vmin=low, vmax=high)
    ticks = [-reach, 0, reach]
    ax.set(xticks=ticks, yticks=ticks, zlim=limits, title=title)
    ax.set(xlabel="East (m)", ylabel="North (m)", zlabel=height)
    ax.zaxis.get_major_locator().set_params(nbins=4)
    ax.tick_params(labelsize=TEXT_SIZE - 2)
    ax.set_box_aspect((1, 1, 0.65), zoom=0.9)
    return ax


@styled
def action_arrows(recording: xr.Dataset, ax: Axes | None = None, before: bool = False) -> Axes:
    """The mean direction that the actor's own cells would choose; longer is surer."""
    ax = axes(ax, SQUARE)
    drive = pool.output(recording, reading.weights(recording, "actor_w", before).values, ARROWS)
    mean = mean_direction(drive, reading.constant(recording, "choice_gain"))
    pool.draw_pool(ax, recording, f"Preferred direction {_when(recording, before)}")
    arrows = _arrows(
        ax,
        recording,
        mean / np.sqrt(abs(mean) + 1e-12),
        abs(mean),
        cmap="viridis_r",
        clim=(0, 1),
        minshaft=1.5,
    )
    colour_bar(ax, arrows, "Agreement among choices")
    return ax


@styled
def coordinate_maps(recording: xr.Dataset, ax: Axes | None = None, before: bool = False) -> Axes:
    """X and Y side by side. Straight, even contours are good coordinates."""
    ax, maps = axes(ax, (12, 5)), coordinate_grids(recording, before)
    x, y, wet = pool.grid(recording, FINE)
    ax.set_axis_off()
    for left, name, values in zip((0, 0.6), "XY", maps, strict=True):
        panel, title = ax.inset_axes((left, 0, 0.4, 1)), f"{name} {_when(recording, before)}"
        pool.draw_map(panel, recording, values, title, f"{name} (m)", **about_zero(maps[:, wet]))
        if np.ptp(values):
            panel.contour(x, y, np.where(wet, values, np.nan), 10, colors="0.25", linewidths=0.7)
    return ax


@styled
def coordinate_gradients(
    recording: xr.Dataset, ax: Axes | None = None, before: bool = False
) -> Axes:
    """The directions in which X and Y rise. They should be east and north. Flat is short."""
    ax, step = axes(ax, SQUARE), 5
    maps = coordinate_grids(recording, before, step * ARROWS)
    pool.draw_pool(ax, recording, f"Gradients {_when(recording, before)}")
    for name, values, colour in zip("XY", maps, (BLUE, ORANGE), strict=True):
        north, east = np.gradient(values, 2 * pool.radius(recording) / len(values))
        slope = (east + 1j * north)[step // 2 :: step, step // 2 :: step]
        _arrows(
            ax,
            recording,
            0.7 * slope / np.maximum(1, abs(slope)),
            color=colour,
            label=name,
            pivot="tail",
        )
    ax.legend(loc="upper left", bbox_to_anchor=(0.88, 1.02), handlelength=1)
    return ax


@styled
def remembered_goal(recording: xr.Dataset, ax: Axes | None = None) -> Axes:
    """Where the goal held at release leads from each place, with the swim that followed."""
    ax, trial = axes(ax, SQUARE), reading.last_trial(recording)
    goal = reading.need(trial, "goal", "goal").values[0]
    if not trial.has_goal.values[0]:
        pool.draw_pool(ax, recording, f"No goal is remembered by {reading.which(recording)}")
    else:
        pool.draw_pool(ax, recording, f"Goal remembered by {reading.which(recording)}")
        east, north = goal[:, None, None] - coordinate_grids(recording, True, ARROWS)
        _arrows(ax, recording, 0.8 * np.exp(1j * np.arctan2(north, east)), color="0.55")
        x, y, wet = pool.grid(recording, 2 * FINE)
        gap = np.hypot(*(goal[:, None, None] - coordinate_grids(recording, True, 2 * FINE)))
        best = gap[wet].argmin()
        look: Any = {"color": GREEN, "markeredgecolor": "black", "markersize": 16, "zorder": 7}
        ax.plot(x[wet][best], y[wet][best], "*", label="Where X, Y match X', Y'", **look)
    pool.draw_path(ax, *reading.swim(recording, trial.trial.item()), color=BLUE, label="Swim")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2)
    return ax


def _arrows(ax: Axes, recording: xr.Dataset, vectors: np.ndarray, *shade: Any, **look: Any) -> Any:
    """A vector of length 1 is one square of the grid long."""
    x, y, wet = pool.grid(recording, ARROWS)
    scale = ARROWS / (2 * pool.radius(recording))
    look = {"pivot": "middle", "width": 0.006, "headwidth": 3.5, "headlength": 4, **look}
    parts = [part[wet] for part in (x, y, vectors.real, vectors.imag, *shade)]
    return ax.quiver(*parts, angles="xy", scale_units="xy", scale=scale, headaxislength=3.6, **look)


def _value_range(recording: xr.Dataset, value: np.ndarray) -> tuple[float, float]:
    wet = value[pool.grid(recording, len(value))[2]]
    return min(0, wet.min()), max(reading.constant(recording, "reward"), wet.max(), 1e-9)


def _when(recording: xr.Dataset, before: bool) -> str:
    moment = "before" if before else "after"
    return f"{moment} trial {recording.trial.values[-1]}, {reading.who(recording)}"
