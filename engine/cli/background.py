"""The `train-background` command."""

from pathlib import Path

import click

from engine.cli.output import exit_with_failures, notice, progress_bar
from engine.models.robust.background import PATH_VARIABLE
from engine.tasks.background import build_background

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("train-background")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For the simulated conditions.")
@click.argument("speakers", type=_FOLDER)
@click.argument("noise", type=_FOLDER)
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
def train_background(speakers: Path, noise: Path, output: Path, seed: int) -> None:
    """Train the robust method's background model.

    SPEAKERS has one sub-folder per speaker, with one file per sitting. NOISE has sounds and music without speech.
    """
    if not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} to write to.")
    with progress_bar() as progress:
        failures = build_background(speakers, noise, output, seed=seed, progress=progress)
    notice(f"To use it, set {PATH_VARIABLE} to {output.resolve()}.")
    exit_with_failures([failure.message for failure in failures])
