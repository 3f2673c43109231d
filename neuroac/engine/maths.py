"""Functions that work on lanes. exp and log are polynomials, good to a few last bits."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from neuroac.engine.lanes import Number, matched, traced
from neuroac.engine.primitives import where

LN2_HIGH = 355 / 512  # so few bits that its multiples are exact
LN2_LOW = float(Decimal(2).ln() - Decimal(LN2_HIGH))


@traced
def multiply_add(a: Any, b: Any, c: Any) -> Number:
    a, b, c = matched(a, b, c)
    return a.call("fmuladd", b, c)


def polynomial(x: Number, coefficients: Sequence[float]) -> Number:
    """Estrin's scheme, whose steps wait for each other less than Horner's. Constant term first."""
    terms: list[Any] = list(coefficients)
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        odd_one = terms[-1:] if len(terms) % 2 else []
        terms = [multiply_add(x, high, low) for low, high in pairs] + odd_one
        x = x * x
    return terms[0]


@traced
def clip(x: Number, low: Any, high: Any) -> Number:
    x, low, high = matched(x, low, high)
    x = where(x < low, low, x)
    return where(x > high, high, x)


def _layout_of(dtype: np.dtype) -> tuple[int, int, np.dtype]:
    """A float's bits of mantissa, its exponent's bias, and the unsigned integer of its size."""
    return np.finfo(dtype).nmant, np.finfo(dtype).maxexp - 1, np.dtype(f"u{dtype.itemsize}")


@traced
def exp(x: Number) -> Number:
    if x.dtype == np.float64 and not x.wide:
        return x.call("exp")
    mantissa, bias, unsigned = _layout_of(x.dtype)
    # exp(x) = 2**n * exp(rest). Adding `shift` rounds n and leaves it in the lowest bits.
    shift = 1.5 * 2**mantissa + bias
    x = clip(x, -88, 89) if x.dtype == np.float32 else clip(x, -746, 710)
    shifted = multiply_add(x, 1 / math.log(2), shift)
    n = shifted - shift
    rest = multiply_add(n, -LN2_LOW, multiply_add(n, -LN2_HIGH, x))
    terms = 7 if x.dtype == np.float32 else 14
    series = [1 / math.factorial(k) for k in range(terms)]
    if x.dtype == np.float32:
        return (shifted.view(unsigned) << mantissa).view(x.dtype) * polynomial(rest, series)
    # In two halves, 2**n reaches the largest and the subnormal numbers too.
    half = multiply_add(n, 0.5, shift)
    result = multiply_add(rest, polynomial(rest, series[1:]), 1)
    for part in (half, n - (half - shift) + shift):
        result = result * (part.view(unsigned) << mantissa).view(x.dtype)
    return result


@traced
def log(x: Number) -> Number:
    if x.dtype == np.float64 and not x.wide:
        return x.call("log")
    mantissa, bias, unsigned = _layout_of(x.dtype)
    subnormal = x < np.finfo(x.dtype).smallest_normal
    normal = where(subnormal, x * 2.0**mantissa, x)
    # x = 2**n * m with m between sqrt(1/2) and sqrt(2), and log(m) = 2 atanh((m - 1) / (m + 1)).
    root_half = int(x.dtype.type(math.sqrt(0.5)).view(unsigned))
    bits = normal.view(unsigned) + ((bias << mantissa) - root_half)
    n = (bits >> mantissa).to(np.int32).to(x.dtype) - bias
    n = where(subnormal, n - mantissa, n)
    m = ((bits & (2**mantissa - 1)) + root_half).view(x.dtype)
    s = (m - 1) / (m + 1)
    series = [2 / (2 * k + 1) for k in range(5 if x.dtype == np.float32 else 11)]
    result = multiply_add(n, math.log(2), s * polynomial(s * s, series))
    special = where(x == 0, -math.inf, where(x < 0, math.nan, x))
    return where((x > 0) & (x < math.inf), result, special)


@traced
def sqrt(x: Number) -> Number:
    return x.call("sqrt")


@traced
def floor(x: Number) -> Number:
    return x.call("floor")


@traced
def ceil(x: Number) -> Number:
    return x.call("ceil")


@traced
def magnitude(x: Number) -> Number:
    return x.call("fabs") if x.dtype.kind == "f" else where(x < 0, -x, x)


@traced
def sign(x: Number) -> Number:
    return where(x > 0, 1, where(x < 0, -1, x))
