"""A user's Brian2 function as a Python function of plain numbers, fit for Numba."""

import dis
import inspect
import random
from types import CellType, FunctionType, ModuleType
from typing import Any

import brian2 as b2
import numpy as np
from brian2.units import unitsafefunctions
from numba.extending import register_jitable

from neuroac.engine.description import UnsupportedError, UserFunction

RETURNS: dict[Any, type] = {"integer": np.int64, "boolean": bool}
STATEFUL = "that keep a state or draw random numbers"


def user_function(name: str, function: b2.Function, owner: Any) -> UserFunction:
    plain = _WithoutUnits(name, owner.name)
    if function.auto_vectorise:
        raise plain.refusal(STATEFUL)
    python = function.pyfunc
    if "numpy" in function.implementations:
        given = function.implementations["numpy"].get_code(owner)
        if getattr(given, "__module__", None) != b2.Function.__module__:  # not Brian2's wrapper
            python = given or python
    python = getattr(python, "_orig_func", python)
    if not (inspect.isfunction(python) or isinstance(python, np.ufunc)):
        raise plain.refusal("that are not written in Python")
    returns = np.dtype(RETURNS.get(function._return_type, float))
    return UserFunction(name, plain.of(python), returns, plain.reads_values)


class _WithoutUnits:
    """Copies a function and all that it refers to, with quantities as numbers in SI units."""

    def __init__(self, name: str, where: str) -> None:
        self.name, self.where, self.reads_values = name, where, False
        self._begun: list[Any] = []

    def refusal(self, reason: str) -> UnsupportedError:
        return UnsupportedError(f"user-defined functions {reason} ({self.name})", self.where)

    def of(self, value: Any, attributes: tuple[str, ...] = ()) -> Any:
        name = getattr(value, "__name__", "")
        if isinstance(getattr(value, "__self__", None), np.random.RandomState | random.Random):
            raise self.refusal(STATEFUL)  # Numba has a generator of its own, which no seed reaches
        if inspect.ismodule(value):
            module = ModuleType(name)
            for attribute in vars(value).keys() & attributes:
                others = tuple(x for x in attributes if x != attribute)
                setattr(module, attribute, self.of(getattr(value, attribute), others))
            return module
        if value is getattr(unitsafefunctions, name, None) and hasattr(np, name):
            return getattr(np, name)
        if isinstance(value, b2.Function) and type(value) is b2.Function:
            value = value.pyfunc
        if inspect.isfunction(value) and not value.__module__.startswith("numpy"):
            return self._function(getattr(value, "_orig_func", value))
        self.reads_values |= not (callable(value) or isinstance(value, b2.Unit))
        return np.asarray(value)[()] if isinstance(value, b2.Quantity) else value

    def _function(self, function: FunctionType) -> Any:
        code = function.__code__
        if function in self._begun:
            raise self.refusal("that call themselves")
        if any(x.opname == "STORE_DEREF" for x in dis.get_instructions(code)):
            raise self.refusal(STATEFUL)
        self._begun.append(function)
        outer, names = inspect.getclosurevars(function), code.co_names
        copy = FunctionType(
            code,
            {name: self.of(value, names) for name, value in outer.globals.items()},
            None,
            tuple(self.of(value) for value in function.__defaults__ or ()),
            tuple(CellType(self.of(outer.nonlocals[name], names)) for name in code.co_freevars),
        )
        self._begun.pop()
        return register_jitable(error_model="numpy", boundscheck=True)(copy)
