"""What cells would receive across the pool, worked out from their weights. Arrays only."""

import numpy as np


def pixels(radius: float, points: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centres of a square of pixels over the pool, and which of them are in the water."""
    line = radius * ((2 * np.arange(points) + 1) / points - 1)
    x, y = np.meshgrid(line, line)
    return x, y, np.hypot(x, y) <= radius


class Surfaces:
    def __init__(self, centres: np.ndarray, width: float, radius: float, points: int) -> None:
        self.x, self.y, self.wet = pixels(radius, points)
        # A Gaussian field is the product of one along x and one along y.
        self._across, self._up = (
            np.exp(-((self.x[0, :, None] - along) ** 2) / (2 * width**2)) for along in centres.T
        )

    def received(self, weights: np.ndarray, alive: np.ndarray) -> np.ndarray:
        """A square for each column of `weights`, which is over (place cell, cell)."""
        return np.array([(self._up * column) @ self._across.T for column in weights.T * alive])


def mean_direction(drives: np.ndarray, gain: float) -> np.ndarray:
    """The mean of the softmax choice among directions on the first axis, as east + i north."""
    odds = np.exp(gain * (drives - drives.max(axis=0)))
    directions = np.exp(2j * np.pi * np.arange(len(odds)) / len(odds))
    return np.tensordot(directions, odds / odds.sum(axis=0), axes=1)


def by_axis(coordinate_weights: np.ndarray) -> np.ndarray:
    """Weights onto X and onto Y, each the mean over its neurons."""
    return coordinate_weights.reshape(len(coordinate_weights), 2, -1).mean(axis=2)
