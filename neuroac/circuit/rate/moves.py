"""The actor of a maze: one cell for each move. They race as the pool's action cells do."""

import brian2 as b2

from neuroac.circuit.parts import Rule
from neuroac.circuit.rate import actor
from neuroac.step import link, run_in

# Credit is chosen - P, the slope of log P: a cell that was sure to win has nothing to learn.
MOVE_CELL = """
pull : 1                                # the bid before noise
odds : 1                                # 1 / P
stake : 1                               # fading**t, t moves into the trial
fading : 1                              # 1, or the discount for the true policy gradient
credit = stake * (chosen - 1 / odds) : 1
entry : integer                         # this move's row in the maze's table
bias : 1 (linked)                       # input from elsewhere; it bars a move that is not on offer
menu : integer (linked)
fresh : 1 (linked)
actor_lost : 1 (linked)
"""

SEE_MENU = "entry = menu + i"

BID = f"""
stake = fresh + (1 - fresh) * fading * stake
pull = gain * (1 - actor_lost) * drive + bias
bid = pull - {actor.NOISE}
"""

# Through the same lateral connections a cell feels how likely it was to win.
ODDS = "odds_post = exp(clip(pull_pre - pull_post, -80, 80)) : 1 (summed)"

MOTOR = "action_post = i * chosen_pre : 1 (summed)"

# The indirect actor: a weight tracks the dopamine that follows its own move. With a silent critic
# that is the reward.
INDIRECT = Rule(update="w += learning_rate * (delta - w) * chosen_post * before_pre")


def move_cells(
    world: b2.NeuronGroup, moves: b2.NeuronGroup, count: int
) -> tuple[b2.NeuronGroup, b2.Synapses, b2.Synapses]:
    """The cells, their competition and their hold on the world."""
    cells = b2.NeuronGroup(count, actor.RACER + MOVE_CELL, clock=world.clock, name="actions")
    link(cells, world, "menu", "fresh", "actor_lost")
    cells.bias = b2.linked_var(moves, "bias", index="entry")
    cells.odds, cells.fading = 1, 1
    run_in(cells, "sense", SEE_MENU)
    run_in(cells, "choose", BID, order=1)
    return cells, actor.competition(cells, ODDS), actor.motor_synapses(cells, world, MOTOR)
