"""The pool as a backdrop, and maps over it."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from matplotlib.patheffects import withStroke

from neuroac.plots import reading
from neuroac.plots.style import colour_bar, label
from neuroac.plots.surfaces import Surfaces, pixels

OUTLINED = [withStroke(linewidth=4, foreground="white")]


def radius(recording: xr.Dataset) -> float:
    return reading.constant(recording, "pool_diameter_m") / 2


def draw_pool(ax: Axes, recording: xr.Dataset, title: str, all_platforms: bool = False) -> Circle:
    """The wall and the platform, which is dotted where a probe trial has none. Return the wall."""
    reach = radius(recording)
    wall = Circle((0, 0), reach, fill=False, linewidth=1.8, zorder=4)
    ax.add_patch(wall)
    trials = recording if all_platforms else recording.isel(trial=[-1])
    size = reading.constant(recording, "platform_diameter_m") / 2
    places = zip(*(trials[x].values for x in ("platform_x", "platform_y", "probe")), strict=True)
    for x, y, probe in {place for place in places if not np.isnan(place[0])}:
        look: Any = {"linestyle": ":" if probe else "-", "path_effects": OUTLINED, "zorder": 5}
        ax.add_patch(Circle((x, y), size, fill=False, linewidth=1.8, **look))
    ax.set(xlim=(-1.04 * reach, 1.04 * reach), ylim=(-1.04 * reach, 1.04 * reach), aspect="equal")
    ax.set_xticks([-reach, 0, reach])
    ax.set_yticks([-reach, 0, reach])
    ax.spines[:].set_visible(False)
    label(ax, "East (m)", "North (m)", title)
    return wall


def draw_path(ax: Axes, x: np.ndarray, y: np.ndarray, **look: Any) -> None:
    """A dot marks the release."""
    look = {"color": "black", "linewidth": 1.4 if len(x) < 3000 else 1, "zorder": 6} | look
    ax.plot(x, y, marker="o", markevery=[0], markersize=7, **look)


def draw_map(
    ax: Axes, recording: xr.Dataset, values: np.ndarray, title: str, meaning: str, **colours: Any
) -> None:
    """`values` is a square over the pool, with north in its last row."""
    reach = radius(recording)
    image = ax.imshow(values, extent=(-reach, reach, -reach, reach), origin="lower", **colours)
    image.set_clip_path(draw_pool(ax, recording, title))
    colour_bar(ax, image, meaning)


def grid(recording: xr.Dataset, points: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return pixels(radius(recording), points)


def output(recording: xr.Dataset, weights: np.ndarray, points: int) -> np.ndarray:
    """What cells with these weights, over (place cell, cell), would receive on the `grid`."""
    centres = np.column_stack([recording.field_x, recording.field_y])
    width = reading.constant(recording, "field_width_m")
    surfaces = Surfaces(centres, width, radius(recording), points)
    return surfaces.received(weights, recording.place_alive.values[-1])
