"""Read a Brian2 network into a description, and write results back.

Brian2 still parses, checks units, integrates and schedules. Only its last step, code
generation, is intercepted. Every use of Brian2's internals is in this module.
"""

import inspect
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import brian2 as b2
import numpy as np
from brian2.codegen.runtime.numpy_rt import NumpyCodeObject
from brian2.codegen.translation import make_statements
from brian2.core.functions import DEFAULT_FUNCTIONS
from brian2.core.variables import ArrayVariable, Constant, DynamicArrayVariable
from brian2.devices.device import RuntimeDevice
from brian2.input.timedarray import _find_K
from brian2.synapses.synapses import SynapticPathway

from neuroac.engine import description as d
from neuroac.engine.description import UnsupportedError

DISTRIBUTIONS = {"rand": "uniform", "randn": "normal", "poisson": "poisson"}


class CodeRequest:
    """What Brian2 asked to have generated. It stands in for the code object, and is inert."""

    def __init__(self, **request: Any) -> None:
        self.request = request

    def before_run(self) -> None:
        pass

    def after_run(self) -> None:
        pass


PUSH_SPIKES = CodeRequest()  # without delays there is no queue to push to


@contextmanager
def generating_with(generate: Callable[..., Any]) -> Iterator[None]:
    """Send the device's requests for code to `generate`, so that nothing is compiled."""
    device = b2.get_device()
    if not isinstance(device, RuntimeDevice):
        raise UnsupportedError("a standalone device", "set_device")
    hooks = {"code_object": generate, "code_object_class": lambda *_, **__: NumpyCodeObject}
    vars(device).update(hooks)
    try:
        yield
    finally:
        for name in hooks:
            del vars(device)[name]


def number_draws(
    code: str, variables: Mapping[str, Any], streams: Iterator[int]
) -> tuple[str, dict[str, tuple[Any, d.Draw]]]:
    """Give each call of a random function a name and a stream of its own."""
    draws = {}

    def rename(call: re.Match[str]) -> str:
        function = variables.get(call[1])
        if isinstance(function, b2.BinomialFunction):
            sampler = function.implementations["numpy"].get_code(None)
            held = inspect.getclosurevars(sampler).nonlocals
            if "loc" in held:
                draw = d.Draw("normal", next(streams), (held["loc"], held["scale"]))
            else:
                draw = d.Draw("binomial", next(streams), (held["n"], held["p"]))
        elif call[1] in DISTRIBUTIONS and function is DEFAULT_FUNCTIONS[call[1]]:
            draw = d.Draw(DISTRIBUTIONS[call[1]], next(streams))
        else:
            return call[0]
        draws[f"_draw_{draw.stream}"] = (function, draw)
        return f"_draw_{draw.stream}("

    return re.sub(r"\b(\w+)\s*\(", rename, re.sub(r"#.*", "", code)), draws


