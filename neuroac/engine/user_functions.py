"""Compile a user's function apart from the kernel, which can then be cached whatever it does."""

from typing import Any

import numba
import numpy as np

from neuroac.engine.description import UnsupportedError, UserFunction
from neuroac.engine.nest import type_name

# An exception cannot cross a C call, so it comes back as 0.
WRAPPER = """
def wrapper(numbers):
    try:
        numbers[0] = function({})
    except Exception:
        return 0
    return 1
"""


def compile_function(function: UserFunction, dtypes: tuple[np.dtype, ...], where: str) -> Any:
    """A C function that takes its arguments from an array of doubles, and puts its result there."""
    arguments = [f"numba.{type_name(dtype)}(numbers[{k}])" for k, dtype in enumerate(dtypes)]
    names: dict[str, Any] = {"function": function.function, "numba": numba}
    exec(WRAPPER.format(", ".join(arguments)), names)
    try:
        return numba.cfunc("int32(CPointer(float64))", error_model="numpy")(names["wrapper"])
    except Exception as error:  # Numba's own errors have no common base
        feature = f"user-defined functions that Numba cannot compile ({function.name})"
        raise UnsupportedError(feature, where) from error
