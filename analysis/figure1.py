"""Fig. 1 of Foster, Morris & Dayan (2000): real rats, redrawn from points measured off it."""

import sys

import common

from neuroac.plots import learning, style
from neuroac.published import curve


def draw(rats):
    figure = style.new_figure((15, 5.2))
    panels = [("1a", "Reference memory, 12 rats"), ("1b", "Delayed matching to place, 62 rats")]
    for ax, (name, title) in zip(figure.subplots(1, 2), panels, strict=True):
        latency = curve(name)
        learning.draw_curve(ax, latency, latency.errorbar, "black", latency.source)
        learning.label_axes(ax, latency.day, "Escape latency (s)", title)
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
