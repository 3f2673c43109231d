"""Sixteen numbers as one Numba value, and functions that serve one number or sixteen.

Explicit lanes, in place of the compiler's own vectoriser, need no `fastmath`: NaN keeps its
meaning, and a sum has the same order on every CPU and whatever else is in the network.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.datamodel import default_manager
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numba.np.numpy_support import as_dtype

WIDTH = 16
POINTER = types.CPointer(types.uint8)
Function = TypeVar("Function", bound=Callable[..., Any])


class Lanes(types.Type):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, llvm_type(as_dtype(lanes.element), wide=True))


def llvm_type(dtype: np.dtype, wide: bool = False) -> ir.Type:
    if dtype.kind == "f":
        element = ir.FloatType() if dtype.itemsize == 4 else ir.DoubleType()
    else:
        element = ir.IntType(1 if dtype.kind == "b" else 8 * dtype.itemsize)
    return ir.VectorType(element, WIDTH) if wide else element


def _arithmetic(on_floats: str, on_integers: str, swap: bool = False) -> Callable[..., "Number"]:
    def method(self: "Number", other: Any) -> "Number":
        a, b = matched(other, self) if swap else matched(self, other)
        instruction = getattr(a.builder, on_floats if a.dtype.kind == "f" else on_integers)
        return a.like(instruction(a.value, b.value))

    return method


def _comparison(sign: str) -> Callable[..., Any]:
    def method(self: "Number", other: Any) -> "Number":
        a, b = matched(self, other)
        on_floats = "fcmp_unordered" if sign == "!=" else "fcmp_ordered"
        name = {"f": on_floats, "i": "icmp_signed"}.get(a.dtype.kind, "icmp_unsigned")
        return a.like(getattr(a.builder, name)(sign, a.value, b.value), bool)

    return method


class Number:
    """One number or a set of lanes, while a function is compiled. Operators emit LLVM code."""

    def __init__(self, builder: ir.IRBuilder, value: Any, dtype: Any) -> None:
        self.builder, self.value, self.dtype = builder, value, np.dtype(dtype)
        self.wide = isinstance(value.type, ir.VectorType)

    def like(self, value: Any, dtype: Any = None) -> "Number":
        return Number(self.builder, value, self.dtype if dtype is None else dtype)

    def spread(self) -> "Number":
        """Copy one number to every lane."""
        if self.wide:
            return self
        empty = ir.Constant(llvm_type(self.dtype, wide=True), ir.Undefined)
        first = self.builder.insert_element(empty, self.value, ir.IntType(32)(0))
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
        return self.like(self.builder.shuffle_vector(first, empty, zeros))

    def to(self, dtype: Any) -> "Number":
        old, new = self.dtype, np.dtype(dtype)
        if new.kind == "b" and old.kind != "b":
            return self != 0
        if llvm_type(new) == llvm_type(old):
            return self.like(self.value, new)
        grows = new.itemsize >= old.itemsize
        if old.kind == new.kind == "f":
            name = "fpext" if grows else "fptrunc"
        elif new.kind == "f":
            name = "sitofp" if old.kind == "i" else "uitofp"
        elif old.kind == "f":
            name = "fptosi"
        else:
            name = ("sext" if old.kind == "i" else "zext") if grows else "trunc"
        return self.like(getattr(self.builder, name)(self.value, llvm_type(new, self.wide)), new)

    def view(self, dtype: Any) -> "Number":
        """The same bits as another type."""
        target = llvm_type(np.dtype(dtype), self.wide)
        return self.like(self.builder.bitcast(self.value, target), dtype)

    def call(self, intrinsic: str, *others: "Number") -> "Number":
        """Apply one of LLVM's floating-point intrinsics."""
        operands = [number.value for number in (self, *others)]
        suffix = f"v{WIDTH}" * self.wide + f"f{8 * self.dtype.itemsize}"
        kind = ir.FunctionType(self.value.type, [self.value.type] * len(operands))
        name = f"llvm.{intrinsic}.{suffix}"
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.like(self.builder.call(function, operands))

    def __neg__(self) -> "Number":
        return self * -1

    __add__ = __radd__ = _arithmetic("fadd", "add")
    __mul__ = __rmul__ = _arithmetic("fmul", "mul")
    __sub__, __rsub__ = _arithmetic("fsub", "sub"), _arithmetic("fsub", "sub", swap=True)
    __truediv__ = _arithmetic("fdiv", "")
    __and__, __or__, __xor__ = (_arithmetic("", name) for name in ("and_", "or_", "xor"))
    __lshift__, __rshift__ = _arithmetic("", "shl"), _arithmetic("", "lshr")
    __lt__, __le__, __gt__, __ge__ = (_comparison(sign) for sign in ("<", "<=", ">", ">="))
    __eq__: Callable[..., Any] = _comparison("==")
    __ne__: Callable[..., Any] = _comparison("!=")


