"""Which files are meant by names, folders and wildcards, and in what order."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from neuroac.behaviour.arena import Arena
from neuroac.behaviour.track import Track
from neuroac.errors import InputError

SUFFIXES = (".csv", ".txt", ".tab", ".tsv", ".dat", ".xlsx")
Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def tracks_or_files(source: Any, arena: Arena) -> list[Any]:
    """One or many of either, as a list."""
    several = isinstance(source, Iterable) and not isinstance(source, str)
    given = list(source) if several else [source]
    are_tracks = all(isinstance(item, Track) for item in given)
    if not given or not (are_tracks or all(isinstance(x, str | os.PathLike) for x in given)):
        raise InputError("There are no tracks to read. Give files, or what read_tracks returns.")
    if are_tracks and arena != Arena():
        raise InputError("These tracks are in their arena already. Give it to read_tracks.")
    return given


def expand(given: Iterable[str | os.PathLike[str]], arena: Arena | None = None) -> list[str]:
    """Files in the order given. A name that leads to none is kept, to be reported in its turn."""
    files = []
    for item in given:
        name = os.path.expanduser(item)
        # Windows' shells leave wildcards to the program.
        matches = [name] if os.path.exists(name) else glob.glob(name, recursive=True)
        inside = [x for match in matches for x in _inside(match)]
        files += sorted(set(inside), key=_as_people_count) or [name]
    if arena and arena.files:
        arena.warn_of_unused(files)
    return files


def _inside(name: str) -> list[str]:
    if not os.path.isdir(name):
        return [name]
    found = map(Path, glob.glob(os.path.join(glob.escape(name), "**"), recursive=True))
    # Excel keeps a ~$ file beside a workbook that is open.
    return [
        str(x) for x in found if x.suffix.lower() in SUFFIXES and x.is_file() and x.name[:2] != "~$"
    ]


def _as_people_count(name: str) -> list[str | int]:
    """Trial 2 comes before trial 10."""
    return [int(x) if k % 2 else x for k, x in enumerate(re.split(r"(\d+)", name.lower()))]


def as_swum(tracks: Sequence[Track]) -> list[Track]:
    """One animal's tracks in the order in which it swam them.

    An order that someone chose is kept. One that is merely that of the names, as from a folder or a
    wildcard, gives way to the days and trials if all are known, and else to the names' numbers.
    """
    names = [track.file for track in tracks]
    if not any(names == sorted(names, key=key) for key in (str, str.lower, _as_people_count)):
        return list(tracks)
    ordered = sorted(tracks, key=lambda track: _as_people_count(track.file))
    if len({(x.day, x.trial) for x in tracks}) == len(tracks) and all(x.trial for x in tracks):
        ordered.sort(key=lambda track: track.trial or 0)
    if all(track.day is not None for track in tracks):
        ordered.sort(key=lambda track: track.day or 0)
    return ordered
