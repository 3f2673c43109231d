"""An experiment: everything that decides what each of its rats will do."""

import json
import numbers
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, cast, get_args

import numpy as np

from neuroac.circuit.lesions import frailties
from neuroac.circuit.parts import Parts
from neuroac.errors import InputError, unknown
from neuroac.experiments.plan import Plan
from neuroac.experiments.presets import preset_for
from neuroac.experiments.protocol import (
    LESIONS,
    Lesions,
    Protocol,
    check_lesions,
    load_protocol,
    parse_protocol,
)
from neuroac.params import Params, Range, SpikingParams, params_for

MODELS = ("combined", "actor-critic")
ENGINES = ("fused", "numpy", "cython", "cpp")
LARGEST_SEED = 2**63 - 1
RATS = Range(1, 1_000_000)
MOST_SWIMS = 40_000_000  # rats times trials; a result takes about 60 bytes for each

Precision = Literal["float32", "float64"]
ProtocolLike = str | os.PathLike[str] | Protocol
ParamsLike = Params | Mapping[str, object] | None
LesionsLike = Mapping[str, object] | None


@dataclass(frozen=True, kw_only=True)
class Experiment:
    protocol: Protocol
    model: str
    neurons: str
    params: Params
    parts: Parts
    seed: int
    engine: str
    precision: Precision
    lesions: tuple[tuple[int, Lesions], ...] = ()  # each made after so many trials
    past: "tuple[Experiment, int] | None" = None  # the one before, and how many trials it had
    plan: Plan = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        before = self.past[0].plan.trials_before + self.past[1] if self.past else 0
        object.__setattr__(self, "plan", Plan(self.protocol, self.params, self.lesions, before))

    @classmethod
    def of(
        cls,
        protocol: ProtocolLike,
        model: str = "combined",
        params: ParamsLike = None,
        seed: int = 0,
        engine: str = "fused",
        precision: str | None = None,
        neurons: str = "rate",
        parts: Parts | None = None,
        lesions: LesionsLike = None,
        preset: str | None = None,
    ) -> "Experiment":
        """Check everything. A mapping of `params` changes the preset's and the protocol's.

        A `Params` is whole.
        """
        protocol = load_protocol(protocol)
        kind, neurons, parts = params_for(neurons), neurons.lower(), parts or Parts()
        if not isinstance(params, Params):
            start = preset_for(preset, neurons) | dict(protocol.apparatus)
            params = kind().changed({**start, **(params or {})})
        elif preset is not None:
            raise InputError(
                "A whole Params leaves a preset nothing to set. Give params as a dict."
            )
        elif type(params) is not kind:
            raise InputError(f'neurons="{neurons}" needs {kind.__name__} or a dict as params.')
        if parts.field_centres:
            parts.require_fields_in_pool(params)
            params = params.changed({"place_cells": len(parts.field_centres)})
        if neurons == "rate":
            parts.require_rate()
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) <= LARGEST_SEED:
            raise InputError(f"seed cannot be {seed}. Use a whole number from 0 to 2**63 - 1.")
        engine = _choice("engine", engine, ENGINES)
        precision = precision or ("float32" if engine == "fused" else "float64")
        return cls(
            protocol=protocol,
            model=_choice("model", model, MODELS),
            neurons=neurons,
            params=params,
            parts=parts,
            seed=int(seed),
            engine=engine,
            precision=cast(Precision, _choice("precision", precision, get_args(Precision))),
        ).lesioned(lesions or {}, after=0)

    def lesioned(self, lesions: Mapping[str, object], after: int) -> "Experiment":
        made = tuple((name, fraction) for name, fraction in check_lesions(lesions) if fraction)
        if self.model != "combined" and "coordinates" in dict(made):
            raise InputError("The actor-critic has no coordinate cells to lesion.")
        return replace(self, lesions=(*self.lesions, (after, made))) if made else self

    def followed_by(
        self, protocol: ProtocolLike, params: Mapping[str, object], after: int
    ) -> "Experiment":
        """What comes next for rats that have done `after` trials of this experiment."""
        protocol = load_protocol(protocol)
        changed = self.params.changed({**dict(protocol.apparatus), **params})
        for name, value in asdict(changed).items():
            bodily = name.endswith(("_cells", "step_s")) or name == "pool_diameter_m"
            if bodily and value != getattr(self.params, name):
                raise InputError(
                    f"A trained rat cannot go on with {name}={value:g}: its brain was built for "
                    f"{getattr(self.params, name):g}. Keep that value."
                )
        lost = {name: self.plan.treatment[f"{name}_lost"][max(after - 1, 0)] for name in LESIONS}
        lost = {name: fraction for name, fraction in lost.items() if self.has(name)}
        following = replace(self, protocol=protocol, params=changed, lesions=(), past=(self, after))
        following = following.lesioned(lost, after=0)
        for start, made in self.lesions:
            if start == after:  # made since the last trial
                following = following.lesioned(dict(made), after=0)
        return following

    def rat_numbers(self, rats: int) -> range:
        rats = RATS.check("rats", rats, int)
        if rats * self.protocol.trials > MOST_SWIMS:
            raise InputError(
                f"{rats:,} rats with {self.protocol.trials:,} trials each are more than the "
                f"{MOST_SWIMS:,} swims that one result may hold. Run fewer rats."
            )
        return range(rats)

    def table(self, rat: int) -> dict[str, np.ndarray]:
        """One rat's table of trials."""
        last_platform = 0j
        if self.past and self.past[1]:
            before, last = self.past[0].table(rat), self.past[1] - 1
            last_platform = complex(before["platform_x"][last], before["platform_y"][last])
        return self.plan.table(self.seed, rat, last_platform)

    def individual(self, rat: int) -> dict[str, np.ndarray]:
        """The variables, as "group.name", that set one rat apart from the others."""
        values = {f"trials.{name}": column for name, column in self.table(rat).items()}
        sizes = {"place": self.params.place_cells}
        if isinstance(params := self.params, SpikingParams):
            sizes["critic"], sizes["dopamine"] = params.critic_cells, params.dopamine_cells
            sizes["coordinates"] = params.coordinate_cells
        for stream, (name, cells) in enumerate(sizes.items()):
            if self.has(name) and self.plan.treatment[f"{name}_lost"].any():
                order = frailties(cells, np.random.default_rng([self.seed, rat, 2, stream]))
                values[f"{name}.frailty"] = np.tile(order, 2 if name == "coordinates" else 1)
        return values

    def to_attrs(self) -> dict[str, Any]:
        """Text and numbers from which `from_attrs` makes the experiment again."""
        return {
            "protocol": self.protocol.name,
            "protocol_toml": self.protocol.text,
            "model": self.model,
            "neurons": self.neurons,
            "params": json.dumps(asdict(self.params)),
            "parts": self.parts.to_json(),
            "lesions": json.dumps([[after, dict(made)] for after, made in self.lesions]),
            "past": json.dumps(self.past and [self.past[0].to_attrs(), self.past[1]]),
            "seed": self.seed,
            "engine": self.engine,
            "precision": self.precision,
        }

    @classmethod
    def from_attrs(cls, attrs: Mapping[Any, Any]) -> "Experiment":
        experiment = cls.of(
            parse_protocol(attrs["protocol_toml"], attrs["protocol"]),
            params=json.loads(attrs["params"]),
            parts=Parts.from_json(attrs["parts"]),
            **{name: attrs[name] for name in ("model", "neurons", "seed", "engine", "precision")},
        )
        for after, made in json.loads(attrs["lesions"]):
            experiment = experiment.lesioned(made, after)
        past = json.loads(attrs["past"])
        return replace(experiment, past=(cls.from_attrs(past[0]), past[1])) if past else experiment

    def has(self, population: str) -> bool:
        return population not in ("coordinates", "goal") or self.model == "combined"


def _choice(kind: str, given: str, options: tuple[str, ...]) -> str:
    if str(given).lower() not in options:
        raise unknown(kind, given, options)
    return given.lower()
