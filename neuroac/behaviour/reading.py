"""Tracks from files of any format that we know."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from neuroac.behaviour.arena import Arena
from neuroac.behaviour.deeplabcut import read_deeplabcut
from neuroac.behaviour.placing import place
from neuroac.behaviour.samples import Samples
from neuroac.behaviour.sheets import Sheet, read_sheets
from neuroac.behaviour.tables import read_table
from neuroac.behaviour.track import Track, track_name
from neuroac.behaviour.tracker import read_tracker
from neuroac.errors import InputError

Report = Callable[[str], object]


def refuse(problem: str) -> NoReturn:
    raise InputError(problem) from None


def read_files(files: Iterable[str], arena: Arena, report: Report = refuse) -> Iterator[Track]:
    """What cannot be read is passed to `report` by name, and if that returns, left out."""
    for file in files:
        for samples in _samples(file, arena.for_file(file), report):
            try:
                yield place(samples, arena.for_file(file, samples.part), file)
            except InputError as error:
                report(f"{track_name(file, samples.part)}: {error}")


def _samples(file: str, arena: Arena, report: Report) -> list[Samples]:
    try:
        if not os.path.exists(file):
            raise InputError("There is no such file.")
        if os.path.isdir(file):
            raise InputError("This folder holds no tracks.")
        sheets = read_sheets(Path(file))
    except InputError as error:
        report(f"{file}: {error}")
        return []
    found, failed = [], False
    for sheet in sheets:
        try:
            found.append((sheet.name, _in_any_format(sheet, arena)))
        except InputError as error:
            failed = True
            report(f"{track_name(file, sheet.name if len(sheets) > 1 else '')}: {error}")
    found = [(name, tracks) for name, tracks in found if tracks]  # other sheets hold notes
    if not found and not failed:
        sought = f"the columns {', '.join(arena.columns)}" if arena.columns else "x and y columns"
        report(
            f"{file}: No row near its top names {sought}. Give their names or numbers with "
            "--columns TIME,X,Y."
        )
    several = len(found) + failed > 1
    return [
        replace(samples, part=f"{name} {samples.part}".strip()) if several else samples
        for name, tracks in found
        for samples in tracks
    ]


def _in_any_format(sheet: Sheet, arena: Arena) -> list[Samples]:
    return (
        read_tracker(sheet)
        or read_deeplabcut(sheet, arena.bodypart)
        or read_table(sheet, arena.columns)
    )
