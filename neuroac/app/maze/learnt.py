"""A live rat's weights, and the maps that they make."""

from functools import lru_cache

import numpy as np

from neuroac.circuit.fields import field_centres
from neuroac.experiments.live import LiveRat
from neuroac.params import Params
from neuroac.plots.surfaces import Surfaces, by_axis

FINE, COARSE = 112, 15


@lru_cache(64)
def _surfaces(params: Params, points: int) -> Surfaces:
    return Surfaces(field_centres(params), params.field_width_m, params.pool_diameter_m / 2, points)


def surfaces(rat: LiveRat, points: int) -> Surfaces:
    return _surfaces(rat.experiment.params, points)


def weights(rat: LiveRat, population: str) -> np.ndarray:
    """Over (place cell, cell). Spiking neurons that stand for one thing are taken together."""
    if population == "critic":
        return rat.read("critic_w").mean(axis=1, keepdims=True)
    return rat.read("actor_w") if population == "actions" else by_axis(rat.read("coordinate_w"))


def maps(rat: LiveRat, weights: np.ndarray, points: int = FINE) -> np.ndarray:
    return surfaces(rat, points).received(weights, rat.place_alive())
