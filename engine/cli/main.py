"""The entry point of the `speakerid` command."""

import importlib
import io
import sys
from pathlib import Path
from typing import Any

import click

from engine.errors import SpeakerIdError
from engine.parallel import use_one_blas_thread
from engine.text import printable

COMMANDS = {
    "train": ("train", "Learn voices from recordings."),
    "identify": ("identify", "Tell who is speaking in each file."),
    "verify": ("identify", "Check whether each file is of one given speaker."),
    "timeline": ("timeline", "Tell who spoke when in a long recording."),
    "analyze": ("analyze", "Find the endpoints, voiced segments and pitch."),
    "evaluate": ("evaluate", "Measure how well the methods tell voices apart."),
    "verifiers": ("verifiers", "Show or reset the method that verifies each speaker."),
    "mixtures": ("mixtures", "Save the speakers' trained mixtures as a workbook."),
    "settings": ("settings", "Show or change how the library recognises."),
    "speakers": ("speakers", "List the enrolled speakers."),
    "rename": ("speakers", "Give a speaker another name."),
    "merge": ("speakers", "Join two speakers who are one person."),
    "delete": ("speakers", "Erase a speaker and all their recordings."),
    "recordings": ("recordings", "List a speaker's recordings."),
    "extract": ("recordings", "Save an enrolled recording as a sound file."),
    "remove": ("recordings", "Erase some of a speaker's recordings."),
    "export": ("exchange", "Save speakers to a file for another library."),
    "import": ("exchange", "Add the speakers of an exported file."),
    "train-background": ("background", "Train a background model from a folder of speakers."),
}
"""Each command's module in this package, and its summary. Only the module that is needed is imported."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        members = vars(importlib.import_module(f"engine.cli.{COMMANDS[cmd_name][0]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SpeakerIdError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--library",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The speaker library. By default, the one in your data folder, which the window uses too.",
)
@click.version_option(package_name="speakerid")
@click.pass_context
def speakerid(context: click.Context, library: Path | None) -> None:
    """Learn voices and tell who is speaking."""
    context.obj = library


def main() -> None:
    use_one_blas_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may be in a script that the terminal lacks.
    try:
        speakerid(prog_name="speakerid")
    except Exception as error:
        sys.exit(f"Error: something unexpected went wrong ({type(error).__name__}: {printable(str(error))}).")
