"""Fig. 2 of Foster, Morris & Dayan (2000): the actor-critic, and one place field."""

import sys

import common

import neuroac
from neuroac import plots
from neuroac.plots import style


def draw(rats):
    recording = neuroac.Rat("rmw", model="actor-critic").record(populations=[])
    figure = style.new_figure((17, 5.2))
    left, right = figure.subplots(1, 2, width_ratios=(2.1, 1))
    plots.circuit_diagram(recording, left)
    plots.place_fields(recording, right, cell=60)
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
