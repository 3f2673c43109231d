"""Fig. 3 of Foster, Morris & Dayan (2000): critic, actor and path on trials 2, 7 and 22."""

import sys

import common

import neuroac
from neuroac import plots
from neuroac.plots import style


def draw(rats):
    result, figure = common.cohort("rmw", "actor-critic", 1), style.new_figure((16, 14))
    for row, trial in enumerate((2, 7, 22)):
        recording = neuroac.replay(result, 0, trial, populations=["weights"])
        surface = figure.add_subplot(3, 3, 3 * row + 1, projection="3d")
        plots.value_surface(recording, surface, before=True).set_title(
            f"Value before trial {trial}"
        )
        arrows = plots.action_arrows(recording, figure.add_subplot(3, 3, 3 * row + 2), before=True)
        arrows.set_title("Preferred direction")
        plots.swim_paths(recording, figure.add_subplot(3, 3, 3 * row + 3))
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