class Capture:
    """A network's description, and the way back to the objects that it came from."""

    def __init__(self, network: b2.Network, namespace: Mapping[str, Any]) -> None:
        self.network = network
        self.description = d.Description(time=float(network.t_))
        self._arrays: dict[Any, d.Array] = {}
        self._clocks: dict[Any, d.Clock] = {}
        self._grids: dict[str, d.Grid | None] = {}
        self._monitors: dict[str, Any] = {}
        self._streams = itertools.count()

        objects = network.sorted_objects
        _refuse_unsupported_objects(network, objects)
        self._prepare(objects, namespace)
        for obj in objects:
            self._clock(obj.clock)
            for code in obj.code_objects if obj.active else []:
                if not hasattr(code, "request"):
                    raise UnsupportedError("ready-made code objects", obj.name)
                if code.request:
                    self.description.blocks.append(self._block(obj, **code.request))

    @property
    def draws_noise(self) -> bool:
        blocks = self.description.blocks
        return any(isinstance(x, d.Draw) for block in blocks for x in block.names.values())

    def write_back(
        self,
        time: float,
        state: Mapping[d.Array, np.ndarray],
        records: Mapping[str, Mapping[str, np.ndarray]],
    ) -> None:
        """Leave the Brian2 objects as their own run would have."""
        fired = {b.events.array for b in self.description.blocks if isinstance(b, d.Threshold)}
        for variable, array in self._arrays.items():
            if array in state:
                variable.set_value(state[array])
            if array in fired:  # Brian2 forgets the last step's spikes when a run ends
                variable.get_value()[-1] = 0
        for name, columns in records.items():
            monitor = self._monitors[name]
            for column, values in columns.items():
                variable = monitor.variables[column]
                start = len(variable.get_value())
                size = start + len(values)
                variable.resize((size, *values.shape[1:]) if values.ndim > 1 else size)
                variable.get_value()[start:] = values
                if not isinstance(monitor, b2.EventMonitor):
                    monitor.variables["N"].set_value(size)
        self.network.t_ = time
        for obj in self.network.sorted_objects:
            if isinstance(obj, b2.Group):
                obj._check_for_invalid_states()
        self.network.after_run()

    def _prepare(self, objects: list[Any], namespace: Mapping[str, Any]) -> None:
        network = self.network
        network._clocks = {obj.clock for obj in objects}
        for clock in network._clocks:
            clock.set_interval(network.t, network.t)
        device = b2.get_device()

        def generate(**request: Any) -> Any:
            if request["template_name"].startswith(("group_", "synapses_create")):
                return type(device).code_object(device, **request)  # needed at once
            return CodeRequest(**request)

        # A pathway keeps this code object between runs, so it must get its own back.
        pathways = {p: p._pushspikes_codeobj for p in objects if isinstance(p, SynapticPathway)}
        try:
            for pathway in pathways:
                pathway._pushspikes_codeobj = PUSH_SPIKES
            with generating_with(generate):
                network.before_run(namespace)
        finally:
            for pathway, code in pathways.items():
                pathway._pushspikes_codeobj = code

    def _block(
        self,
        runner: Any,
        *,
        owner: Any,
        template_name: str,
        abstract_code: Mapping[Any, str],
        variables: Mapping[str, Any],
        variable_indices: Mapping[str, str],
        template_kwds: Mapping[str, Any] | None,
        override_conditional_write: set[str],
        **_: Any,
    ) -> d.Block:
        if template_name not in self.KINDS:
            raise UnsupportedError(f"the '{template_name}' template", runner.name)
        code, draws = number_draws(abstract_code[None], variables, self._streams)
        known = {**variables, **{name: function for name, (function, _) in draws.items()}}
        once, each = make_statements(code, known, b2.prefs.core.default_float_dtype)
        if template_name != "stateupdate":
            for statement in once:
                if isinstance(variables.get(statement.var), ArrayVariable):
                    raise SyntaxError(
                        f"'{runner.name}' writes to the shared variable {statement.var}, "
                        "which Brian2 allows only in run_regularly."
                    )
        names: dict[str, d.Meaning] = {name: draw for name, (_, draw) in draws.items()}
        for name, variable in variables.items():
            flag = getattr(getattr(variable, "conditional_write", None), "name", None)
            if flag in override_conditional_write:
                flag = None
            if meaning := self._meaning(name, variable, variable_indices[name], flag, owner):
                names[name] = meaning
        return self.KINDS[template_name](
            self,
            runner,
            template_kwds or {},
            name=runner.name,
            owner=owner.name,
            clock=self._clock(runner.clock),
            names=names,
            once=[_statement(statement) for statement in once],
            each=[_statement(statement) for statement in each],
        )

    def _meaning(
        self, name: str, variable: Any, index: str, flag: str | None, owner: Any
    ) -> d.Meaning | None:
        if isinstance(variable, Constant):
            return d.Constant(np.asarray(variable.value).item())
        if isinstance(variable, ArrayVariable):
            if variable.scalar and variable.constant and variable.read_only:
                return d.Constant(variable.get_value().item())
            return d.Variable(self._array(variable), index, flag)
        if isinstance(variable, b2.TimedArray):
            if variable not in self._arrays:
                values = np.array(variable.values).ravel()
                self._arrays[variable] = d.Array(variable.name, "values", values, read_only=True)
            oversampling = _find_K(owner.clock.dt_, variable.dt)
            return d.Table(self._arrays[variable], variable.values.shape, variable.dt, oversampling)
        if not isinstance(variable, b2.Function) or isinstance(variable, b2.BinomialFunction):
            return None
        if variable is not DEFAULT_FUNCTIONS.get(name):
            raise UnsupportedError(f"user-defined functions such as {name}()", owner.name)
        return d.Builtin(name, variable.pyfunc)

    def _array(self, variable: Any) -> d.Array:
        if variable not in self._arrays:
            try:
                owner, grid = variable.owner.name, self._grid_of_variable(variable)
            except (AttributeError, ReferenceError):  # a linked variable outlives its group
                owner, grid = "", None
            self._arrays[variable] = d.Array(
                owner,
                variable.name,
                np.array(variable.get_value()).ravel(),
                grid,
                read_only=variable.read_only and variable.constant,
                # In float32 the time of a spike would lose its last steps within minutes.
                keep_precision=variable.dim is b2.second.dim and not variable.constant,
            )
        return self._arrays[variable]

    def _clock(self, clock: Any) -> d.Clock:
        if clock.name not in self._clocks:
            t, timestep = (self._array(clock.variables[name]) for name in ("t", "timestep"))
            self._clocks[clock.name] = d.Clock(float(clock.dt_), t, timestep)
            self.description.clocks.append(self._clocks[clock.name])
        return self._clocks[clock.name]

    def _grid_of_variable(self, variable: Any) -> d.Grid | None:
        per_synapse = isinstance(variable, DynamicArrayVariable) and not (
            variable.scalar or variable.name in ("N_incoming", "N_outgoing")
        )
        return self._grid(variable.owner) if per_synapse else None

    def _grid(self, group: Any) -> d.Grid | None:
        if not isinstance(group, b2.Synapses):
            return None
        if group.name not in self._grids:
            self._grids[group.name] = _all_to_all(group)
        return self._grids[group.name]

    def _events(self, group: Any, event: str) -> d.Events:
        return d.Events(self._array(group.variables[f"_{event}space"]), _cells(group))

    def _update(self, runner: Any, options: Any, **common: Any) -> d.Block:
        return d.Update(size=common["names"]["N"].value, grid=self._grid(runner.group), **common)

    def _threshold(self, runner: Any, options: Any, **common: Any) -> d.Block:
        events = self._events(runner.group, runner.event)
        return d.Threshold(events=events, refractory=options["_uses_refractory"], **common)

    def _reset(self, runner: Any, options: Any, **common: Any) -> d.Block:
        return d.Reset(events=self._events(runner.group, runner.event), **common)

    def _sum(self, runner: Any, options: Any, **common: Any) -> d.Block:
        return d.Sum(
            target=self._array(options["_target_var"]),
            cells=_cells(runner.target),
            cell_of_synapse=self._array(options["_index_var"]),
            onto_pre=options["_index_var"].name == "_synaptic_pre",
            grid=self._grid(runner.group),
            **common,
        )

    def _pathway(self, runner: Any, options: Any, **common: Any) -> d.Block:
        return d.Pathway(
            events=self._events(runner.source, runner.event),
            cell_of_synapse=self._array(runner.synapse_sources),
            from_pre=runner.prepost == "pre",
            grid=self._grid(runner.synapses),
            **common,
        )

    def _spike_source(self, runner: Any, options: Any, **common: Any) -> d.Block:
        period = runner.variables["_period_bins"].get_value().item()
        return d.SpikeSource(events=self._events(runner, "spike"), period_steps=period, **common)

    def _columns(self, monitor: Any, names: Any) -> dict[str, np.ndarray]:
        self._monitors[monitor.name] = monitor
        return {name: np.array(monitor.variables[name].get_value()[:0]) for name in sorted(names)}

    def _state_monitor(self, runner: Any, options: Any, **common: Any) -> d.Block:
        columns = self._columns(runner, ["t", *options["_recorded_variables"]])
        cells = self._array(runner.variables["_indices"])
        return d.StateMonitor(columns=columns, cells=cells, **common)

    def _event_monitor(self, runner: Any, options: Any, **common: Any) -> d.Block:
        columns = self._columns(runner, options["record_variables"])
        events = self._events(runner.source, runner.event)
        return d.EventMonitor(columns=columns, events=events, **common)

    def _rate_monitor(self, runner: Any, options: Any, **common: Any) -> d.Block:
        columns = self._columns(runner, ["t", "rate"])
        return d.RateMonitor(columns=columns, events=self._events(runner.source, "spike"), **common)

    KINDS: Mapping[str, Callable[..., d.Block]] = {
        "stateupdate": _update,
        "threshold": _threshold,
        "reset": _reset,
        "summed_variable": _sum,
        "synapses": _pathway,
        "spikegenerator": _spike_source,
        "statemonitor": _state_monitor,
        "spikemonitor": _event_monitor,
        "ratemonitor": _rate_monitor,
    }


