"""The rate circuit in a maze, and cohorts of rats that work through its trials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import brian2 as b2
import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neuroac.circuit.parts import Rule
from neuroac.circuit.rate import actor, critic
from neuroac.circuit.rate.coagents import hidden_layer
from neuroac.circuit.rate.moves import move_cells
from neuroac.circuit.rate.state_cells import ONE_HOT, state_cells
from neuroac.engine import Program, Simulation, compile_network
from neuroac.experiments.training import building, check_size, counting
from neuroac.step import bind
from neuroac.worlds.exact import softmax_policy
from neuroac.worlds.maze import Maze
from neuroac.worlds.maze_world import maze_world

Variables = Mapping[str, ArrayLike]  # by "group.name"
CRITIC, ACTOR = "state_to_critic.w", "state_to_actions.w"
LOGGED = {
    "moves": ("moves_taken", "moves made in the trial"),
    "reward": ("earned", "reward collected in the trial"),
    "finished": ("finished", "the trial ended before the move limit"),
    "first_move": ("first_move", "position of the trial's first move among the actions"),
}


@dataclass(frozen=True)
class MazeTrials:
    """So many trials of a maze, or of several versions of it, and the brain that meets them."""

    versions: Sequence[Maze]
    trials: int
    critic_rate: float
    actor_rate: float
    choice_gain: float = 1.0
    move_limit: int = 10_000
    actor_rule: Rule | None = None
    tuning: str = ONE_HOT
    hidden_cells: int = 0
    hidden_rate: float = 0.0

    @property
    def maze(self) -> Maze:
        return self.versions[0]

    @property
    def cells(self) -> tuple[int, int]:
        """State cells and action cells. Idle spares give every maze the same kernel."""
        actions = max(len(self.maze.actions), 2)
        return max(len(self.maze.states), actions + 1), actions

    def build(self) -> b2.Network:
        """One naive rat, as an ordinary Brian2 network that takes a step each second."""
        states, actions = self.cells
        with building() as (network, clock):
            world = maze_world(self.versions, actions, self.trials, self.move_limit, clock)
            state = state_cells(world.rat, states, self.tuning)
            value = critic.critic_cell(clock)
            dopamine = critic.dopamine_cell(world.rat, value, direct=True)
            moves, *wiring = move_cells(world.rat, world.moves, actions)
            source = state
            if self.hidden_cells:
                source, into_hidden = hidden_layer(world.rat, state, dopamine, self.hidden_cells)
                network.add(source, into_hidden)
            network.add(*world, state, value, dopamine, moves, *wiring)
            network.add(
                critic.critic_synapses(world.rat, state, value, dopamine, None),
                actor.actor_synapses(world.rat, source, moves, dopamine, self.actor_rule),
            )
        constants = {
            "state_to_critic": {"intact_rate": self.critic_rate},
            "dopamine": {"discount": self.maze.discount},
            "state_to_hidden": {"intact_rate": self.hidden_rate},
            f"{source.name}_to_actions": {"intact_rate": self.actor_rate},
            "actions": {"gain": self.choice_gain},
        }
        bind(network.objects, constants)
        return network

    @cached_property
    def program(self) -> Program:
        return compile_network(self.build())

    def plan(
        self, *, critic: ArrayLike = 1, actor: ArrayLike = 1, version: ArrayLike = 0
    ) -> dict[str, np.ndarray]:
        """For each trial or for all: the share of each learning rate in force, and the version."""
        columns = {
            "planned_critic_blocked": 1 - np.asarray(critic, float),
            "planned_actor_blocked": 1 - np.asarray(actor, float),
            "version": version,
        }
        return {
            f"trials.{name}": np.append(np.broadcast_to(column, self.trials), 0)
            for name, column in columns.items()
        }

    def rat(self, seed: int, number: int, variables: Variables) -> Simulation:
        rat = self.program.start([seed, number])
        for name, values in variables.items():
            rat[name] = values
        return rat

    def train(self, rat: Simulation, until: int, look: Callable[[], None] | None = None) -> None:
        """Go on until so many trials are done."""
        rat.advance((self.move_limit + 1.0) * until, ("maze.trials_done", until), look)

    def run(
        self,
        rats: int,
        seed: int,
        variables: Variables | None = None,
        snapshots: int | None = None,
        progress: bool | None = None,
    ) -> xr.Dataset:
        """What came of each trial, and what each rat had learnt by its end.

        With `snapshots`, the learning is read only so many times, over the dimension `after`.
        With 0 it is not read.
        """
        count = self.trials if snapshots is None else min(snapshots, self.trials)
        stops = (np.arange(1, count + 1) * self.trials // max(count, 1)).tolist()
        states, actions = self.cells
        size = self.maze.offered.size + len(self.maze.states)
        check_size(rats * (count * size + len(LOGGED) * self.trials))
        learnt = {CRITIC: np.zeros((rats, count, states))}
        learnt[ACTOR] = np.zeros((rats, count, states * actions))
        logged = {name: np.zeros((rats, self.trials)) for name in LOGGED}
        with counting(rats * self.trials, progress) as report:

            def look() -> None:
                report(number * self.trials + rat["maze.trials_done"][0])

            for number in range(rats):
                rat = self.rat(seed, number, variables or {})
                for k, stop in enumerate(stops):
                    self.train(rat, stop, look)
                    for name, weights in learnt.items():
                        weights[number, k] = rat[name]
                    report(number * self.trials + stop)
                self.train(rat, self.trials, look)
                for name, (column, _) in LOGGED.items():
                    logged[name][number] = rat[f"trials.{column}"][:-1]
                look()
        result = xr.Dataset(
            {x: (("rat", "trial"), logged[x], {"long_name": LOGGED[x][1]}) for x in LOGGED},
            coords={"rat": np.arange(rats), "trial": np.arange(1, self.trials + 1)},
        )
        for name, kind in (("moves", int), ("first_move", int), ("finished", bool)):
            result[name] = result[name].astype(kind)
        if not count:
            return result
        time = "trial" if snapshots is None else "after"
        return result.assign(self._labelled(learnt, time)).assign_coords(
            {time: stops, "state": self.maze.states, "action": self.maze.actions}
        )

    def _labelled(self, learnt: Mapping[str, np.ndarray], time: str) -> dict[str, xr.Variable]:
        states, actions = self.maze.offered.shape
        weights = learnt[ACTOR].reshape(*learnt[ACTOR].shape[:2], *self.cells)
        weights = weights[..., :states, :actions]
        dims = ("rat", time, "state", "action")
        policy = softmax_policy(self.maze, self.choice_gain * weights)
        return {
            "value": xr.Variable(
                dims[:3], learnt[CRITIC][..., :states], {"long_name": "the critic's prediction"}
            ),
            "preference": xr.Variable(dims, weights, {"long_name": "the actor's weight"}),
            "choice_probability": xr.Variable(
                dims, policy, {"long_name": "probability of the move; 0 if the state lacks it"}
            ),
        }
