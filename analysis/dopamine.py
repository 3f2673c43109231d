"""Spiking dopamine neurons at an unexpected platform, an expected one and a missing one."""

import sys
from pathlib import Path

import common
import numpy as np

import neuroac
from neuroac.plots import style

PROTOCOL = Path(__file__).parent / "protocols" / "omission.toml"
EDGES = np.linspace(-2, 1.6, 73)


def moments(recording):
    """When the rat first found the platform, last found it, and first swam over its empty site."""
    arrivals = (recording.released + recording.latency).values[recording.found.values]
    site = recording.isel(trial=-1)
    there = np.hypot(site.x - site.platform_x, site.y - site.platform_y) < 0.05
    passes = site.time.values[there & site.swimming & (site.in_trial == site.trial)]
    return arrivals[:1], arrivals[-1:], passes[:1]


def draw(rats):
    count = max(2, rats // 10)
    record = neuroac.Record(rats=range(count), populations=["dopamine"])
    result = neuroac.run(
        PROTOCOL, model="actor-critic", neurons="spiking", rats=count, record=record, example=False
    )
    figure = style.new_figure((15, 7.5))
    rasters, histograms = figure.subplots(2, 3, sharex=True, sharey="row")
    titles = ["First platform", "After 24 trials", "Platform missing"]
    windows = [(0, 0.2), (0, 0.2), (0.4, 1.2)]
    for k, (raster, histogram) in enumerate(zip(rasters, histograms, strict=True)):
        rates = []
        for recording in neuroac.recordings(result):
            for moment in moments(recording)[k]:
                times = recording.dopamine_spike_time.values - moment
                if not rates:
                    raster.plot(times, recording.dopamine_spike_cell, "k|", markersize=5)
                cells = neuroac.SpikingParams().dopamine_cells
                rates.append(np.histogram(times, EDGES)[0] / np.diff(EDGES) / cells)
        mean = np.mean(rates, axis=0)
        histogram.stairs(mean, EDGES, fill=True, color=style.ORANGE)
        histogram.axhline(neuroac.SpikingParams().dopamine_tonic_hz, color="black", linewidth=1)
        raster.set_xlim(EDGES[0], EDGES[-1])
        style.label(raster, "", "Neuron, in one rat" * (k == 0), titles[k])
        style.label(histogram, "Time from the platform's site (s)", "Mean rate (Hz)" * (k == 0))
        start, stop = np.searchsorted(EDGES, np.array(windows[k]) - 1e-9)
        print(
            f"{titles[k]}: {mean[start:stop].mean():.1f} Hz over {windows[k]} s, {len(rates)} rats"
        )
    return figure


if __name__ == "__main__":
    common.main(sys.modules[__name__])
