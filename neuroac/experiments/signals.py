"""What can be recorded from a rat, under which name, and where in its network that is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neuroac.circuit.fields import field_centres, overlap
from neuroac.circuit.spiking.coordinates import hertz_per_metre
from neuroac.circuit.spiking.goal import HELD_HZ
from neuroac.experiments.experiment import Experiment
from neuroac.params import SpikingParams

CELLS = ("place", "critic", "dopamine", "actions", "coordinates", "goal")


@dataclass(frozen=True)
class Signal:
    name: str
    population: str  # or "path", "weights" or "traces"
    sources: tuple[str, ...]  # several are stacked
    dims: tuple[str, ...]
    units: str
    meaning: str
    convert: Callable[[np.ndarray], np.ndarray] = np.asarray  # from what the network holds
    elements: tuple[int, ...] | None = None

    @property
    def which(self) -> list[int] | slice:
        """The index of its elements in each source."""
        return list(self.elements or ()) or slice(None)

    def of_synapses_from(self, cells: tuple[int, ...], each: int) -> "Signal":
        """The same for a few place cells, each of which has `each` elements."""
        return replace(
            self,
            name=f"synapse_{self.name}",
            dims=("synapse_cell", *self.dims[1:]),
            elements=tuple(cell * each + k for cell in cells for k in range(each)),
        )


def _signals(table: str, **converters: Any) -> list[Signal]:
    rows = ([cell.strip() for cell in line.split("|")] for line in table.splitlines() if line)
    return [
        Signal(
            name,
            part,
            tuple(at.split()),
            tuple(dims.split()),
            units,
            about,
            converters.get(name, np.asarray),
        )
        for name, part, at, dims, units, about in rows
    ]


# name | population | variables | dimensions | units | meaning
SHARED = """
x            | path    | pool.x             |                      | m | position, east
y            | path    | pool.y             |                      | m | position, north
swimming     | path    | pool.swimming      |                      | 1 | whether the swim goes on
action_drive | actions | actions.drive      | action               | 1 | input to each action cell
critic_w     | weights | place_to_critic.w  | place_cell critic_cell | 1 | weights onto the critic
actor_w      | weights | place_to_actions.w | place_cell direction | 1 | weights onto the actor
"""
RATE = """
place_rate    | place    | place.rate     | place_cell | 1 | place-cell activity
value         | critic   | critic.value   |            | 1 | the critic's value
delta         | dopamine | dopamine.delta |            | 1 | dopamine (the TD error)
action_chosen | actions  | actions.rivals | action     | 1 | whether the cell won
"""
SPIKING = """
value          | critic   | dopamine.inhibition  | | 1   | value, read from the critic's spikes
delta          | dopamine | dopamine_level.delta | | 1/s | dopamine at the synapses (the TD error)
dopamine_level | dopamine | dopamine_level.level | | Hz  | released dopamine, in spikes per cell
critic_tag  | traces | place_to_critic.tag  | place_cell critic_cell | 1 | the critic's tags
actor_tag   | traces | place_to_actions.tag | place_cell direction   | 1 | the actor's tags
place_trace | traces | place.trace          | place_cell             | 1 | presynaptic traces
"""
COMBINED = """
has_goal     | goal    | navigator.has_goal     | | 1 | whether a goal is remembered
coordinate_w | weights | place_to_coordinates.w | place_cell coordinate_cell | m | weights onto X, Y
"""
RATE_COMBINED = """
coordinate | coordinates | coordinates.estimate | axis | m | X and Y
goal       | goal        | goal.remembered      | axis | m | X' and Y'
coordinate_action_w | weights | navigator_to_actions.w | | 1 | drive of the coordinate action
coordinate_trace | traces | place_to_coordinates.trace | place_cell coordinate_cell | 1 | traces
"""
SPIKING_COMBINED = """
coordinate | coordinates | navigator.here_x navigator.here_y | axis | m | X and Y, read from spikes
goal       | goal        | navigator.goal_x navigator.goal_y | axis | m | X' and Y', likewise
coordinate_action_w | weights | goal_to_actions.w |            | 1 | drive of the coordinate action
coordinate_trace    | traces  | place.long_trace  | place_cell | 1 | traces for X and Y
"""


def signals(experiment: Experiment) -> list[Signal]:
    params, combined = experiment.params, experiment.model == "combined"
    if not isinstance(params, SpikingParams):
        return _signals(
            SHARED + RATE + combined * (COMBINED + RATE_COMBINED),
            action_chosen=lambda rivals: rivals == 0,
        )
    centre = params.coordinate_tonic_hz / hertz_per_metre(params)
    found = _signals(
        SHARED + SPIKING + combined * (COMBINED + SPIKING_COMBINED),
        value=lambda heard: heard - params.critic_tonic_hz / params.critic_gain_hz,
        coordinate=lambda heard: heard - centre,
        goal=lambda heard: np.where(heard > 0, heard - centre, 0),
    )
    # Every dopamine neuron hears the same value.
    return [replace(x, elements=(0,)) if x.name == "value" else x for x in found]


def sizes(experiment: Experiment) -> dict[str, int]:
    """The length of each dimension."""
    params = experiment.params
    spiking = params if isinstance(params, SpikingParams) else None
    return {
        "place_cell": params.place_cells,
        "critic_cell": spiking.critic_cells if spiking else 1,
        "dopamine_cell": spiking.dopamine_cells if spiking else 1,
        "coordinate_cell": 2 * spiking.coordinate_cells if spiking else 2,
        "goal_cell": 2 * spiking.goal_cells if spiking else 2,
        "direction": params.action_cells,
        "action": params.action_cells + (experiment.model == "combined"),
        "axis": 2,
    }


def spikes_per_second(experiment: Experiment) -> dict[str, float]:
    """A generous estimate for each spiking population, to size a recording by."""
    if not isinstance(params := experiment.params, SpikingParams):
        return {}
    active = 2 * overlap(field_centres(params, experiment.parts), params.field_width_m)
    rates = {
        "place": active * params.place_peak_hz,
        "critic": params.critic_cells * (params.critic_tonic_hz + params.critic_gain_hz),
        "dopamine": 2 * params.dopamine_cells * params.dopamine_tonic_hz,
        "actions": 3 / params.choice_interval_s,
        "coordinates": 3 * params.coordinate_cells * params.coordinate_tonic_hz,
        "goal": 2 * params.goal_cells * HELD_HZ,
    }
    return {name: rate for name, rate in rates.items() if experiment.has(name)}
