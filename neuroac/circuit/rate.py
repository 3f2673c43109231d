"""The rate circuit of Foster, Morris & Dayan (2000), wired to a pool."""

import brian2 as b2

from neuroac.circuit import actor, coordinates, critic
from neuroac.circuit.place_cells import field_centres, place_cells, step_scale
from neuroac.params import Params


def rate_circuit(pool: b2.NeuronGroup, params: Params, combined: bool) -> list[b2.BrianObject]:
    """The actor-critic (the paper's Fig. 2), or if `combined` the model of its Fig. 5."""
    centres = field_centres(params)
    scale, directions = step_scale(centres, params), params.action_cells

    place = place_cells(pool, centres, params)
    critic_cell = critic.critic_cell(pool.clock)
    dopamine = critic.dopamine_cell(pool, critic_cell, params.discount)
    actions = actor.action_cells(directions, int(combined), params.choice_gain, pool.clock)
    compass = b2.Subgroup(actions, 0, directions, name="direction_actions")
    parts = [
        place,
        critic_cell,
        dopamine,
        actions,
        critic.critic_synapses(place, critic_cell, dopamine, scale * params.critic_rate),
        actor.actor_synapses(place, compass, dopamine, scale * params.actor_rate),
        actor.competition(actions),
        actor.motor_synapses(actions, pool),
    ]
    if not combined:
        return parts

    xy = coordinates.coordinate_cells(pool)
    goal = coordinates.goal_cells(pool, xy)
    navigator = coordinates.navigator_cell(pool, goal, params)
    to_xy = coordinates.coordinate_synapses(
        place, xy, scale * params.coordinate_rate, params.trace_decay
    )
    action = b2.Subgroup(actions, directions, directions + 1, name="coordinate_action")
    to_action = actor.actor_synapses(navigator, action, dopamine, params.coordinate_action_rate)
    proposal = coordinates.proposal_synapse(navigator, action)
    return [*parts, xy, goal, navigator, to_xy, to_action, proposal]
