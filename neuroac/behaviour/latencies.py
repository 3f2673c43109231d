"""A laboratory's table of escape latencies, long or wide, as one row for each swim."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from neuroac.behaviour.arena import SECONDS, UNITS
from neuroac.behaviour.cells import number, numbers
from neuroac.behaviour.latency_columns import COUNTED, FLAGS, Column, columns_of, days_above, score
from neuroac.behaviour.sheets import SPACES, Sheet, read_sheets
from neuroac.errors import InputError, unknown

SUMMARY = r"(group )?(means?|average|avg|median|total|n|sd|stdev|std|se|sem|s\.e\.m?\.?|s\.d\.):?"
YES = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
GROUPS = ("group", "treatment", "genotype", "condition")
NO_HEADER = (
    "It has no column of latencies. Name the columns rat, day, trial and latency_s, or give "
    "each trial a column named as in 'Trial 1' or 'Day 1 Trial 1'."
)


def read_latencies(source: Path | pd.DataFrame, where: Mapping[str, object]) -> pd.DataFrame:
    """The columns `rat`, `latency` in seconds, `found` and `probe`, and any `day` and `trial`."""
    if isinstance(source, pd.DataFrame):
        named = any(source.index.names)
        sheets = [Sheet(source.to_csv(index=named, sep="\t"))]
    else:
        sheets = read_sheets(source)
    tables = [(sheet.name, table) for sheet in sheets if (table := _table(sheet)) is not None]
    if not tables:
        raise InputError(NO_HEADER)
    if len(tables) > 1:
        raise InputError(
            f"The sheets {tables[0][0]} and {tables[1][0]} both hold latencies. Save one by itself."
        )
    table, columns = tables[0][1]
    keys = {x.role: k for k, x in enumerate(columns) if x.role in ("rat", *COUNTED)}
    times = [k for k, x in enumerate(columns) if x.role == "latency"]
    table = _picked(_swims_only(table, keys, times), columns, where)
    if not any(x.name == "file" for x in columns):  # a label may stand only on its first row
        merged = [k for role, k in keys.items() if role != "trial"]
        table[merged] = table[merged].ffill()
    labels = {role: _labels(table[k], role) for role, k in keys.items() if table[k].notna().any()}
    for k, column in enumerate(columns):
        if column.role in FLAGS and len(times) == 1:
            labels[column.role] = table[k].map(_plain).map(YES).astype("boolean")
    swims = pd.concat(
        pd.DataFrame({"rat": "", **labels, **columns[k].labels}, index=table.index).assign(
            latency=numbers(table[k], "a latency") * SECONDS[columns[k].unit]
        )
        for k in times
    )
    if len(times) > 1 and "rat" not in {*labels, *columns[times[0]].labels}:
        swims["rat"] = _unnamed_rats(swims)
    swims["probe"] = swims.get("probe", False)
    swims["found"] = swims.get("found", True)
    swims = swims.fillna({"probe": False, "found": True}).astype(dict.fromkeys(FLAGS, bool))
    if (unknown_limit := ~swims.found & ~swims.probe & swims.latency.isna()).any():
        raise InputError(
            f"Line {swims.index[unknown_limit][0]} has no latency for a rat that did not find "
            "the platform. Put the time limit there, or the means would be too low."
        )
    return swims.reset_index(drop=True)


def _table(sheet: Sheet) -> tuple[pd.DataFrame, list[Column]] | None:
    """The cells below the line that is most like a header, by column number."""
    split = [*sheet.rows(), *((n, "\t", sheet.cells(n, "\t")) for n in range(len(sheet.head)))]
    line, separator, cells = max(split, key=lambda row: _as_header(*row))
    if not score(cells):
        return None
    columns = columns_of(cells)
    if line:
        columns = days_above(columns, sheet.cells(line - 1, separator))
    width = max(k for k, cell in enumerate(cells) if cell) + 1
    table = sheet.columns(line + 1, separator, range(width + 1))
    table = table.apply(lambda column: column.str.strip()).replace("", np.nan).astype(object)
    below = [cell.strip("()[]").lower() for cell in sheet.cells(line + 1, separator)]
    units = {k: UNITS[x] for k, x in enumerate(below[:width]) if UNITS.get(x) in SECONDS}
    if units and pd.isna([number(cell) for cell in below]).all():
        columns = [replace(x, unit=units.get(k, x.unit)) for k, x in enumerate(columns)]
        table = table.iloc[1:]
    slipped = table[width].dropna().map(number).notna()
    if slipped.any():
        raise InputError(
            f"Line {slipped.idxmax()} has more cells than the header has names. Name every column, "
            "and if commas mark the decimals, separate the cells with semicolons."
        )
    again = (table.iloc[:, :width].fillna("") == cells[:width]).all(axis=1)
    return table[~again], columns[:width]


def _as_header(line: int, separator: str, cells: list[str]) -> tuple[int, ...]:
    """A title, too, has spaces between its words, or may be the one word "Latency"."""
    points, firm = score(cells), separator != SPACES
    return points > 1 and firm, points, firm, line if points == 1 else -line


def _swims_only(table: pd.DataFrame, keys: dict[str, int], times: list[int]) -> pd.DataFrame:
    """Without empty rows, notes, and the means that a spreadsheet has below its rats."""
    counted = [k for role, k in keys.items() if role in COUNTED]
    numbered = table[counted].map(lambda cell: _count(cell) is not None).any(axis=1)
    table = table[table[times].notna().any(axis=1) | numbered]
    summary = pd.Series(False, table.index)
    for k in {0, *keys.values()} - set(times):
        summary |= table[k].map(lambda cell: bool(re.fullmatch(SUMMARY, str(cell).lower())))
    if table.empty:
        raise InputError("It has no rows below its header.")
    return table if summary.all() else table[~summary]


def _picked(
    table: pd.DataFrame, columns: list[Column], where: Mapping[str, object]
) -> pd.DataFrame:
    by_name = {column.text.lower(): k for k, column in enumerate(columns)}
    for name, wanted in where.items():
        if (k := by_name.get(name.strip().lower())) is None:
            raise unknown("column", name, [column.text for column in columns if column.text])
        if table[k].isna().any():
            line = table[k].isna().idxmax()
            raise InputError(f"Line {line} has no {name}. Fill it in on every row, to pick by it.")
        several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        values = list(wanted) if several else str(wanted).split(",")  # type: ignore[call-overload]
        cells = table[k].map(_plain)
        for value in values:
            if _plain(value) not in set(cells):
                raise unknown(name, value, table[k].unique()[:50])
        table = table[cells.isin(map(_plain, values))]
    if table.empty:
        raise InputError("No row has all the values that were asked for.")
    for name in sorted(set(GROUPS) & set(by_name) - {name.strip().lower() for name in where}):
        if len(groups := table[by_name[name]].dropna().map(_plain).unique()) > 1:
            raise InputError(
                f"Its column {name} has {', '.join(groups[:10])}. Pick one with --where "
                f"{name}={groups[0]}, or pool several with --where {name}={','.join(groups[:2])}."
            )
    return table


def _plain(cell: object) -> str:
    return re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", str(cell)).strip().lower())


def _count(cell: object) -> int | None:
    match = re.fullmatch(r"[^\W\d]*[ _#]*(\d{1,6})(?:[.,]0+)?\.?", str(cell))
    return int(match[1]) if match else None


def _labels(cells: pd.Series, role: str) -> pd.Series:
    if role == "rat":
        return cells.fillna("")
    counts = cells.map(_count)
    if counts.isna().any():
        line = counts.isna().idxmax()
        shown = "nothing" if pd.isna(cells[line]) else repr(cells[line][:40])
        raise InputError(f"Line {line} has {shown} for its {role}. Number them from 1.")
    return counts.astype(int)


def _unnamed_rats(swims: pd.DataFrame) -> pd.Series:
    """In a wide table without names, each row of a day is another rat."""
    return swims.groupby([role for role in COUNTED if role in swims]).cumcount().astype(str)
