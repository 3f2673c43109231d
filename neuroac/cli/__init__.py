"""The `neuroac` command. Each subcommand imports what it needs, so that help is quick."""

import gc
import os
import sys
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from neuroac import __version__
from neuroac.cli import teaching
from neuroac.errors import NeuroacError
from neuroac.params import params_for

Neurons = Annotated[str, Option(help="rate or spiking.")]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"neuroac {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Brian2 circuit models of how an animal learns from reward.

    Try: neuroac run dmp --rats 1000
    """


@app.command()
def run(
    protocol: Annotated[str, Argument(help="rmw, dmp, place, random, or a TOML file.")],
    model: Annotated[str, Option(help="combined or actor-critic.")] = "combined",
    neurons: Neurons = "rate",
    rats: Annotated[int, Option(help="How many rats.")] = 100,
    seed: Annotated[int, Option(help="The same seed gives the same rats.")] = 0,
    out: Annotated[
        Path | None,
        Option(help="The result's .nc file; a .png goes beside it.", show_default="PROTOCOL.nc"),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Change a constant: see `neuroac params`."),
    ] = None,
    jobs: Annotated[
        int | None, Option(help="Threads for the fused engine.", show_default="all cores")
    ] = None,
    engine: Annotated[str, Option(help="fused, or Brian2's numpy, cython or cpp.")] = "fused",
    precision: Annotated[
        str | None, Option(help="float32 or float64.", show_default="float32 if fused")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace existing files.")] = False,
    quiet: Annotated[bool, Option("--quiet", help="Show no progress and no table.")] = False,
) -> None:
    """Take rats through the water maze, save the result and draw the learning curve."""
    from neuroac.cli import running
    from neuroac.experiments.experiment import Experiment

    changes = running.parse_settings(settings or [])
    experiment = Experiment.of(protocol, model, changes, seed, engine, precision, neurons)
    running.run_and_report(experiment, rats, jobs, out, overwrite, quiet)


@app.command("protocol")
def print_protocol(
    name: Annotated[str, Argument(help="rmw, dmp, place or random.")] = "rmw",
) -> None:
    """Print a protocol's file, as a start for your own."""
    from neuroac.experiments.protocol import load_protocol

    print(load_protocol(name).text, end="")


@app.command("params")
def print_params(neurons: Neurons = "rate") -> None:
    """List the constants that --set can change."""
    print(f"{'NAME':25}{'DEFAULT':9}{'SOURCE':8}MEANING")
    for item in fields(params_for(neurons)):
        about = item.metadata
        print(f"{item.name:25}{item.default:<9g}{about['source']:8}{about['meaning']}")


app.add_typer(teaching.commands)


def main() -> None:
    # The libraries make a million lasting objects. Searching them for garbage, as they are
    # imported and again at exit, would be a third of a short run.
    gc.set_threshold(1_000_000)
    try:
        app(prog_name="neuroac")
    except NeuroacError as error:
        sys.exit(f"Error: {error}")
    except SystemExit as stop:
        if stop.code != 130:  # Typer's code for Ctrl-C
            raise
        print("Stopped.", file=sys.stderr, flush=True)
        os._exit(130)  # a compiler may still be at work on another thread
    finally:
        gc.freeze()
