"""One rat in the water maze, watched with ordinary Brian2 monitors.

Expect a dopamine signal of 1 at the first reward, and a smaller one as the critic learns.
"""

import brian2 as b2
import xarray as xr

import neuroac


def simulate(duration=600 * b2.second):
    network = neuroac.build("rmw", model="combined")
    path = b2.StateMonitor(network["pool"], ["x", "y", "reward"], record=0, when="end")
    dopamine = b2.StateMonitor(network["dopamine"], "delta", record=0, when="end")
    network.add(path, dopamine)

    neuroac.engine.run(network, duration, seed=0)  # or, on stock Brian2: network.run(duration)

    # Copies, since a monitor's arrays can be freed along with the monitor.
    return xr.Dataset(
        {
            "x": ("time", path.x_[0].copy(), {"units": "m"}),
            "y": ("time", path.y_[0].copy(), {"units": "m"}),
            "reward": ("time", path.reward_[0].copy()),
            "delta": ("time", dopamine.delta_[0].copy()),
        },
        coords={"time": ("time", path.t_[:].copy(), {"units": "s"})},
    )


if __name__ == "__main__":
    swim = simulate()
    print("Dopamine at each reward:", swim.delta[swim.reward > 0].values.round(2))
