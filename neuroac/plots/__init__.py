"""Figures of results and recordings. Each function draws on the axes it is given, and returns them.

Most take a recording, as from `neuroac.replay`. Those that show one trial use its last.
"""

from neuroac.plots.activity import activity, dopamine_by_trial
from neuroac.plots.diagram import circuit_diagram
from neuroac.plots.driven import driven_sheet
from neuroac.plots.learning import learning_curve, learning_curves
from neuroac.plots.maps import (
    action_arrows,
    coordinate_gradients,
    coordinate_maps,
    remembered_goal,
    value_map,
    value_surface,
)
from neuroac.plots.places import occupancy, place_fields, rate_map, swim_paths
from neuroac.plots.weights import one_synapse, weight_map, weights_over_time

__all__ = [
    "action_arrows",
    "activity",
    "circuit_diagram",
    "coordinate_gradients",
    "coordinate_maps",
    "dopamine_by_trial",
    "driven_sheet",
    "learning_curve",
    "learning_curves",
    "occupancy",
    "one_synapse",
    "place_fields",
    "rate_map",
    "remembered_goal",
    "swim_paths",
    "value_map",
    "value_surface",
    "weight_map",
    "weights_over_time",
]
