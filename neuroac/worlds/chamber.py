"""A conditioning chamber: a schedule of stimuli and rewards that the animal cannot change.

A trial runs from step 0 to its last step. With one step after step 0 it is a trial of the
Rescorla-Wagner rule: the stimuli, and then the reward.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import brian2 as b2
import numpy as np

from neuroac.step import TREATMENT, link, run_in
from neuroac.worlds.maze_world import reader_of

STIMULI = ("A", "B")
NEVER = 10**9


class Trial(NamedTuple):
    onsets: Mapping[str, int]  # the step at which each stimulus comes on, if it does
    reward: float
    learns: bool = True


TRIAL = """
pays : 1
planned_critic_blocked : 1
"""

CHAMBER = """
now : integer       # steps into the trial
trial : integer
reward : 1
ended : 1
fresh : 1
"""

TICK = """
trial += int(now == last_step and trial < trials)
now = (now + 1) % (last_step + 1)
"""

DELIVER = """
fresh = int(now <= settled_step)
ended = int(now == last_step)
reward = pays * int(now == reward_step)
critic_blocked = planned_critic_blocked
"""

STIMULUS = """
intensity : 1
age : integer       # steps since it came on; negative until then
row : integer
now : integer (linked)
trial : integer (linked)
"""


class Chamber(NamedTuple):
    world: b2.NeuronGroup
    stimuli: b2.NeuronGroup
    trials: b2.NeuronGroup
    cues: b2.NeuronGroup


def chamber(
    trials: int, reward_step: int, last_step: int, clock: b2.Clock, settled_step: int = 0
) -> Chamber:
    """An empty schedule, for `schedule` to fill. Nothing is learnt until after `settled_step`."""
    plan = b2.NeuronGroup(trials + 1, TRIAL, clock=clock, name="trials")
    cues = b2.NeuronGroup(len(plan) * len(STIMULI), "onset : integer", clock=clock, name="cues")
    world = reader_of(
        {"trial": (plan, TRIAL)},
        CHAMBER + TREATMENT,
        "chamber",
        trials=trials,
        reward_step=reward_step,
        last_step=last_step,
        settled_step=settled_step,
    )
    world.now = -1
    run_in(world, "before_move", TICK)
    run_in(world, "move", DELIVER)
    stimuli = reader_of({"row": (cues, "onset : integer")}, STIMULUS, "stimuli", len(STIMULI))
    link(stimuli, world, "now", "trial")
    stimuli.intensity = 1
    run_in(stimuli, "move", "row = trial * N + i")
    run_in(stimuli, "after_move", "age = now - onset")
    return Chamber(world, stimuli, plan, cues)


def schedule(trials: Sequence[Trial]) -> dict[str, np.ndarray]:
    """The tables' variables, as "group.name". Nothing happens after the last trial."""
    rows = [*trials, Trial({}, 0, learns=False)]
    return {
        "trials.pays": np.array([row.reward for row in rows], float),
        "trials.planned_critic_blocked": np.array([not row.learns for row in rows], float),
        "cues.onset": np.array([row.onsets.get(name, NEVER) for row in rows for name in STIMULI]),
    }
