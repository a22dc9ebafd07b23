"""The arguments and options that several commands share."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from engine.errors import SpeakerIdError
from engine.library.library import Library
from engine.text import printable
from engine.writing import known_suffix

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
channel_option = click.option(
    "--channel",
    type=click.IntRange(min=1),
    metavar="N",
    callback=lambda context, parameter, number: None if number is None else number - 1,
    help="Use one channel (1 is left, 2 is right) and not the mix of all.",
)
pitch_floor_option = click.option("--pitch-floor", "pitch_floor_hz", type=float, metavar="HZ", help="Lowest pitch.")
pitch_ceiling_option = click.option(
    "--pitch-ceiling", "pitch_ceiling_hz", type=float, metavar="HZ", help="Highest pitch."
)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """What the engine refuses in here is a wrong option, with status 2."""
    try:
        yield
    except SpeakerIdError as error:
        raise click.UsageError(printable(str(error))) from error


def export_option(suffixes: Sequence[str], description: str) -> Callable[[Any], Any]:
    """`--export FILE`, repeatable. A wrong name is refused before the work starts."""

    def check(context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
        for path in paths:
            with as_usage_error():
                known_suffix(path, suffixes)
        return paths

    kind = click.Path(path_type=Path, dir_okay=False)
    return click.option("--export", "exports", type=kind, multiple=True, callback=check, help=description)


def refuse_to_overwrite(source: str, exports: Iterable[Path]) -> None:
    for path in exports:
        if os.path.exists(source) and path.exists() and path.samefile(source):  # noqa: PTH110 (it never raises)
            raise click.UsageError("--export would overwrite the recording itself. Choose another name.")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def open_library(*, create: bool = False) -> Library:
    """The library that `--library` names, open until the command ends. The default one is made when first needed."""
    context = click.get_current_context()
    return context.with_resource(Library(context.obj, create=create or context.obj is None))


def confirm(question: str, yes: bool) -> None:
    if not yes:
        click.confirm(printable(question), abort=True, err=True)