def _refuse_unsupported_objects(network: b2.Network, objects: list[Any]) -> None:
    if isinstance(network, b2.MagicNetwork):
        raise UnsupportedError("the magic network; pass Network(collect())", network.name)
    for obj in objects:
        if not isinstance(obj.clock, b2.Clock):
            raise UnsupportedError("clocks without a fixed dt (EventClock, run_at)", obj.name)
        if not obj.active:
            continue
        if isinstance(obj, b2.NetworkOperation):
            raise UnsupportedError("NetworkOperation (@network_operation)", obj.name)
        if isinstance(obj, b2.SpatialNeuron):
            raise UnsupportedError("SpatialNeuron", obj.name)
        if type(obj).run is not b2.BrianObject.run or "run" in vars(obj):
            raise UnsupportedError("objects with their own run method", obj.name)
        if str(getattr(obj, "method_choice", "")).lower().startswith("gsl"):
            raise UnsupportedError("GSL integrators", obj.name)
        if isinstance(obj, SynapticPathway):
            _refuse_delays(obj)


def _refuse_delays(pathway: Any) -> None:
    if not pathway.synapses._connect_called:
        raise TypeError(f"'{pathway.synapses.name}' has no synapses: call its connect() first.")
    in_flight = any(len(slot) for slot in pathway.queue._full_state()[1])
    if in_flight or np.any(pathway._delays.get_value() >= pathway.source.clock.dt_ / 2):
        raise UnsupportedError("synaptic delays", pathway.name)


