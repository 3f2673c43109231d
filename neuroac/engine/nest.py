"""The body of one generated function: nested loops, and typed values that know their loop."""

import itertools
import re
from dataclasses import dataclass, field, replace

import numpy as np

BOOL, INT, DOUBLE = np.dtype(bool), np.dtype(np.int64), np.dtype(np.float64)


class NeedsPlainLoop(Exception):
    """The block cannot be run on lanes, and has to be written again for one cell at a time."""


@dataclass(frozen=True)
class Value:
    """Source code for a value, which changes only with the loop at `level` (0: never)."""

    code: str
    dtype: np.dtype
    level: int = 0
    wide: bool = False
    factors: tuple["Value", ...] = ()  # of a product


@dataclass
class Scope:
    header: str | None
    lines: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)  # run after the loops inside
    only_if: str | None = None


def type_name(dtype: np.dtype) -> str:
    return "boolean" if dtype == BOOL else dtype.name


class Nest:
    """Each value is computed in the outermost loop that it can be."""

    def __init__(self) -> None:
        self.scopes = [Scope(None)]
        self.short_loops = False  # if so, unrolling would only make them slower to start
        self._counter = itertools.count()

    @property
    def depth(self) -> int:
        return len(self.scopes) - 1

    def fresh(self, hint: str) -> str:
        # Brian2's own names start with _, and may differ between builds of one network.
        stem = hint if re.fullmatch(r"[A-Za-z]\w*", hint, re.ASCII) else "t"
        return f"{stem}_{next(self._counter)}"

    def add(self, line: str, level: int = -1) -> None:
        self.scopes[level].lines.append(line)

    def named(self, value: Value, hint: str = "t") -> Value:
        if value.code.isidentifier() or value.code.isdigit():
            return value
        name = self.fresh(hint)
        self.add(f"{name} = {value.code}", value.level)
        return replace(value, code=name)

    def apply(self, template: str, dtype: np.dtype, *operands: Value) -> Value:
        level = max(operand.level for operand in operands)
        codes = [(x if x.level == level else self.named(x)).code for x in operands]
        return Value(template.format(*codes), dtype, level, any(x.wide for x in operands))

    def loop(self, *limits: Value, step: int = 1) -> Value:
        """Open a loop over range(*limits), and return its counter."""
        bounds = [self.named(limit, "n").code for limit in limits]
        if step > 1:
            bounds = [*["0", *bounds][-2:], str(step)]
        if bounds == ["1"]:
            self.scopes.append(Scope(None))
            return Value("0", INT)
        counter = self.fresh("i")
        self.scopes.append(Scope(f"for {counter} in range({', '.join(bounds)}):"))
        if self.short_loops:
            self.add(f"not_unrolled({counter})")
        return Value(counter, INT, self.depth)

    def close_loops(self) -> None:
        self.scopes = [Scope(None, self.lines())]

    def lines(self) -> list[str]:
        inner: list[str] = []
        for scope in reversed(self.scopes):
            inner = scope.lines + inner + scope.closing
            for header in (scope.header, scope.only_if and f"if {scope.only_if}:"):
                if header:
                    inner = [header, *indented(inner or ["pass"])]
        return inner


def indented(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]
