"""Action cells that race to fire. Each spike turns the rat, and starts the race afresh."""

import brian2 as b2
import numpy as np

from neuroac.circuit.parts import Rule
from neuroac.circuit.spiking import plasticity
from neuroac.circuit.wiring import all_to_all
from neuroac.params import SpikingParams
from neuroac.step import link, run_in

# The chance of a spike grows exponentially with the input. All cells share one inhibition, so
# each is the next to fire with the softmax probability (eq. 9 of the paper).
ACTION_CELL = """
ddrive/dt = -drive / action_tau : 1
dinhibition/dt = (ended * shutdown - inhibition) / recovery : 1
rate = (1 - ended) * exp(gain * (1 - lost) * drive + excitability - inhibition) * Hz : Hz
east : 1 (constant)  # the direction that the cell stands for
north : 1 (constant)
lost = actor_lost * int(i < directions) : 1
actor_lost : 1 (linked)
ended : 1 (linked)
"""

FIRES = "rand() < rate * dt"
TO_ACTION = "drive_post += w / (peak * action_tau)"

# A spike shuts down every cell, and gives credit to its own and to those beside it.
COMPETITION = """
inhibition_post = shutdown
credit_post += share
"""

# Ours. Inhibition this deep lifts at much the same time whatever the drive.
EXCITABILITY, SHUTDOWN = 10.0, 400.0

# The muscles sum the spikes of each stroke.
MUSCLES = """
pull_x : 1
pull_y : 1
steer_x : 1 (linked)
steer_y : 1 (linked)
"""

MOTOR = """
pull_x_post += east_pre
pull_y_post += north_pre
"""

STEER = """
steer_x = pull_x
steer_y = pull_y
pull_x = 0
pull_y = 0
"""


def action_cells(world: b2.NeuronGroup, count: int, clock: b2.Clock) -> b2.NeuronGroup:
    cells = b2.NeuronGroup(
        count,
        ACTION_CELL + plasticity.CREDIT,
        threshold=FIRES,
        method="euler",
        clock=clock,
        name="actions",
    )
    link(cells, world, "ended", "actor_lost")
    cells.inhibition = SHUTDOWN
    run_in(cells, "after_learn", plasticity.CREDIT_FADES, clock=world.clock)
    return cells


def actor_synapses(
    world: b2.NeuronGroup,
    source: b2.Group,
    actions: b2.Group,
    dopamine: b2.NeuronGroup,
    rule: Rule | None,
    name: str,
) -> b2.Synapses:
    return plasticity.three_factor_synapses(
        source,
        actions,
        dopamine,
        b2.linked_var(world, "actor_blocked"),
        transmits=TO_ACTION,
        rule=rule,
        clock=world.clock,
        name=name,
    )


def competition(actions: b2.NeuronGroup, params: SpikingParams) -> b2.Synapses:
    synapses = all_to_all(actions, actions, "share : 1 (constant)", "competition", COMPETITION)
    share, ring = np.eye(len(actions)), np.eye(params.action_cells)
    beside = np.roll(ring, 1, axis=0) + np.roll(ring, -1, axis=0)
    share[: len(ring), : len(ring)] += params.credit_spread * beside
    synapses.share = share.ravel()
    return synapses


def muscles(world: b2.NeuronGroup, compass: b2.Group) -> tuple[b2.NeuronGroup, b2.Synapses]:
    body = b2.NeuronGroup(1, MUSCLES, clock=compass.clock, name="muscles")
    link(body, world, "steer_x", "steer_y")
    run_in(body, "choose", STEER, clock=world.clock)
    return body, all_to_all(compass, body, "", "motor", on_pre=MOTOR)
