"""The commands that take recordings of real animals."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from neuroac.cli.arenas import with_arena
from neuroac.cli.options import Overwrite
from neuroac.errors import InputError
from neuroac.files import check_writable, write_whole

commands = typer.Typer()

Quiet = Annotated[bool, Option("--quiet", help="Show no progress and no table.")]
SHOWN = ["file", "part", "rat", "day", "trial", "latency_s", "path_to_platform_m", "found"]


@commands.command()
@with_arena
def measure(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Tracker files, folders of them, or a result.")
    ],
    out: Annotated[
        Path | None, Option(help="A .csv file for the table.", show_default="print it")
    ] = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    *,
    arena: Any,
) -> None:
    """Measure real or simulated swims: latency, path, quadrants, proximity and more."""
    from neuroac import measuring
    from neuroac.behaviour.spreadsheet import csv_bytes

    if out:
        out = out.expanduser()
        if out.suffix.lower() != ".csv":
            raise InputError(f"--out {out} must name a .csv file.")
        check_writable(out, overwrite)
    problems = []

    def report(problem: str) -> None:
        problems.append(problem)
        print(f"Error: {problem}", file=sys.stderr)

    table = measuring.measure(
        _inputs(files, out, b"file,samples,"),
        arena,
        on_error=report,
        progress=False if quiet else None,
    )
    if out:
        write_whole(out, csv_bytes(table), overwrite)
        if not quiet:
            print(_summary(table), f"\nSaved {out}", sep="\n")
    else:
        sys.stdout.buffer.write(csv_bytes(table))
    if problems:
        sys.exit(f"Left out {len(problems):,}, named above. The table has the other {len(table):,}.")


def _inputs(given: list[str], out: Path | None, own_start: bytes) -> list[str]:
    """The files that are meant, less a table that an earlier run left among them."""
    from neuroac.behaviour.sources import expand

    files = expand(given)
    if not out or not out.exists():
        return files
    others = [file for file in files if not (os.path.exists(file) and out.samefile(file))]
    if len(others) < len(files) and not out.read_bytes().startswith(own_start):
        raise InputError(f"{out} is one of the files to be read. Give --out another name.")
    return others


def _summary(table: Any) -> str:
    shown = table[[name for name in SHOWN if name in table]].astype(object)
    shown = shown.where(shown.notna(), "").map(lambda x: f"{x:.2f}" if isinstance(x, float) else x)
    return shown.loc[:, (shown != "").any()].to_string(index=False, max_rows=20)
