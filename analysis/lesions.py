"""Dopamine lesions, with one release point and with four.

Rats with SNpc lesions are impaired only with a constant start (Da Cunha et al. 2006).
"""

import sys
from pathlib import Path

import common

import neuroac
from neuroac.plots import style

FRACTIONS = [0, 0.5, 0.75, 0.9, 1]
STARTS = {"constant": style.BLUE, "variable": style.ORANGE}


def draw(rats):
    figure = style.new_figure((13, 5.2))
    panels = figure.subplots(1, 2, sharey=True)
    for ax, model in zip(panels, ("actor-critic", "combined"), strict=True):
        for start, colour in STARTS.items():
            protocol = Path(__file__).parent / "protocols" / f"{start}_start.toml"
            options = {"model": model, "rats": max(2, rats // 2), "example": False}
            latencies = [
                neuroac.run(protocol, lesions={"dopamine": lost}, **options)
                .latency.sel(trial=range(17, 21))
                .mean("trial")
                for lost in FRACTIONS
            ]
            means = [x.mean().item() for x in latencies]
            errors = [x.std(ddof=1).item() / x.size**0.5 for x in latencies]
            ax.errorbar(FRACTIONS, means, errors, color=colour, marker="o", label=f"{start} start")
            print(f"{model}, {start} start:", ", ".join(f"{x:.0f}" for x in means), "s")
        style.label(
            ax, "Share of dopamine lost", "Latency on day 5 (s)", f"{model} model".capitalize()
        )
        ax.set_ylim(0, 90)
        ax.legend(loc="upper left")
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
