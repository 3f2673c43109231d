"""Fig. 6 of Foster, Morris & Dayan (2000): coordinates develop, and come to guide the rat."""

import math
import sys

import common
import numpy as np

import neuroac
from neuroac import plots
from neuroac.plots import maps, pool, style

# Measured off the paper's panels d and e, which show a single run.
PUBLISHED_ERROR = {2: 0.30, 6: 0.16, 10: 0.08, 18: 0.05, 36: 0.03}
PUBLISHED_USE = {2.5: 0.08, 6.5: 0.81} | {4 * day - 1.5: 1.0 for day in range(3, 10)}


def development(result, rat):
    """By trial: the mean of X, its error, and how often the coordinate action was chosen."""
    recording = neuroac.replay(
        result, rat, populations=["weights", "actions"], weight_interval_s=math.inf
    )
    x, _, wet = pool.grid(recording, 30)
    learnt = [maps.coordinate_grids(recording.sel(trial=[k]), points=30)[0] for k in result.trial]
    errors = np.array([(values - x)[wet] for values in learnt])
    use = recording.action_chosen.isel(action=-1).where(recording.swimming).groupby("in_trial")
    return errors.mean(axis=1), errors.var(axis=1), use.mean().values


def draw(rats):
    result, figure = common.cohort("dmp", "combined", min(rats, 30)), style.new_figure((17, 15))
    for row, (day, trial) in enumerate([(2, 6), (6, 22)]):
        recording = neuroac.replay(result, 0, trial, populations=["weights", "goal"])
        for column, values in enumerate(maps.coordinate_grids(recording, True, 50)):
            ax, name = figure.add_subplot(3, 3, 3 * row + column + 1, projection="3d"), "XY"[column]
            maps.surface(recording, ax, values, f"{name} on day {day}", f"{name} (m)", (-1, 1))
        plots.remembered_goal(recording, figure.add_subplot(3, 3, 3 * row + 3))

    curves = np.array([development(result, rat) for rat in result.rat.values])
    panels = [
        ("Centre of X", "Mean over the pool (m)", {}),
        ("Error of X", "Variance about x (m²)", PUBLISHED_ERROR),
        ("Use of the coordinate action", "Share of choices", PUBLISHED_USE),
    ]
    for column, (title, measure, published) in enumerate(panels):
        ax = figure.add_subplot(3, 3, 7 + column)
        ax.plot(result.trial, curves[0, column], color=style.ORANGE, label="Rat 0")
        mean = curves[:, column].mean(axis=0)
        ax.plot(result.trial, mean, color=style.BLUE, linewidth=3, label=f"{len(curves)} rats")
        if published:
            ax.plot(
                *zip(*published.items(), strict=True), "o", color="0.4", label="The paper's run"
            )
        style.label(ax, "Trial", measure, title)
        ax.legend()
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
