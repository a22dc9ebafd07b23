"""The `export` and `import` commands."""

from pathlib import Path

import click

from engine.cli.options import open_library
from engine.cli.output import counted, notice, print_table, progress_bar
from engine.errors import SpeakerIdError
from engine.library.exchange import export_speakers, import_speakers

_FILE = click.Path(path_type=Path, dir_okay=False, readable=False)


@click.command()
@click.argument("file", type=_FILE)
@click.argument("names", metavar="[NAME]...", nargs=-1)
def export(file: Path, names: tuple[str, ...]) -> None:
    """Save the named speakers, or everybody, with their recordings as the new FILE."""
    library = open_library()
    chosen = names or [speaker.name for speaker in library.speakers()]
    if not chosen:
        raise SpeakerIdError("Nobody is enrolled, so there is nothing to export.")
    if file.exists():
        raise SpeakerIdError(f"{file} exists already. Choose another name.")
    with progress_bar() as progress:
        export_speakers(library, chosen, file, progress=progress)
    notice(f"Exported {counted(len(chosen), 'speaker')} to {file}.")


@click.command("import")
@click.argument("file", type=_FILE)
def import_(file: Path) -> None:
    """Add the speakers of FILE, which is an export or another library.

    A namesake who shares no recording with the enrolled speaker arrives as "NAME (2)"; `merge` joins the two.
    """
    library = open_library(create=True)
    with progress_bar() as progress:
        names = import_speakers(library, file, progress=progress)
    print_table(("Imported as",), ((name,) for name in names))
