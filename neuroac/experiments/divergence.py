"""The check that keeps a rat whose weights have run away out of the results."""

from collections.abc import Callable

import numpy as np

from neuroac.circuit.place_cells import field_centres, step_scale
from neuroac.errors import DivergenceError
from neuroac.experiments.experiment import Experiment

# With the paper's cells a healthy weight is a fraction of what its cell should come to signal.
RUNAWAY = 100


class DivergenceCheck:
    def __init__(self, experiment: Experiment) -> None:
        params = self.params = experiment.params
        bound = RUNAWAY * step_scale(field_centres(params), params)
        # The actor only adds up dopamine, so it has no feedback of its own to run away by.
        self.limits = {"place_to_critic": (bound * abs(params.reward), "critic_rate")}
        if experiment.model == "combined":
            self.limits["place_to_coordinates"] = bound * params.pool_diameter_m, "coordinate_rate"

    def __call__(self, rat: int, read: Callable[[str], np.ndarray]) -> None:
        for synapses, (limit, rate) in self.limits.items():
            largest = np.abs(read(f"{synapses}.w")).max()
            if not largest <= limit:
                raise DivergenceError(
                    f"The {synapses} weights of rat {rat} diverged (they reached {largest:.3g}), "
                    f"so there is no result. Lower {rate}, now {getattr(self.params, rate):g}."
                )
