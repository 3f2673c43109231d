"""The commands that run many cohorts."""

import typer

commands = typer.Typer()
