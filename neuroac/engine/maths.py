"""Functions that work on lanes. In float32, exp and log are polynomials, good to about 2e-7."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuroac.engine.lanes import Number, matched, traced
from neuroac.engine.primitives import where

LN2_HIGH = 355 / 512  # so few bits that its multiples are exact
LN2_LOW = math.log(2) - LN2_HIGH
MANTISSA_BITS, EXPONENT_BIAS = 23, 127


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


@traced
def exp(x: Number) -> Number:
    if x.dtype == np.float64:
        return x.call("exp")
    # exp(x) = 2**n * exp(rest). Adding `shift` rounds n and leaves it in the lowest bits.
    shift = 1.5 * 2**MANTISSA_BITS + EXPONENT_BIAS
    x = clip(x, -88, 89)
    shifted = multiply_add(x, 1 / math.log(2), shift)
    n = shifted - shift
    rest = multiply_add(n, -LN2_LOW, multiply_add(n, -LN2_HIGH, x))
    power = (shifted.view(np.uint32) << MANTISSA_BITS).view(np.float32)
    return power * polynomial(rest, [1 / math.factorial(k) for k in range(7)])


@traced
def log(x: Number) -> Number:
    if x.dtype == np.float64:
        return x.call("log")
    # x = 2**n * m with m between sqrt(1/2) and sqrt(2), and log(m) = 2 atanh((m - 1) / (m + 1)).
    root_half = int(np.float32(math.sqrt(0.5)).view(np.uint32))
    bits = x.view(np.uint32) + ((EXPONENT_BIAS << MANTISSA_BITS) - root_half)
    n = (bits >> MANTISSA_BITS).to(np.int32).to(np.float32) - EXPONENT_BIAS
    m = ((bits & (2**MANTISSA_BITS - 1)) + root_half).view(np.float32)
    s = (m - 1) / (m + 1)
    result = multiply_add(n, math.log(2), s * polynomial(s * s, [2, 2 / 3, 2 / 5, 2 / 7, 2 / 9]))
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
