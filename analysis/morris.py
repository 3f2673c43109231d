"""Morris's experiment: the Place group learns, the Random group does not, and reversal hurts."""

import sys

import common

from neuroac import plots
from neuroac.plots import style


def draw(rats):
    figure = style.new_figure((15, 5.2))
    for ax, model in zip(figure.subplots(1, 2), ("actor-critic", "combined"), strict=True):
        groups = {
            "Place (moved on day 6)": common.cohort("place", model, rats),
            "Random": common.cohort("random", model, rats),
        }
        plots.learning_curves(groups, ax).set_title(f"{model.capitalize()} model")
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
