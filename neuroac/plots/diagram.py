"""A diagram of the circuit that a result came from."""

from typing import Any

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from neuroac.plots import reading
from neuroac.plots.style import BLUE, ORANGE, TEXT_SIZE, axes, styled

WIDTH, HEIGHT = 2.1, 0.8
KINDS: dict[str, dict[str, Any]] = {
    "Fixed": {"color": "0.25", "linewidth": 1.6},
    "Learns": {"color": BLUE, "linewidth": 3},
    "Dopamine gates learning": {"color": ORANGE, "linewidth": 2, "linestyle": "--"},
}
Point = tuple[float, float]


@styled
def circuit_diagram(result: xr.Dataset, ax: Axes | None = None) -> Axes:
    ax, combined = axes(ax, (11, 6)), result.attrs["model"] == "combined"
    spiking = reading.is_spiking(result)

    def count(name: str, each: str = "") -> str:
        return f"\n({reading.constant(result, name):,}{each})" if spiking else ""

    def box(x: float, y: float, text: str, colour: str = "#E4EEF6") -> None:
        corner = (x - WIDTH / 2, y - HEIGHT / 2)
        ax.add_patch(FancyBboxPatch(corner, WIDTH, HEIGHT, "round,pad=0.04", fc=colour, ec="0.3"))
        ax.text(x, y, text, ha="center", va="center", fontsize=TEXT_SIZE)

    def arrow(kind: str, *points: Point, text: str = "", at: Point = (0, 0)) -> None:
        ax.plot(*zip(*points[:-1], strict=True), **KINDS[kind])
        look: Any = {"arrowstyle": "-|>", "mutation_scale": 18, "shrinkA": 0, "shrinkB": 3}
        ax.add_patch(FancyArrowPatch(points[-2], points[-1], **look, **KINDS[kind]))
        ax.text(*at, text, ha="center", va="bottom", fontsize=TEXT_SIZE - 1, color="0.25")

    gate = "Dopamine gates learning"
    box(0, 2, "Pool", "0.92")
    box(3.3, 2, f"Place cells\n({reading.constant(result, 'place_cells'):,})")
    box(7, 4, "Critic" + count("critic_cells"))
    box(10.4, 4, "Dopamine" + count("dopamine_cells"), "#FBE3D0")
    box(13.4, 2, f"Actions\n({reading.constant(result, 'action_cells')}{' + 1' * combined})")
    arrow("Fixed", (1.05, 2), (2.25, 2), text="place", at=(1.62, 2.08))
    arrow("Learns", (3.3, 2.44), (3.3, 4), (5.95, 4))
    arrow("Learns", (4.38, 2), (12.35, 2))
    arrow("Fixed", (8.05, 4), (9.35, 4), text="value", at=(8.66, 4.08))
    arrow("Fixed", (0, 2.44), (0, 5), (10.4, 5), (10.4, 4.4), text="reward", at=(5, 5.05))
    arrow(gate, (10.4, 3.56), (10.4, 2.03))
    arrow(gate, (10.4, 3), (4.8, 3), (4.8, 3.97))
    low = -1.1 if combined else 0.7
    route = (14.48, 2), (15, 2), (15, low), (-0.5, low), (-0.5, 1.6)
    arrow("Fixed", *route, text="steering", at=(2, low + 0.05))
    if combined:
        box(7, 0, "X and Y" + count("coordinate_cells", " each"))
        box(10.4, 0, "Goal: X', Y'" + count("goal_cells", " each"))
        box(13.4, 0, "Navigator")
        arrow("Learns", (3.3, 1.56), (3.3, 0.2), (5.95, 0.2))
        arrow("Fixed", (0.4, 1.56), (0.4, -0.2), (5.95, -0.2), text="self-motion", at=(1.8, -0.15))
        arrow("Fixed", (8.05, 0), (9.35, 0))
        arrow("Fixed", (11.45, 0), (12.35, 0))
        arrow("Fixed", (7, -0.44), (7, -0.75), (13.4, -0.75), (13.4, -0.4))
        arrow(gate, (10.4, 2), (10.4, 1.4), (12.87, 1.4))
        if spiking:
            arrow("Learns", (10.9, 0.44), (10.9, 0.9), (12.9, 0.9), (12.9, 1.6))
            arrow("Fixed", (13.9, 1.56), (13.9, 0.4))
            arrow("Fixed", (14.48, 0), (15, 0))
        else:
            arrow("Learns", (12.9, 0.44), (12.9, 1.6))
            arrow("Fixed", (13.9, 0.44), (13.9, 1.6))
    handles = [Line2D([], [], label=kind, **look) for kind, look in KINDS.items()]
    ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0.02), ncols=3)
    ax.set(xlim=(-1.2, 15.2), ylim=(low - 0.3, 5.5))
    ax.set_title(f"The {'spiking ' * spiking}{result.attrs['model']} model")
    ax.set_axis_off()
    return ax
