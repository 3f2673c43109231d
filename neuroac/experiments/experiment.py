"""An experiment: everything that decides what each of its rats will do."""

import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from neuroac.circuit.parts import Parts
from neuroac.errors import InputError, unknown
from neuroac.experiments.plan import Plan
from neuroac.experiments.protocol import Protocol, load_protocol
from neuroac.params import Params, Range, params_for

MODELS = ("combined", "actor-critic")
ENGINES = ("fused", "numpy", "cython", "cpp")
LARGEST_SEED = 2**63 - 1
RATS = Range(1, 1_000_000)
MOST_SWIMS = 40_000_000  # rats times trials; a result takes about 60 bytes for each

Precision = Literal["float32", "float64"]
ProtocolLike = str | os.PathLike[str] | Protocol
ParamsLike = Params | Mapping[str, object] | None


@dataclass(frozen=True)
class Experiment:
    protocol: Protocol
    model: str
    neurons: str
    params: Params
    parts: Parts
    seed: int
    engine: str
    precision: Precision
    plan: Plan = field(compare=False, repr=False)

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
    ) -> "Experiment":
        """Check everything. A mapping of `params` changes the protocol's; a `Params` is whole."""
        protocol = load_protocol(protocol)
        kind, neurons, parts = params_for(neurons), neurons.lower(), parts or Parts()
        if not isinstance(params, Params):
            params = kind().changed({**dict(protocol.apparatus), **(params or {})})
        elif type(params) is not kind:
            raise InputError(f'neurons="{neurons}" needs {kind.__name__} or a dict as params.')
        if parts.field_centres:
            params = params.changed({"place_cells": len(parts.field_centres)})
        if neurons == "rate":
            parts.require_rate()
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) <= LARGEST_SEED:
            raise InputError(f"seed cannot be {seed}. Use a whole number from 0 to 2**63 - 1.")
        engine = _choice("engine", engine, ENGINES)
        precision = precision or ("float32" if engine == "fused" else "float64")
        return cls(
            protocol,
            _choice("model", model, MODELS),
            neurons,
            params,
            parts,
            int(seed),
            engine,
            cast(Precision, _choice("precision", precision, get_args(Precision))),
            Plan(protocol, params),
        )

    def rat_numbers(self, rats: int) -> range:
        rats = RATS.check("rats", rats, int)
        if rats * self.protocol.trials > MOST_SWIMS:
            raise InputError(
                f"{rats:,} rats with {self.protocol.trials:,} trials each are more than the "
                f"{MOST_SWIMS:,} swims that one result may hold. Run fewer rats."
            )
        return range(rats)


def _choice(kind: str, given: str, options: tuple[str, ...]) -> str:
    if str(given).lower() not in options:
        raise unknown(kind, given, options)
    return given.lower()
