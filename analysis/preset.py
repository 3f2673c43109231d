"""Real rats, the paper's model and the preset "rats", and what each mechanism contributes."""

import sys

import common
import numpy as np

import neuroac
from neuroac.plots import learning, style
from neuroac.published import FIGURES, curve

REAL = {task: curve(FIGURES["rats", task]) for task in ("rmw", "dmp")}
MECHANISMS = {
    "Pull to the wall": ["wall_pull"],
    "Later avoidance of it": ["wall_avoidance"],
    "Pull to the goal": ["goal_pull"],
    "Goal lost overnight": ["overnight_goal_loss"],
    "Weights lost overnight": ["overnight_weight_loss"],
    "Coordinates lost overnight": ["overnight_coordinate_loss"],
}


def with_preset(rats, without=()):
    options = {"preset": "rats", "params": dict.fromkeys(without, 0), "example": False}
    return {task: neuroac.run(task, rats=rats, seed=1, **options) for task in REAL}


def error(name, results):
    """Print the root-mean-square error of the trial means, and return it for both tasks pooled."""
    squares = [((results[x].latency.mean("rat") - REAL[x]) ** 2).mean().item() for x in REAL]
    rmw, dmp, pooled = np.sqrt([*squares, np.mean(squares)])
    print(f"{name}: RMW {rmw:.1f} s, DMP {dmp:.1f} s, pooled {pooled:.1f} s")
    return pooled


def draw(rats):
    models = {
        "Paper's model": {task: common.cohort(task, "combined", rats) for task in REAL},
        'Preset "rats"': with_preset(rats),
    }
    errors = {name: error(name, results) for name, results in models.items()}
    for name, constants in MECHANISMS.items():
        label = f"without: {name.lower()}"
        errors[label] = error(label, with_preset(max(2, rats // 4), constants))

    figure = style.new_figure((15, 9))
    panels = figure.subplot_mosaic([list(REAL), ["errors"] * 2], height_ratios=[5, 3])
    colours = [style.ORANGE, style.BLUE]
    for task, real in REAL.items():
        ax = panels[task]
        learning.draw_curve(ax, real, real.errorbar, style.GREY, "Real rats", behind=True)
        for (name, results), colour in zip(models.items(), colours, strict=True):
            mean, spread = learning.mean_and_error(results[task], "latency")
            learning.draw_curve(ax, mean, spread, colour, name)
        learning.label_axes(ax, real.day, "Escape latency (s)", f"Protocol {task}, {rats:,} rats")
    ax = panels["errors"]
    bars = ax.barh(list(errors), errors.values(), color=colours + [style.GREY] * len(MECHANISMS))
    ax.bar_label(bars, fmt="%.1f", padding=3)
    ax.invert_yaxis()
    style.label(ax, "Root-mean-square error over both tasks (s)", "", "Distance from the real rats")
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
