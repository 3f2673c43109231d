"""The actor: action cells that compete, so that one of them steers each step."""

import brian2 as b2

from neuroac.circuit.parts import Rule
from neuroac.circuit.rate.plasticity import three_factor_synapses
from neuroac.circuit.wiring import all_to_all
from neuroac.step import link, run_in, sum_in

RACER = """
drive : 1                       # the summed input, a_j
bid : 1
rivals : 1                      # how many cells outbid this one
chosen = int(rivals == 0) : 1
"""

ACTION_CELL = f"""{RACER}\
credit = chosen : 1             # g_j: only the chosen action's synapses learn (eq. 10)
east : 1                        # the direction that the cell stands for
north : 1
lost = actor_lost * int(i < directions) : 1
actor_lost : 1 (linked)
"""

STATE_TO_ACTION = "drive_post = w * rate_pre : 1 (summed)"

# With this noise a cell bids highest with exactly the softmax probability (eq. 9).
NOISE = "log(-log(rand()))"
BID = f"bid = gain * (1 - lost) * drive - {NOISE}"

# Lateral inhibition. Equal bids go to the lower index, so there is always one winner.
COMPETITION = """
rivals_post = int(bid_pre > bid_post or (bid_pre == bid_post and i < j)) : 1 (summed)
"""

MOTOR = """
steer_x_post = chosen_pre * east_pre : 1 (summed)
steer_y_post = chosen_pre * north_pre : 1 (summed)
"""


def action_cells(world: b2.NeuronGroup, count: int) -> b2.NeuronGroup:
    """One cell for each of the `directions`, followed by any others that compete with them."""
    cells = b2.NeuronGroup(count, ACTION_CELL, clock=world.clock, name="actions")
    link(cells, world, "actor_lost")
    run_in(cells, "choose", BID, order=2)
    return cells


def actor_synapses(
    world: b2.NeuronGroup,
    state: b2.NeuronGroup,
    actions: b2.Group,
    dopamine: b2.NeuronGroup,
    rule: Rule | None,
) -> b2.Synapses:
    synapses = three_factor_synapses(
        state,
        actions,
        dopamine,
        b2.linked_var(world, "actor_blocked"),
        transmits=STATE_TO_ACTION,
        rule=rule,
        name=f"{state.name}_to_actions",
    )
    sum_in(synapses, "choose")
    return synapses


def competition(actions: b2.NeuronGroup, also: str = "") -> b2.Synapses:
    synapses = all_to_all(actions, actions, COMPETITION + also, "competition")
    sum_in(synapses, "choose", order=3)
    return synapses


def motor_synapses(
    actions: b2.NeuronGroup, world: b2.NeuronGroup, transmits: str = MOTOR
) -> b2.Synapses:
    synapses = all_to_all(actions, world, transmits, "motor")
    sum_in(synapses, "move")
    return synapses