def matched(*operands: Any) -> list[Number]:
    """Bring numbers and Python literals to the type and width of the widest number."""
    lead = max((x for x in operands if isinstance(x, Number)), key=lambda x: x.wide)
    numbers = [
        x.to(lead.dtype)
        if isinstance(x, Number)
        else lead.like(llvm_type(lead.dtype)(lead.dtype.type(x).item()))
        for x in operands
    ]
    return [number.spread() if lead.wide else number for number in numbers]


def _trace(function: Any, builder: ir.IRBuilder, kinds: Sequence[Any], values: Any) -> Any:
    arguments: list[Any] = []
    for kind, value in zip(kinds, values, strict=True):
        if isinstance(kind, types.NumberClass):
            arguments.append(as_dtype(kind.instance_type))
        elif kind == POINTER:
            arguments.append(value)
        else:
            element = kind.element if isinstance(kind, Lanes) else types.unliteral(kind)
            arguments.append(Number(builder, value, as_dtype(element)))
    return function(*arguments)


def _result_type(function: Any, kinds: Sequence[Any]) -> types.Type:
    """Find what a function returns by tracing it into a module that is thrown away."""

    parameters = [default_manager[kind].get_value_type() for kind in kinds]
    scratch = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), parameters), "scratch")
    result = _trace(function, ir.IRBuilder(scratch.append_basic_block()), kinds, scratch.args)
    if not isinstance(result, Number):
        return types.none if result is None else POINTER
    return Lanes(from_dtype(result.dtype)) if result.wide else from_dtype(result.dtype)


def _register(function: Any, patterns: Sequence[tuple[Any, ...]], lanes_only: bool) -> None:
    results: dict[tuple[Any, ...], types.Type] = {}

    class Typing(AbstractTemplate):
        key = function

        def generic(self, kinds: tuple[Any, ...], keywords: Any) -> Any:
            if lanes_only and not any(isinstance(kind, Lanes) for kind in kinds):
                return None
            if kinds not in results:
                results[kinds] = _result_type(function, kinds)
            return results[kinds](*kinds)

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        result = _trace(function, builder, signature.args, values)
        if result is None:
            return context.get_dummy_value()
        return result.value if isinstance(result, Number) else result

    infer_global(function, types.Function(Typing))
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


def traced(function: Function) -> Function:
    """Make a function of `Number`s callable from a kernel, where it is expanded in place."""
    _register(function, [(types.VarArg(types.Any),)], lanes_only=False)
    return function


def _register_operators() -> None:
    scalars = (types.Number, types.Boolean)
    pairs = [(Lanes, Lanes), *((Lanes, s) for s in scalars), *((s, Lanes) for s in scalars)]
    arithmetic = ("add", "sub", "mul", "truediv", "and_", "or_", "xor")
    for name in (*arithmetic, "lt", "le", "gt", "ge", "eq", "ne"):
        _register(getattr(operator, name), pairs, lanes_only=True)
    _register(operator.neg, [(Lanes,)], lanes_only=True)


_register_operators()