def _cells(group: Any) -> range:
    start = getattr(group, "start", 0)
    if getattr(group, "contiguous", True) is False:
        raise UnsupportedError("subgroups that are not one slice", group.name)
    return range(start, start + len(group))


def _all_to_all(synapses: b2.Synapses) -> d.Grid | None:
    pre, post = _cells(synapses.source), _cells(synapses.target)
    if len(synapses) != len(pre) * len(post) or len(synapses) < 2:
        return None
    sources, targets = (
        synapses.variables[name].get_value().reshape(len(pre), len(post))
        for name in ("_synaptic_pre", "_synaptic_post")
    )
    if (np.array(pre) != sources.T).any() or (targets != np.array(post)).any():
        return None
    # A row is processed many cells at a time, so it should be what a spike reaches, or long.
    fired_by = {pathway.prepost for pathway in synapses._pathways}
    if fired_by and min(len(pre), len(post)) > 1:
        return d.Grid(pre, post, rows_are_pre="pre" in fired_by)
    return d.Grid(pre, post, rows_are_pre=len(post) >= len(pre))


def _statement(statement: Any) -> d.Statement:
    expression = statement.expr
    if statement.used_boolean_variables and np.issubdtype(statement.dtype, np.floating):
        # As in Brian2's compiled targets, int(flag) * x is 0 when the flag is off, even if x
        # is not finite.
        cases = list(statement.boolean_simplified_expressions.items())
        expression = cases.pop()[1]
        for flags, simplified in cases:
            condition = " and ".join(flag if on else f"(not {flag})" for flag, on in flags)
            expression = f"({simplified}) if {condition} else ({expression})"
    return d.Statement(statement.var, statement.op.replace(":", ""), expression)
