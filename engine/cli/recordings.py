"""The commands that list and manage a speaker's recordings."""

from pathlib import Path

import click

from engine.audio.files import write_recording
from engine.cli.options import confirm, json_option, open_library, yes_option
from engine.cli.output import counted, figure, notice, print_json, print_table
from engine.errors import SpeakerIdError
from engine.library.library import Library

_NUMBER = click.IntRange(min=1)


@click.command()
@json_option
@click.argument("name")
def recordings(name: str, as_json: bool) -> None:
    """List the recordings of the speaker NAME, with the numbers that `remove` and `extract` take."""
    stored = open_library().recordings(name)
    if as_json:
        for each in stored:
            seconds = {"seconds": round(each.seconds, 2), "speech_seconds": round(each.speech_seconds, 2)}
            print_json(number=each.id, name=each.name, **seconds, rate=each.rate, added=each.added.isoformat())
    else:
        rows = (
            (r.id, r.name, f"{figure(r.seconds)} s", f"{figure(r.speech_seconds)} s", f"{r.added:%Y-%m-%d %H:%M}")
            for r in stored
        )
        print_table(("Number", "Recording", "Length", "Speech", "Added"), rows)


@click.command()
@click.argument("name")
@click.argument("number", type=_NUMBER)
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def extract(name: str, number: int, file: Path) -> None:
    """Save recording NUMBER of the speaker NAME as FILE (.wav, .flac or .aiff)."""
    library = open_library()
    _require(library, name, {number})
    write_recording(file, library.audio(number))


@click.command()
@yes_option
@click.argument("name")
@click.argument("numbers", metavar="NUMBER...", type=_NUMBER, nargs=-1, required=True)
def remove(name: str, numbers: tuple[int, ...], yes: bool) -> None:
    """Erase recordings of the speaker NAME, by their numbers in `recordings`."""
    library, chosen = open_library(), set(numbers)
    speaker = library.speaker(name)
    _require(library, name, chosen)
    what = f"{counted(len(chosen), 'recording')} of {speaker.name}"
    if len(chosen) == speaker.recordings:
        what += ", and with no recording left, the speaker too"
    confirm(f"Remove {what}? This cannot be undone.", yes)
    for number in chosen:
        library.remove_recording(number)
    notice(f"Removed {what}.")


def _require(library: Library, name: str, numbers: set[int]) -> None:
    """A mistyped number must not reach somebody else's recording."""
    if missing := numbers - {stored.id for stored in library.recordings(name)}:
        raise SpeakerIdError(f"{name} has no recording number {min(missing)}.")
