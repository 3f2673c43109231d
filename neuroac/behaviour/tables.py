"""Tables with a row of column names: EthoVision, ANY-maze, Actimetrics and plain ones."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from neuroac.behaviour.arena import UNITS, WORDS
from neuroac.behaviour.cells import number
from neuroac.behaviour.headers import ANY_MAZE, Header, find_header, name_and_unit
from neuroac.behaviour.labels import KEYS, labels
from neuroac.behaviour.samples import Samples
from neuroac.behaviour.sheets import SPACES, Sheet
from neuroac.errors import InputError


def read_table(sheet: Sheet, columns: Sequence[str] | None) -> list[Samples]:
    if (header := find_header(sheet, columns)) is None:
        return []
    if not len(header.x) == len(header.y) == (len(header.time) or 1):
        raise InputError(
            f"Line {header.line + 1} names time, x and y an unequal number of times. Say which "
            "columns to use, by name or by number, as in --columns 1,4,5."
        )
    units, first = _row_of_units(sheet, header)
    names = [name_and_unit(cell)[0] for cell in header.cells]
    keys = {k: name for k, name in enumerate(names) if name in KEYS}
    beyond = [max(k for k, cell in enumerate(header.cells) if cell) + 1] if names else []
    wanted = [*header.time, *header.x, *header.y, *keys, *beyond]
    table = sheet.columns(first, header.separator, wanted)
    if beyond:
        _require_aligned(sheet, header, first, table[beyond[0]])
    above = ([*filter(None, sheet.cells(k, header.separator))] for k in range(header.line))
    about = labels((name_and_unit(row[0])[0], row[1]) for row in above if len(row) > 1)

    tracks = []
    for k, (x, y) in enumerate(zip(header.x, header.y, strict=True)):
        time = header.time[k] if header.time else None
        stated = about | _units(header, units, time, x, y)
        usual: dict[str, Any] = {}
        if names and names[x] in [name.format("x") for name in ANY_MAZE]:
            usual["unit"] = "px"
        if names and time is not None and "frame" in names[time]:
            usual["time_unit"] = "frames"
        if len(header.x) > 1 and table[x].isna().all() and table[time or x].isna().all():
            continue  # columns for a trial that was not run
        for part, own, rows in _trials(table, keys):
            tracks.append(
                Samples(
                    time=None if time is None else rows[time],
                    x=rows[x],
                    y=rows[y],
                    part=f"{k + 1} {part}".strip() if len(header.x) > 1 else part,
                    stated=stated | own,
                    usual=usual,
                )
            )
    return tracks


def _row_of_units(sheet: Sheet, header: Header) -> tuple[dict[int, str], int]:
    """Its cells, if there is one below the names, and the line at which the samples start."""
    lines = range(header.line + 1, len(sheet.head))
    first = next((k for k in lines if any(sheet.cells(k, header.separator))), lines.start)
    cells = [cell.strip("()[]").lower() for cell in sheet.cells(first, header.separator)]
    read = [number(cell) for cell in cells]
    if None in read and pd.isna(read).all():
        return dict(enumerate(cells)), first + 1
    return {}, first


def _require_aligned(sheet: Sheet, header: Header, first: int, beyond: pd.Series) -> None:
    """Cells that have slipped into other columns would be read without any other sign."""
    for line, cell in beyond.dropna().items():
        if str(cell).strip()[:1].isdigit() and number(cell) is not None:
            raise InputError(
                f"Line {line} has more cells than the header has names. If commas both separate "
                "the cells and mark the decimals, save it with semicolons or decimal points."
            )
    if header.separator == SPACES and 0 < len(sheet.cells(first, SPACES)) < len(header.cells):
        raise InputError(
            f"Line {first + 1} has fewer cells than the header has words. Separate them with "
            "tabs, or give the columns by number, as in --columns 1,2,3."
        )


def _units(header: Header, row: dict[int, str], time: int | None, x: int, y: int) -> dict[str, str]:
    def unit(k: int | None) -> str | None:
        in_name = name_and_unit(header.cells[k])[1] if header.cells and k is not None else None
        return in_name or UNITS.get(row.get(-1 if k is None else k, ""))

    if unit(x) and unit(y) and unit(x) != unit(y):
        raise InputError(f"It gives x in {unit(x)} and y in {unit(y)}. Export both in one unit.")
    found = {"unit": unit(x) or unit(y), "time_unit": unit(time)}
    return {name: word for name, word in found.items() if word and word in WORDS[name]}


def _trials(table: pd.DataFrame, keys: dict[int, str]) -> Iterator[tuple[str, Any, pd.DataFrame]]:
    """The name, labels and rows of each trial, where columns such as rat and trial part them."""
    # A label may stand only on its first row. One that is new on every row merely counts them.
    columns = [k for k in keys if 0 < table[k].nunique() <= len(table) / 2]
    if not columns:
        yield "", {}, table
        return
    groups = table.groupby([table[k].ffill().bfill().str.strip() for k in columns], sort=False)
    for values, rows in groups:
        pairs = [(keys[k], value) for k, value in zip(columns, values, strict=True)]
        part = " ".join(f"{key} {value}" for key, value in pairs)
        yield part if len(groups) > 1 else "", labels(pairs), rows
