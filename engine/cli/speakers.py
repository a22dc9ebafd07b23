"""The commands that list and manage speakers."""

import click

from engine.cli.options import confirm, json_option, open_library, yes_option
from engine.cli.output import counted, figure, notice, print_json, print_table


@click.command()
@json_option
def speakers(as_json: bool) -> None:
    """List the enrolled speakers."""
    enrolled = open_library().speakers()
    if not enrolled:
        notice("Nobody is enrolled. Begin with `speakerid train`.")
    elif as_json:
        for each in enrolled:
            print_json(name=each.name, recordings=each.recordings, speech_seconds=round(each.speech_seconds, 2))
    else:
        rows = ((each.name, each.recordings, f"{figure(each.speech_seconds)} s") for each in enrolled)
        print_table(("Speaker", "Recordings", "Speech"), rows)


@click.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give the speaker OLD the name NEW."""
    open_library().rename(old, new)
    notice(f"Renamed {old} to {new}.")


@click.command()
@yes_option
@click.argument("source")
@click.argument("into")
def merge(source: str, into: str, yes: bool) -> None:
    """Give all the recordings of SOURCE to INTO, and delete the name SOURCE."""
    library = open_library()
    source, into = library.speaker(source).name, library.speaker(into).name
    confirm(f"Merge {source} into {into}? This cannot be undone.", yes)
    library.merge(source, into)
    notice(f"Merged {source} into {into}.")


@click.command()
@yes_option
@click.argument("name")
def delete(name: str, yes: bool) -> None:
    """Erase the speaker NAME and all their recordings from the library."""
    library = open_library()
    speaker = library.speaker(name)
    confirm(f"Delete {speaker.name} and {counted(speaker.recordings, 'recording')}? This cannot be undone.", yes)
    library.delete(speaker.name)
    notice(f"Deleted {speaker.name}.")
