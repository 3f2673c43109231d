"""The circuit with spiking neurons, wired to a pool. Populations hear only each other's spikes.

Neurons run on a fast clock. The pool, the traces and the weights change on the pool's slower one.
"""

import brian2 as b2

from neuroac.circuit.fields import field_centres, step_scale
from neuroac.circuit.parts import Parts
from neuroac.circuit.spiking import actor, coordinates, critic, dopamine, goal
from neuroac.circuit.spiking.navigator import navigator
from neuroac.circuit.spiking.place_cells import place_cells
from neuroac.circuit.wiring import point_around
from neuroac.params import SpikingParams
from neuroac.step import run_in

# A rat whose coordinate action fell below rest would never try it again.
BOUNDED = "w = clip(w, 0, limit)"


def spiking_circuit(
    pool: b2.NeuronGroup, params: SpikingParams, parts: Parts, combined: bool
) -> list[b2.BrianObject]:
    fast = b2.Clock(params.step_s * b2.second, name="neuron_clock")
    centres = field_centres(params, parts)
    scale = step_scale(centres, params)

    place = place_cells(pool, centres, params, fast)
    critics = critic.critic_cells(pool, parts.critic_neuron, params, fast)
    midbrain = dopamine.dopamine_cells(pool, parts.dopamine_neuron, params, fast)
    level, release = dopamine.dopamine_level(pool, midbrain, params)
    actions = actor.action_cells(pool, params.action_cells + combined, params, fast)
    compass, coordinate_action = point_around(actions, params.action_cells)
    actor_critic = [
        place,
        critics,
        midbrain,
        level,
        release,
        actions,
        critic.critic_synapses(pool, place, critics, level, scale, parts.critic_rule, params),
        dopamine.critic_to_dopamine(critics, midbrain, params),
        actor.actor_synapses(
            pool,
            place,
            compass,
            level,
            peak_hz=params.place_peak_hz,
            learning_rate=scale * params.actor_rate,
            rule=parts.actor_rule,
            params=params,
            name="place_to_actions",
        ),
        actor.competition(actions, params),
        *actor.muscles(pool, compass),
    ]
    if coordinate_action is None:
        return actor_critic

    xy = coordinates.coordinate_cells(pool, parts.coordinate_neuron, params, fast)
    memory = goal.goal_cells(pool, params, fast)
    to_action = actor.actor_synapses(
        pool,
        b2.Subgroup(memory, 0, 1, name="any_goal"),
        coordinate_action,
        level,
        peak_hz=goal.HELD_HZ,
        learning_rate=params.coordinate_action_rate,
        rule=parts.actor_rule,
        params=params,
        name="goal_to_actions",
    )
    to_action.namespace["limit"] = params.coordinate_action_limit
    run_in(to_action, "after_learn", BOUNDED, clock=pool.clock)
    return [
        *actor_critic,
        xy,
        memory,
        to_action,
        coordinates.coordinate_synapses(pool, place, xy, scale, params),
        goal.coordinates_to_goal(xy, memory, params),
        *navigator(pool, xy, memory, coordinate_action, params),
    ]
