"""The check that keeps a rat whose weights have run away out of the results."""

from collections.abc import Callable

import numpy as np

from neuroac.circuit.fields import field_centres, step_scale
from neuroac.errors import DivergenceError
from neuroac.experiments.experiment import Experiment

# With the paper's cells a healthy weight is a fraction of what its cell should come to signal.
RUNAWAY = 100


class DivergenceCheck:
    def __init__(self, experiment: Experiment) -> None:
        params = self.params = experiment.params
        bound = RUNAWAY * step_scale(field_centres(params, experiment.parts), params)
        self.limits = {
            "place_to_critic": (bound * max(1, abs(params.reward)), ["critic_rate"]),
            # The actor adds up dopamine for ever, so large weights can be healthy there.
            "place_to_actions": (1e20, ["actor_rate"]),
        }
        if experiment.model == "combined":
            self.limits["place_to_coordinates"] = (
                bound * params.pool_diameter_m,
                ["coordinate_rate", "trace_decay"],
            )

    def __call__(self, rat: int, read: Callable[[str], np.ndarray]) -> None:
        for synapses, (limit, causes) in self.limits.items():
            largest = np.abs(read(f"{synapses}.w")).max()
            if not largest <= limit:
                lower = ", or ".join(f"{x}, now {getattr(self.params, x):g}" for x in causes)
                raise DivergenceError(
                    f"The {synapses} weights of rat {rat} diverged (they reached {largest:.3g}), "
                    f"so there is no result. Lower {lower}."
                )
