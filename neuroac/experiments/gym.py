"""Gymnasium's tabular tasks as mazes, and the pool as a Gymnasium environment.

Importing this module registers "neuroac/WaterMaze-v0".
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from neuroac.engine import compile_network
from neuroac.errors import InputError, missing_extra
from neuroac.experiments.experiment import Experiment, ParamsLike, ProtocolLike
from neuroac.experiments.training import building
from neuroac.worlds.maze import Maze, Outcome
from neuroac.worlds.pool import pool, trial_table

try:
    import gymnasium
except ImportError:
    raise missing_extra("Gymnasium", "gym") from None


def maze_from_gym(task: "str | gymnasium.Env", discount: float = 1.0, **options: Any) -> Maze:
    """The maze of a task that publishes its table. States and moves keep their numbers as names.

    States in which no step is ever taken, such as holes and goals, are left out.
    """
    try:
        env: Any = (gymnasium.make(task, **options) if isinstance(task, str) else task).unwrapped
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(f"Gymnasium cannot make {task!r}: {error}") from None
    name = env.spec.id if env.spec else type(env).__name__
    if not (hasattr(env, "P") and hasattr(env, "initial_state_distrib")):
        raise InputError(
            f"{name} publishes no transition table (P and initial_state_distrib). "
            "Use a task that does, such as FrozenLake-v1."
        )
    start = {str(k): float(p) for k, p in enumerate(env.initial_state_distrib) if p}
    moves: dict[str, Mapping[str, list[Outcome]]] = {}
    waiting = list(start)
    while waiting:
        if (state := waiting.pop()) not in moves:
            moves[state] = {
                str(action): [
                    Outcome(None if done else str(to), float(reward), float(p))
                    for p, to, reward, done in outcomes
                ]
                for action, outcomes in env.P[int(state)].items()
            }
            waiting += [x.to for outcomes in moves[state].values() for x in outcomes if x.to]
    return Maze({state: moves[state] for state in sorted(moves, key=int)}, start, discount, name)


class WaterMaze(gymnasium.Env):
    """The circuit's own Brian2 pool, steered by your agent.

    An action is a direction, anticlockwise from east. An observation is x and y in metres and the
    heading's two components. Episodes are the protocol's trials in turn; a seed, or the end of the
    protocol, starts it again for a new rat.
    """

    def __init__(self, protocol: ProtocolLike = "rmw", params: ParamsLike = None) -> None:
        self._experiment = Experiment.of(protocol, params=params)
        constants = self._experiment.params
        with building(constants.stroke_s) as (network, clock):
            trials = trial_table(1, clock)
            network.add(trials, pool(trials, constants))
        self._program = compile_network(network)
        self._trial = self._experiment.protocol.trials
        self._angles = 2 * np.pi * np.arange(constants.action_cells) / constants.action_cells
        reach = np.array([constants.pool_diameter_m / 2] * 2 + [1, 1], np.float32)
        self.action_space = gymnasium.spaces.Discrete(constants.action_cells)
        self.observation_space = gymnasium.spaces.Box(-reach, reach)
        self._swimming = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._trial == self._experiment.protocol.trials:
            rat = replace(self._experiment, seed=int(self.np_random.integers(2**32)))
            self._table, self._trial = rat.table(0), 0
        self._pool = self._program.start()
        for name, column in self._table.items():
            self._pool[f"trials.{name}"] = column[self._trial]
        self._trial += 1
        return self._advance(), {"trial": self._trial}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if not self._swimming:
            raise gymnasium.error.ResetNeeded("No trial is under way. Call reset() first.")
        if action not in self.action_space:
            raise InputError(f"action cannot be {action!r}. Use 0 to {len(self._angles) - 1}.")
        self._pool["pool.steer_x"] = np.cos(self._angles[action])
        self._pool["pool.steer_y"] = np.sin(self._angles[action])
        seen = self._advance()
        reward, found = float(self._pool["pool.reward"][0]), bool(self._pool["pool.ended"][0])
        return seen, reward, found, not (found or self._swimming), {"trial": self._trial}

    def _advance(self) -> np.ndarray:
        self._pool.advance(self._experiment.params.stroke_s)
        self._swimming = bool(self._pool["pool.swimming"][0])
        seen = [self._pool[f"pool.{name}"][0] for name in ("x", "y", "heading_x", "heading_y")]
        return np.array(seen, np.float32)


gymnasium.register("neuroac/WaterMaze-v0", entry_point=f"{__name__}:WaterMaze")
