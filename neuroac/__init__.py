"""Brian2 circuit models of how an animal learns from reward."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neuroac.circuit.parts import Neuron, Parts, Rule
    from neuroac.experiments.cohort import repeat, run
    from neuroac.experiments.rat import Rat
    from neuroac.experiments.results import load, save
    from neuroac.experiments.watermaze import build
    from neuroac.params import Params, SpikingParams

__version__ = "0.1.0"
__all__ = [
    "Neuron",
    "Params",
    "Parts",
    "Rat",
    "Rule",
    "SpikingParams",
    "build",
    "load",
    "repeat",
    "run",
    "save",
]

# Importing Brian2 takes a second, which `neuroac --help` should not wait for.
_HOMES = {
    "Neuron": "circuit.parts",
    "Params": "params",
    "Parts": "circuit.parts",
    "Rule": "circuit.parts",
    "SpikingParams": "params",
    "Rat": "experiments.rat",
    "build": "experiments.watermaze",
    "load": "experiments.results",
    "repeat": "experiments.cohort",
    "run": "experiments.cohort",
    "save": "experiments.results",
}


def __getattr__(name: str) -> Any:
    if name in ("engine", "plots"):
        return import_module(f"neuroac.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'neuroac' has no attribute {name!r}")
    return getattr(import_module(f"neuroac.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
