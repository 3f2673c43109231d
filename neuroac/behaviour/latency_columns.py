"""What each column of a table of latencies holds, going by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from neuroac.behaviour.arena import SECONDS
from neuroac.behaviour.headers import name_and_unit
from neuroac.behaviour.labels import ANIMALS, KEYS
from neuroac.errors import InputError

COUNTED, FLAGS = ("day", "trial"), ("found", "probe")
# For each role, the names that may stand for it, the surest first.
NAMES = {
    **{
        role: ["|".join(name for name, of in KEYS.items() if of == role)]
        for role in ("rat", *COUNTED)
    },
    **{flag: [flag] for flag in FLAGS},
    "latency": [
        "(mean|average)?(escape)?latency(to(the)?platform)?(mean)?",
        "(?!.*(sem|sd|se|std|error)$)(?!sem|sd).*latenc.*|escapetime|timetoplatform",
        "mean|average|time|s|seconds",
    ],
}
NAMES["rat"].append("subject(id|no|number)|name")
NAMES["day"].append("session|trainingday")
NAMES["trial"].append("trialofday")
WIDE = re.compile(
    rf"(?:escape)?(?:latency)?(?:(?:{'|'.join(ANIMALS)})(?P<rat>\d{{1,6}})|"
    r"(?:(?:day|d)(?P<day>\d{1,6}))?(?:(?:trial|t|(?<!\d))(?P<trial>\d{1,6}))?)(?:latency)?"
)


@dataclass(frozen=True)
class Column:
    text: str
    name: str
    unit: str
    role: str = ""
    labels: dict[str, Any] = field(default_factory=dict)  # that all its latencies share


def score(cells: Sequence[str]) -> int:
    """How many of a row's cells name something known. It is 0 unless latencies are among them."""
    roles = [column.role for column in _understood(cells)]
    return sum(map(bool, roles)) if "latency" in roles else 0


def columns_of(cells: Sequence[str]) -> list[Column]:
    columns = _understood(cells)
    for role in NAMES:
        same = [x.text for x in columns if x.role == role and not x.labels]
        if len(same) > 1:
            raise InputError(f"Both '{same[0]}' and '{same[1]}' could be the {role}. Rename one.")
    return columns


def days_above(columns: list[Column], above: Sequence[str]) -> list[Column]:
    """As where "Day 1" spans the columns "Trial 1" to "Trial 4"."""
    day, dated = None, []
    for k, column in enumerate(columns):
        if k < len(above):
            day = _in_name(name_and_unit(above[k])[0]).get("day", day)
        spanned = day is not None and set(column.labels) == {"trial"}
        dated.append(replace(column, labels={"day": day, **column.labels}) if spanned else column)
    return dated


def _understood(cells: Sequence[str]) -> list[Column]:
    names = [name_and_unit(cell) for cell in cells]
    columns = [
        Column(cell, name, unit or "s") for cell, (name, unit) in zip(cells, names, strict=True)
    ]
    timed = [k for k, column in enumerate(columns) if column.unit in SECONDS]
    wide = _wide({k: columns[k] for k in timed})
    for role, patterns in NAMES.items():
        found = ([k for k in timed if re.fullmatch(x, columns[k].name)] for x in patterns)
        for k in [] if role == "latency" and wide else next(filter(None, found), []):
            columns[k] = replace(columns[k], role=role)
    if any(not columns[k].name.isdigit() for k in wide) or any(x.role for x in columns):
        for k, labels in wide.items():
            columns[k] = replace(columns[k], role="latency", labels=labels)
    return columns


def _wide(columns: dict[int, Column]) -> dict[int, dict[str, Any]]:
    """The columns that each hold one trial, day or rat. Daily means beside trials are left out."""
    labelled = {k: x for k, column in columns.items() if (x := _in_name(column.name))}
    # A bare number heads a trial only in a run from 1, which a row of latencies hardly has.
    bare = [columns[k].text for k in labelled if columns[k].name.isdigit()]
    if bare[:2] != ["1", "2"] or not all(map(str.isdigit, bare)):
        labelled = {k: x for k, x in labelled.items() if not columns[k].name.isdigit()}
    for kind in ({"day", "trial"}, {"trial"}, {"day"}, {"rat"}):
        if len(same := {k: x for k, x in labelled.items() if set(x) == kind}) > 1:
            return same
    return {}


def _in_name(name: str) -> dict[str, Any]:
    match = WIDE.fullmatch(name)
    return {role: int(x) for role, x in match.groupdict().items() if x} if match else {}
