"""Place fields on a hexagonal grid, in the spiking circuit. The rate circuit takes them too.

Expect it to learn without retuning: learning rates are scaled by the fields' overlap.
"""

import argparse

import numpy as np

import neuroac


def hexagonal_grid(spacing_m, radius_m):
    steps = np.arange(-2 * round(radius_m / spacing_m), 2 * round(radius_m / spacing_m) + 1)
    points = spacing_m * np.add.outer(steps, steps * np.exp(1j * np.pi / 3)).ravel()
    points = points[abs(points) <= radius_m]
    return np.column_stack([points.real, points.imag])


def simulate(rats):
    parts = neuroac.Parts(field_centres=hexagonal_grid(spacing_m=0.1, radius_m=1.1))
    return neuroac.run("place", model="actor-critic", neurons="spiking", parts=parts, rats=rats)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rats", type=int, default=20)
    latency = simulate(parser.parse_args().rats).latency
    print("Mean latency by day (s):", latency.groupby("day").mean(...).values.round(1))
