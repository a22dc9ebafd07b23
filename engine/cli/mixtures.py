"""The `mixtures` command."""

from pathlib import Path

import click

from engine.cli.options import as_usage_error, open_library
from engine.cli.output import counted, notice, progress_bar
from engine.models.methods import METHODS
from engine.tasks.mixtures import mixture_tables
from engine.tasks.tables import TABLE_SUFFIXES, write_tables
from engine.writing import known_suffix


@click.command()
@click.option("--method", type=click.Choice(list(METHODS), case_sensitive=False), help="In place of the library's.")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("names", metavar="[NAME]...", nargs=-1)
def mixtures(file: Path, names: tuple[str, ...], method: str | None) -> None:
    """Save the weights, means and variances of the named speakers, or of everybody, as .xlsx, .csv or .json."""
    with as_usage_error():
        known_suffix(file, TABLE_SUFFIXES)
    with progress_bar() as progress:
        tables = mixture_tables(open_library(), names, METHODS[method] if method else None, progress=progress)
    write_tables(file, tables)
    notice(f"Saved the mixtures of {counted(len(tables), 'speaker')} to {file}.")
