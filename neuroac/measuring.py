"""The same measures for real animals and for simulated ones."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from neuroac.behaviour.arena import Arena, ArenaLike
from neuroac.behaviour.measures import measures
from neuroac.behaviour.reading import Report, read_files
from neuroac.behaviour.sources import Files, expand, tracks_or_files
from neuroac.behaviour.track import Track
from neuroac.errors import InputError, NeuroacError

if TYPE_CHECKING:
    import xarray as xr

Source: TypeAlias = "Files | xr.Dataset | Track | Iterable[Track]"
COUNTS = ("found", "crossings", "day", "trial")
FEW_FILES = 50  # are read before a progress bar would have been imported


def read_tracks(
    source: Source,
    arena: ArenaLike = None,
    *,
    on_error: Report | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> list[Track]:
    """A `Track` for each trial in some files, folders or wildcards, or in a simulated result.

    arena: an `Arena` or the path of its TOML file. `settings` such as `unit="cm"` change it.
    on_error: is given the message about each file or track that cannot be used, and by default
        warns. The rest are still read. If there are none, `InputError` is raised.
    """
    return list(_tracks(source, Arena.of(arena, **settings), on_error, progress))


def measure(
    source: Source,
    arena: ArenaLike = None,
    *,
    on_error: Report | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """A row of measures for each trial. It takes what `read_tracks` takes, or what that returns."""
    tracks = _tracks(source, Arena.of(arena, **settings), on_error, progress)
    return pd.DataFrame(map(measures, tracks)).astype(dict.fromkeys(COUNTS, "Int64"))


def _tracks(
    source: Any, arena: Arena, on_error: Report | None, progress: bool | None
) -> Iterator[Track]:
    problems: list[str] = []
    if hasattr(source, "data_vars"):
        _require_no_arena(arena)
        tracks: Iterable[Track] = _simulated(source, "", arena, progress)
    elif isinstance((given := tracks_or_files(source, arena))[0], Track):
        tracks = given
    else:
        tracks = _from_files(expand(given, arena), arena, problems.append, progress)
    empty = True
    for track in tracks:
        empty = False
        yield track
    if empty:
        raise InputError("\n".join(problems) or "There is no swim to measure.")
    for problem in problems:
        if on_error:
            on_error(problem)
        else:
            warnings.warn(f"Left out {problem}", stacklevel=3)


def _from_files(
    files: list[str], arena: Arena, report: Report, progress: bool | None
) -> Iterator[Track]:
    results = [file for file in files if file.lower().endswith(".nc")]
    if results == files:
        _require_no_arena(arena)
    each: Iterable[str] = files
    if len(files) > FEW_FILES and not results:
        from neuroac.experiments.progress import counted

        each = counted(files, len(files), "Reading", progress)
    for file in each:
        if file not in results:
            yield from read_files([file], arena, report)
            continue
        from neuroac.experiments.storage import load

        try:
            yield from _simulated(load(file), file, arena, progress)
        except NeuroacError as error:
            report(str(error) if file in str(error) else f"{file}: {error}")


def _require_no_arena(arena: Arena) -> None:
    if arena != Arena(wall_m=arena.wall_m):
        raise InputError("A result has its own arena and time limits. Only --wall can be given.")


def _simulated(
    result: "xr.Dataset", file: str, arena: Arena, progress: bool | None
) -> Iterator[Track]:
    from neuroac.experiments.tracing import simulated_tracks

    for track in simulated_tracks(result, progress=progress):
        yield replace(track, file=file, wall_m=arena.wall_m)
