"""Protocols: what is done to a rat on which day, read from TOML."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neuroac.errors import InputError, unknown
from neuroac.files import parse_toml, read_text
from neuroac.params import Params, Range

FOLDER = Path(__file__).parent / "protocols"
BUILT_IN = ("rmw", "dmp", "place", "random")
COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")  # anticlockwise
APPARATUS = ("pool_diameter_m", "platform_diameter_m", "timeout_s")
STAGE_KEYS = ("days", "trials", "platform", "move", "order", "release", "timeout_s", "same_day")
TREATMENT_KEYS = ("from_day", "to_day", "lesion", "block", "dopamine_gain")
TRIALS = Range(1, 100_000)
LESIONS = ("place", "critic", "actor", "coordinates", "dopamine")
BLOCKS = ("critic", "actor", "coordinates", "goal")

Lesions = tuple[tuple[str, float], ...]
Site = str | tuple[float, float]  # a compass point, or metres east and north of the centre


@dataclass(frozen=True, kw_only=True)
class Stage:
    days: int
    trials: int
    platforms: tuple[Site, ...]  # none on probe trials
    releases: tuple[Site, ...]
    moves_each_trial: bool
    shuffled: bool
    timeout_s: float | None
    same_day: bool  # starts on the last day of the stage before


@dataclass(frozen=True, kw_only=True)
class Treatment:
    days: range
    lesions: Lesions
    blocks: tuple[str, ...]
    dopamine_gain: float


@dataclass(frozen=True)
class Protocol:
    name: str
    text: str
    apparatus: tuple[tuple[str, Any], ...]
    stages: tuple[Stage, ...]
    treatments: tuple[Treatment, ...]

    @property
    def trials(self) -> int:
        return sum(stage.days * stage.trials for stage in self.stages)


def load_protocol(source: str | os.PathLike[str] | Protocol) -> Protocol:
    """Read a built-in protocol by its name, or a TOML file by its path."""
    if isinstance(source, Protocol):
        return source
    name, path = os.fspath(source), Path(source).expanduser()
    if isinstance(source, str) and name.lower() in BUILT_IN:
        name, path = name.lower(), FOLDER / f"{name.lower()}.toml"
    elif path.name == name and not path.suffix and not path.is_file():
        raise InputError(f"{unknown('protocol', name, BUILT_IN)} Or give the path of a TOML file.")
    elif name in BUILT_IN:
        name = os.path.join(os.curdir, name)
    return parse_protocol(read_text(path, "protocol", megabytes=10), name)


def parse_protocol(text: str, name: str) -> Protocol:
    given = parse_toml(text, name)
    try:
        top = _table(given, (*APPARATUS, "release", "stage", "treatment"))
        if not (listed := _listed(top.get("stage", []))):
            raise InputError("It has no [[stage]]. `neuroac protocol rmw` prints an example.")
        releases = _sites("release", top.get("release", ["N", "E", "S", "W"]))
        stages = tuple(_stage(n, table, releases) for n, table in enumerate(listed, start=1))
        apparatus = tuple((key, Params.check(key, top[key])) for key in APPARATUS if key in top)
        days = sum(stage.days - stage.same_day for stage in stages)
        treatments = tuple(_treatment(table, days) for table in _listed(top.get("treatment", [])))
        protocol = Protocol(name, text, apparatus, stages, treatments)
        TRIALS.check("The number of trials", protocol.trials, int)
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None
    return protocol


def _stage(number: int, given: Any, releases: tuple[Site, ...]) -> Stage:
    try:
        table = _table(given, STAGE_KEYS)
        for key, example in (("trials", "4"), ("platform", '"NE", [0.3, -0.2] or "none"')):
            if key not in table:
                raise InputError(f"'{key}' is missing. Add a line such as {key} = {example}.")
        probe = str(table["platform"]).strip().lower() == "none"
        same_day, timeout = table.get("same_day", False), table.get("timeout_s")
        if not isinstance(same_day, bool) or (same_day and number == 1):
            raise InputError("same_day must be true or false, and needs a stage before it.")
        return Stage(
            days=TRIALS.check("days", table.get("days", 1), int),
            trials=TRIALS.check("trials", table["trials"], int),
            platforms=() if probe else _sites("platform", table["platform"]),
            releases=_sites("release", table["release"]) if "release" in table else releases,
            moves_each_trial=_word(table, "move", ("each day", "each trial")) == "each trial",
            shuffled=_word(table, "order", ("random", "listed")) == "random",
            timeout_s=None if timeout is None else Params.check("timeout_s", timeout),
            same_day=same_day,
        )
    except InputError as error:
        raise InputError(f"stage {number}: {error}") from None


def _treatment(given: Any, days: int) -> Treatment:
    table = _table(given, TREATMENT_KEYS)
    first = Range(1, days).check("from_day", table.get("from_day", 1), int)
    last = Range(first, days).check("to_day", table.get("to_day", days), int)
    if not isinstance(lesions := table.get("lesion", {}), dict):
        raise InputError("lesion needs names and fractions, as in lesion = { dopamine = 0.5 }.")
    if lesions and "to_day" in table:
        raise InputError("A lesion does not heal. Give it a [[treatment]] without to_day.")
    blocks = [str(name).strip().lower() for name in _listed(table.get("block", []))]
    for name in blocks:
        if name not in (*BLOCKS, "all"):
            raise unknown("block", name, (*BLOCKS, "all"))
    return Treatment(
        days=range(first, last + 1),
        lesions=check_lesions(lesions),
        blocks=BLOCKS if "all" in blocks else tuple(blocks),
        dopamine_gain=Range(0, 100).check("dopamine_gain", table.get("dopamine_gain", 1)),
    )


def check_lesions(lesions: Mapping[str, object]) -> Lesions:
    checked = {}
    for spelling, fraction in lesions.items():
        if (name := str(spelling).lower()) not in LESIONS:
            raise unknown("lesion", spelling, LESIONS)
        checked[name] = Range(0, 1).check(f"The fraction of the {name} lesion", fraction)
    return tuple(sorted(checked.items()))


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _table(given: Any, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InputError(f"{given!r} is not a table. Start one with [[stage]] or [[treatment]].")
    table = {}
    for spelling, value in given.items():
        key = spelling.lower()
        if key in table:
            raise InputError(f"'{key}' is given twice, in different letter case. Keep one.")
        if key not in keys and key in APPARATUS:
            raise InputError(f"'{key}' holds for all stages. Move it above the first [[stage]].")
        if key not in keys and key in STAGE_KEYS:
            raise InputError(f"'{key}' belongs to a stage. Move it below a [[stage]] line.")
        if key not in keys and key in TREATMENT_KEYS:
            raise InputError(f"'{key}' belongs to a treatment. Put a [[treatment]] line above it.")
        if key not in keys:
            raise unknown("key", spelling, keys)
        table[key] = value
    return table


def _word(table: Mapping[str, Any], key: str, words: tuple[str, ...]) -> str:
    word = str(table.get(key, words[0])).strip().lower()
    if word not in words:
        raise unknown(key, table[key], words)
    return word


def _sites(key: str, given: Any) -> tuple[Site, ...]:
    several = isinstance(given, list) and given and all(isinstance(x, str | list) for x in given)
    return tuple(_site(key, site) for site in (given if several else [given]))


def _site(key: str, given: Any) -> Site:
    if isinstance(given, str):
        if given.strip().upper() not in COMPASS:
            raise InputError(
                f"{key} {given!r} is not a compass point. Use one of {', '.join(COMPASS)}, "
                "or [east, north] in metres."
            )
        return given.strip().upper()
    pair = isinstance(given, list) and len(given) == 2
    if not pair or not all(type(x) in (int, float) and abs(x) < math.inf for x in given):
        raise InputError(
            f"{key} = {given} is not a place. Use [east, north] in metres from the centre, such "
            'as [0.3, -0.2], a compass point such as "NE", or a list of these.'
        )
    return float(given[0]), float(given[1])
