"""A maze as Brian2 objects. The whole sequence of trials runs inside the network.

The maze is held in lookup tables, so its layout is data and a step costs the same at any size.
A release is looked up like a move. Several versions of a maze, with the same states and moves,
can share the tables, and each trial names its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import brian2 as b2
import numpy as np

from neuroac.step import TREATMENT
from neuroac.worlds.maze import Maze, Outcome, probabilities

BARRED = -1e30

TRIAL = """
version : integer
move_limit : integer
planned_critic_blocked : 1
planned_actor_blocked : 1
moves_taken : integer       # the rest is what came of the trial
first_move : 1
earned : 1
finished : 1                # 0 if the move limit stopped it
"""

# For each version, a row for each state and action and then one for the release.
MOVE = """
first_slot : integer        # its rows in the table of outcomes
slots : integer
"""

# Walker's alias method: draw a slot evenly, then keep its outcome or take its alias.
SLOT = """
keep : 1
alias : integer
"""

OUTCOME = """
leads_to : integer
ends : 1
pays : 1
stimulates : 1
doses : 1
times : 1                   # how often it has happened
"""

RAT = """
here : integer
menu : integer              # the row of the first move from here
action : 1                  # the move that the circuit has chosen
reward : 1
electrode : 1
drug : 1
ended : 1
fresh : 1
over : integer              # 1 when the next step is a release
trial : integer             # the rows in use in the four lookups
entry : integer
slot : integer
outcome : integer
trials_done : integer
"""

# A lookup sees a new index only in a later block of statements.
STAGES = {
    "trial": "trial = trials_done",
    "entry": "entry = over * ((version + 1) * entries - 1) + (1 - over) * (menu + int(action))",
    "slot": "slot = first_slot + int(rand() * slots)",
    "outcome": "outcome = slot + int(rand() > keep) * (alias - slot)",
    "arrive": """
        fresh = over
        here = leads_to
        menu = version * entries + here * actions
        reward = pays
        electrode = stimulates
        drug = doses
        ended = ends
        critic_blocked = planned_critic_blocked
        actor_blocked = planned_actor_blocked
        times += 1
        moves_taken += 1 - over
        first_move += int(moves_taken == 1) * action
        earned += reward
        finished = ended
        over = int(ended > 0 or moves_taken >= move_limit)
        trials_done += over * int(trial < trials)
    """,
}


class MazeWorld(NamedTuple):
    rat: b2.NeuronGroup
    trials: b2.NeuronGroup
    moves: b2.NeuronGroup
    outcomes: b2.NeuronGroup


def maze_world(
    versions: Sequence[Maze], actions: int, trials: int, move_limit: int, clock: b2.Clock
) -> MazeWorld:
    """`actions` is the number of action cells, of which any beyond the maze's own are barred."""
    plan = b2.NeuronGroup(trials + 1, TRIAL, clock=clock, name="trials")
    plan.move_limit = np.append(np.full(trials, move_limit), 0)  # after the last, nothing moves
    moves, outcomes = _tables(versions, actions, clock)
    lookups = {
        "trial": (plan, TRIAL),
        "entry": (moves, MOVE),
        "slot": (outcomes, SLOT),
        "outcome": (outcomes, OUTCOME),
    }
    rat = reader_of(
        lookups,
        RAT + TREATMENT,
        "maze",
        entries=len(moves) // len(versions),
        actions=actions,
        trials=trials,
    )
    for order, (stage, code) in enumerate(STAGES.items(), start=1):
        rat.run_regularly(code, when="move", order=order, name=f"maze_{stage}")
    rat.over = 1
    return MazeWorld(rat, plan, moves, outcomes)


def reader_of(
    lookups: dict[str, tuple[b2.NeuronGroup, str]],
    model: str,
    name: str,
    size: int = 1,
    **constants: float,
) -> b2.NeuronGroup:
    """A group that reads tables. `lookups` maps each index of its own to a table and columns."""
    columns = [
        (line.partition("#")[0], table, index)
        for index, (table, lines) in lookups.items()
        for line in lines.strip().splitlines()
    ]
    model += "".join(f"\n{column} (linked)" for column, _, _ in columns)
    group = b2.NeuronGroup(size, model, namespace=constants, clock=columns[0][1].clock, name=name)
    for column, table, index in columns:
        variable = column.split()[0]
        setattr(group, variable, b2.linked_var(table, variable, index=index))
    return group


def _tables(
    versions: Sequence[Maze], actions: int, clock: b2.Clock
) -> tuple[b2.NeuronGroup, b2.NeuronGroup]:
    maze = versions[0]
    names = [*maze.actions, *[None] * (actions - len(maze.actions))]
    entries: list[Sequence[Outcome]] = []
    for version in versions:
        for state in maze.states:
            entries += [
                () if name is None else version.moves[state].get(name, ()) for name in names
            ]
        entries.append(version.releases)
    slots = np.array([len(entry) for entry in entries])
    first_slots = np.cumsum(slots) - slots
    moves = b2.NeuronGroup(len(entries), MOVE + "bias : 1", clock=clock, name="moves")
    moves.first_slot, moves.slots, moves.bias = first_slots, slots, BARRED * (slots == 0)

    listed = [outcome for entry in entries for outcome in entry]
    keep, alias = zip(*(x for entry in entries for x in _aliases(entry)), strict=True)
    outcomes = b2.NeuronGroup(len(listed), SLOT + OUTCOME, clock=clock, name="outcomes")
    outcomes.keep, outcomes.alias = keep, first_slots.repeat(slots) + alias
    outcomes.leads_to = [0 if x.to is None else maze.number[x.to] for x in listed]
    outcomes.ends = [float(x.to is None) for x in listed]
    outcomes.pays = [x.reward for x in listed]
    outcomes.stimulates = [x.electrode for x in listed]
    outcomes.doses = [x.drug for x in listed]
    return moves, outcomes


def _aliases(outcomes: Sequence[Outcome]) -> list[tuple[float, int]]:
    """Each slot's chance of keeping its own outcome, and the outcome that fills the rest of it."""
    keep = [p * len(outcomes) for p in probabilities(outcomes)]
    alias = list(range(len(keep)))
    short, full = [k for k in alias if keep[k] < 1], [k for k in alias if keep[k] >= 1]
    while short and full:
        taker, giver = short.pop(), full.pop()
        alias[taker] = giver
        keep[giver] -= 1 - keep[taker]
        (short if keep[giver] < 1 else full).append(giver)
    return list(zip(keep, alias, strict=True))
