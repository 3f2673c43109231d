"""The rate circuit of Foster, Morris & Dayan (2000), wired to a pool."""

import brian2 as b2

from neuroac.circuit.fields import field_centres, step_scale
from neuroac.circuit.parts import Parts
from neuroac.circuit.rate import actor, coordinates, critic
from neuroac.circuit.rate.place_cells import place_cells
from neuroac.circuit.wiring import point_around
from neuroac.params import PAPER_STEP_S, Params


def rate_circuit(
    pool: b2.NeuronGroup, params: Params, parts: Parts, combined: bool
) -> list[b2.BrianObject]:
    """The actor-critic (the paper's Fig. 2), or if `combined` the model of its Fig. 5."""
    centres = field_centres(params, parts)
    scale, steps = step_scale(centres, params), params.step_s / PAPER_STEP_S

    place = place_cells(pool, centres, params)
    cell = critic.critic_cell(pool.clock)
    dopamine = critic.dopamine_cell(pool, cell, params.discount**steps)
    actions = actor.action_cells(pool, params.action_cells, combined, params.choice_gain)
    compass, coordinate_action = point_around(actions, params.action_cells)
    actor_critic = [
        place,
        cell,
        dopamine,
        actions,
        critic.critic_synapses(
            pool, place, cell, dopamine, scale * params.critic_rate, parts.critic_rule
        ),
        actor.actor_synapses(
            pool, place, compass, dopamine, scale * params.actor_rate, parts.actor_rule
        ),
        actor.competition(actions),
        actor.motor_synapses(actions, pool),
    ]
    if coordinate_action is None:
        return actor_critic

    xy = coordinates.coordinate_cells(pool)
    goal = coordinates.goal_cells(pool, xy)
    navigator = coordinates.navigator_cell(pool, goal, params)
    return [
        *actor_critic,
        xy,
        goal,
        navigator,
        coordinates.coordinate_synapses(
            pool, place, xy, scale * params.coordinate_rate, params.trace_decay**steps
        ),
        actor.actor_synapses(
            pool,
            navigator,
            coordinate_action,
            dopamine,
            params.coordinate_action_rate,
            parts.actor_rule,
        ),
        coordinates.proposal_synapse(navigator, coordinate_action),
    ]
