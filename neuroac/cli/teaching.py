"""The commands for teaching."""

import typer

commands = typer.Typer()
