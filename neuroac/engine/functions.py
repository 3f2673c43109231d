"""Brian2's functions as typed source code: built-in ones, random draws and `TimedArray`s."""

import numpy as np

from neuroac.engine.access import Position
from neuroac.engine.arithmetic import Arithmetic, Known, Operand, fold
from neuroac.engine.description import Builtin, Clock, Draw, Table, UnsupportedError
from neuroac.engine.layout import SEED
from neuroac.engine.nest import BOOL, DOUBLE, INT, NeedsPlainLoop, Value, type_name

ON_LANES = {"exp", "log", "sqrt", "floor", "ceil"}
KEEP_TYPE = {"abs": "magnitude({})", "sign": "sign({})", "clip": "clip({}, {}, {})"}
FROM_NUMPY = {"sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"}
FROM_NUMPY |= {"log10", "log1p", "expm1"}


def builtin(maths: Arithmetic, function: Builtin, arguments: list[Operand]) -> Operand:
    name = function.name
    known = [x for x in arguments if isinstance(x, Known)]
    if len(known) == len(arguments):
        if name not in (*KEEP_TYPE, "int"):
            known = [Known(float(x.value)) for x in known]
        return fold(function.evaluate, *known)
    real = maths.common(*arguments, floating=True)
    if name in ON_LANES:
        return maths.call(f"{name}({{}})", real, *arguments)
    if name in KEEP_TYPE:
        return maths.call(KEEP_TYPE[name], maths.common(*arguments), *arguments)
    if name in FROM_NUMPY:
        return maths.one_at_a_time(f"np.{name}({{}})", real, *arguments)
    if name == "int":
        return maths.typed(arguments[0], INT)
    if name == "timestep":
        t, dt = (maths.typed(x, DOUBLE) for x in arguments)
        return maths.typed(maths.nest.apply("(({0} + 0.001 * {1}) / {1})", DOUBLE, t, dt), INT)
    if name == "exprel":
        x = maths.nest.named(maths.typed(arguments[0], DOUBLE))
        template = "(1.0 if abs({0}) < 1e-16 else np.inf if {0} > 717 else np.expm1({0}) / {0})"
        return maths.typed(maths.one_at_a_time(template, DOUBLE, x), real)
    raise UnsupportedError(f"the function {name}()", maths.access.block_name)


def draw(
    maths: Arithmetic, site: Draw, arguments: list[Operand], clock: Clock, cell: Value
) -> Operand:
    access, nest = maths.access, maths.nest
    key = nest.apply(
        f"noise_key({{}}, {site.stream}, {{}})",
        np.dtype(np.uint64),
        access.slot(SEED, INT, "seed"),
        access.read(clock.timestep),
    )

    def sample(distribution: str, dtype: np.dtype) -> Value:
        return nest.apply(f"{distribution}({{}}, {{}}, {type_name(dtype)})", dtype, key, cell)

    given = [*arguments, *(Known(float(x)) for x in site.parameters)]
    if site.distribution in ("uniform", "normal"):
        value = sample(site.distribution, maths.real)
        if not given:
            return value
        mean, deviation = given
        return maths.binary("+", mean, maths.binary("*", deviation, value))
    if cell.wide:
        raise NeedsPlainLoop
    parameters = [nest.named(maths.typed(x, DOUBLE)) for x in given]
    if site.distribution == "poisson":
        ok = nest.apply("(0 <= {} < 2e9)", BOOL, *parameters)
        access.require(ok, parameters[0], ValueError, "poisson() cannot have the mean {}.")
    template = f"{site.distribution}({{}}{', {}' * len(parameters)})"
    return nest.apply(template, INT, sample("uniform", DOUBLE), *parameters)


def look_up(maths: Arithmetic, table: Table, arguments: list[Operand]) -> Value:
    access, nest = maths.access, maths.nest
    fine_dt, oversampling = Known(table.dt / table.oversampling), Known(table.oversampling)
    row = maths.one_at_a_time(
        "clip(({} / {} + 0.5) / {}, 0.0, {})",
        DOUBLE,
        arguments[0],
        fine_dt,
        oversampling,
        Known(table.shape[0] - 1),
    )
    row = nest.named(row)
    ok = nest.apply("({0} == {0})", BOOL, row)
    access.require(ok, row, ValueError, "a TimedArray is read at the time {}.")
    index = maths.typed(row, INT)
    if len(table.shape) == 2:
        column = nest.named(maths.typed(arguments[1], INT))
        access.require_index(column, table.shape[1], "a row of the TimedArray")
        index = maths.call("({} * {} + {})", INT, index, Known(table.shape[1]), column)
    return access.read(table.array, Position(index))
