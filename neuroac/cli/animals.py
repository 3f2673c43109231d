"""The commands that take recordings of real animals."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from neuroac.cli.arenas import with_arena
from neuroac.cli.options import (
    Lesions,
    Model,
    Neurons,
    Overwrite,
    Preset,
    Quiet,
    Settings,
    parse_pairs,
    result_and_picture,
)
from neuroac.errors import InputError
from neuroac.files import check_writable, free_name, write_whole

commands = typer.Typer()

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
    problems: list[str] = []
    table = measuring.measure(
        _inputs(files, out, b"file,samples,"),
        arena,
        on_error=problems.append,
        progress=False if quiet else None,
    )
    if out:
        write_whole(out, csv_bytes(table), overwrite)
        if not quiet:
            print(_summary(table), f"\nSaved {out}", sep="\n")
    else:
        sys.stdout.buffer.write(csv_bytes(table))
    if problems:
        raise InputError("\n".join([f"The table leaves out {len(problems):,}:", *problems]))


@commands.command()
@with_arena
def drive(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="One animal's tracks, or a folder of them.")
    ],
    rat: Annotated[str | None, Option(help="Which animal, if the files hold several.")] = None,
    model: Model = "combined",
    neurons: Neurons = "rate",
    preset: Preset = None,
    settings: Settings = None,
    lesion: Lesions = None,
    seed: Annotated[int, Option(help="For the spiking cells' noise.")] = 0,
    out: Annotated[
        Path | None,
        Option(help="The .nc file; a .csv and a .png go beside it.", show_default="driven.nc"),
    ] = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    *,
    arena: Any,
) -> None:
    """Play an animal's swims to the circuit, and save the cells and dopamine that it predicts."""
    if out is None and not overwrite:
        out = free_name(Path("driven.nc"), also=[".csv", ".png"])
    out, picture = result_and_picture("driven", out, overwrite)
    check_writable(table := out.with_suffix(".csv"), overwrite)

    from neuroac.behaviour.spreadsheet import csv_bytes
    from neuroac.experiments import driven, results, storage
    from neuroac.exports.dopamine import dopamine_table
    from neuroac.plots import driven_sheet, style

    result = driven.drive(
        _inputs(files, table, b"file,trial,time_s,"),
        arena,
        rat=rat,
        model=model,
        neurons=neurons,
        preset=preset,
        params=parse_pairs("--set", settings, "discount=0.99"),
        lesions=parse_pairs("--lesion", lesion, "dopamine=0.5"),
        seed=seed,
        progress=False if quiet else None,
    )
    write_whole(out, storage.netcdf(result), overwrite)
    write_whole(table, csv_bytes(dopamine_table(result)), overwrite)
    write_whole(picture, style.png(driven_sheet(results.recordings(result)[0])), overwrite)
    if not quiet:
        swims = result.isel(rat=0).to_dataframe().reset_index()
        swims = swims.rename(columns={"latency": "latency_s"}).astype({"found": int})
        print(_summary(swims.drop(columns="rat")))
        print(f"\nSaved {out}, {table} and {picture}")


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
