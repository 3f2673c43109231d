"""Real rats, the rate model and the spiking model on the same axes."""

import sys

import common

from neuroac.plots import learning, style
from neuroac.published import FIGURES, curve


def draw(rats):
    figure = style.new_figure((15, 10))
    cases = [(model, task) for model in ("combined", "actor-critic") for task in ("rmw", "dmp")]
    for ax, (model, task) in zip(figure.subplots(2, 2).flat, cases, strict=True):
        real = curve(FIGURES["rats", task])
        learning.draw_curve(ax, real, real.errorbar, style.GREY, "Real rats", behind=True)
        for neurons, count, colour in [
            ("rate", rats, style.BLUE),
            ("spiking", max(1, rats // 10), style.ORANGE),
        ]:
            mean, error = learning.mean_and_error(
                common.cohort(task, model, count, neurons), "latency"
            )
            learning.draw_curve(ax, mean, error, colour, f"{neurons.capitalize()} ({count:,})")
            late = mean.where(mean.day >= 6, drop=True).groupby("trial_of_day").mean().values
            print(
                f"{neurons} {model}, {task}: trial 1 {mean[0]:.1f} s; days 6-7 "
                f"{mean[20:28].mean():.1f} s; days 6-9 by trial {late.round(1)} s"
            )
        title = f"{model.capitalize()} model, protocol {task}"
        learning.label_axes(ax, real.day, "Escape latency (s)", title)
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
