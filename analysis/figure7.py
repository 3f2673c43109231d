"""Fig. 7 of Foster, Morris & Dayan (2000): the gradients of X and Y on trials 4 and 36."""

import sys

import common

import neuroac
from neuroac import plots
from neuroac.plots import style


def draw(rats):
    result, figure = common.cohort("dmp", "combined", 1), style.new_figure((14, 6.5))
    for ax, trial in zip(figure.subplots(1, 2), (4, 36), strict=True):
        plots.coordinate_gradients(neuroac.replay(result, 0, trial, populations=["weights"]), ax)
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
