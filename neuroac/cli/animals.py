"""The commands that take recordings of real animals."""

import typer

commands = typer.Typer()
