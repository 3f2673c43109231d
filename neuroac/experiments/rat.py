"""One rat on the fused engine, which can be paused, inspected, copied and resumed."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from neuroac.circuit.parts import Parts
from neuroac.engine import Program, compile_network
from neuroac.experiments.divergence import DivergenceCheck
from neuroac.experiments.experiment import Experiment, ParamsLike, ProtocolLike
from neuroac.experiments.results import COLUMNS, make_result
from neuroac.experiments.watermaze import build_network
from neuroac.params import Range

RAT_NUMBERS = Range(0, 10**9)


@dataclass(frozen=True)
class Litter:
    """What the rats of an experiment share."""

    program: Program
    check: DivergenceCheck


def litter(experiment: Experiment) -> Litter:
    return _litter(replace(experiment, seed=0))


@lru_cache(maxsize=4)
def _litter(experiment: Experiment) -> Litter:
    program = compile_network(build_network(experiment), experiment.precision)
    return Litter(program, DivergenceCheck(experiment))


class Rat:
    """Rat `number` of the cohort that `neuroac.run` gives with the same arguments.

    `rat["place_to_critic.w"]` reads or sets a variable of its network, in SI units.
    """

    def __init__(
        self,
        protocol: ProtocolLike = "rmw",
        *,
        model: str = "combined",
        neurons: str = "rate",
        params: ParamsLike = None,
        parts: Parts | None = None,
        seed: int = 0,
        number: int = 0,
        precision: str | None = None,
    ) -> None:
        experiment = Experiment.of(
            protocol, model, params, seed, "fused", precision, neurons, parts
        )
        self._start(experiment, RAT_NUMBERS.check("number", number, int), litter(experiment))

    @classmethod
    def of(cls, experiment: Experiment, number: int, shared: Litter) -> "Rat":
        rat = cls.__new__(cls)
        rat._start(experiment, number, shared)
        return rat

    def _start(self, experiment: Experiment, number: int, shared: Litter) -> None:
        self.experiment, self.number, self._check = experiment, number, shared.check
        self._simulation = shared.program.start([experiment.seed, number])
        for name, values in experiment.individual(number).items():
            self[name] = values

    def __getitem__(self, name: str) -> np.ndarray:
        return self._simulation[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._simulation[name] = values

    def __repr__(self) -> str:
        protocol = self.experiment.protocol
        return (
            f"<Rat {self.number}: {self.trials_done} of {protocol.trials} trials, {protocol.name}>"
        )

    @property
    def trials_done(self) -> int:
        return int(self["pool.trials_done"][0])

    def swim(
        self,
        trials: int | None = None,
        *,
        seconds: float | None = None,
        between_chunks: Callable[[], None] | None = None,
    ) -> "Rat":
        """Go on for so many more trials or simulated seconds; by default, to the end."""
        last, duration = self.experiment.protocol.trials, self.experiment.plan.longest_s
        if trials is not None:
            last = min(last, self.trials_done + Range(0, 10**9).check("trials", trials, int))
        if seconds is not None:
            duration = Range(0, 1e12).check("seconds", seconds)
        self._simulation.advance(duration, ("pool.trials_done", last), between_chunks)
        self._check(self.number, self.__getitem__)
        return self

    def copy(self) -> "Rat":
        """A twin that, left unchanged, goes on exactly as this rat does."""
        twin = copy.copy(self)
        twin._simulation = self._simulation.copy()
        return twin

    def columns(self) -> dict[str, np.ndarray]:
        done = self.trials_done
        return {name: self[f"trials.{name}"][:done] for name in COLUMNS}

    def result(self) -> xr.Dataset:
        """The trials finished so far, as `neuroac.run` returns them."""
        columns = {name: column[np.newaxis] for name, column in self.columns().items()}
        return make_result(self.experiment, [self.number], columns)
