"""Simulated swims as the plain tables that water-maze software reads."""

from pathlib import Path

import numpy as np
import xarray as xr

from neuroac.behaviour.track import Track
from neuroac.errors import InputError
from neuroac.experiments.tracing import simulated_tracks
from neuroac.files import check_writable, write_whole

MOST_FILES = 100_000


def write_tracks(result: xr.Dataset, folder: Path, overwrite: bool) -> None:
    """A file of Time, X and Y for each swim, in seconds and centimetres, and an arena.toml."""
    if (count := result.latency.size) > MOST_FILES:
        raise InputError(
            f"That would be {count:,} files, and the limit is {MOST_FILES:,}. Choose a --rat or "
            "some trials."
        )
    try:
        folder.mkdir(exist_ok=True)
        if not overwrite and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Use another name, or ask to --overwrite.")
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    check_writable(folder / "arena.toml", overwrite)
    lines: list[str] = []
    for track in simulated_tracks(result):
        name = f"rat{track.rat}_day{track.day}_trial{track.trial}.csv"
        rows = np.column_stack([track.time, 100 * track.x, 100 * track.y]).tolist()
        text = "Time,X,Y\n" + "".join(f"{t:.10g},{x:.8g},{y:.8g}\n" for t, x, y in rows)
        write_whole(folder / name, text.encode(), overwrite)
        lines = lines or ['unit = "cm"', f"pool = {_circle(0j, track.pool_radius)}"]
        lines += _section(name, track)
    write_whole(folder / "arena.toml", "\n".join([*lines, ""]).encode(), overwrite)


def _section(name: str, track: Track) -> list[str]:
    lines = ["", f'[files."{name}"]', *["probe = true"] * track.probe]
    if track.platform is not None:
        lines.append(f"platform = {_circle(track.platform, track.platform_radius)}")
    return lines


def _circle(centre: complex, radius: float) -> str:
    return f"[{100 * centre.real:.8g}, {100 * centre.imag:.8g}, {100 * radius:.8g}]"
