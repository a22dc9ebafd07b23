"""The `timeline` command."""

from pathlib import Path

import click

from engine.cli.options import channel_option, export_option, json_option, open_library, refuse_to_overwrite
from engine.cli.output import figure, print_json, print_table, progress_bar
from engine.models.turns import UNKNOWN
from engine.progress import portion
from engine.tasks.export import ANALYSIS_FORMATS, ANALYSIS_SUFFIXES, export_analysis
from engine.tasks.labels import rttm_text
from engine.tasks.recogniser import Recogniser


@click.command()
@click.option("--rttm", is_flag=True, help="Print RTTM.")
@json_option
@channel_option
@export_option(ANALYSIS_SUFFIXES, f"Also save {ANALYSIS_FORMATS}.")
@click.argument("file")
def timeline(file: str, rttm: bool, as_json: bool, channel: int | None, exports: tuple[Path, ...]) -> None:
    """Tell who spoke when in FILE. Strangers are "unknown"."""
    if rttm and as_json:
        raise click.UsageError("Choose one of --rttm and --json.")
    refuse_to_overwrite(file, exports)
    recogniser = Recogniser(open_library())
    with progress_bar() as progress:
        analysis = recogniser.analyse(file, channel=channel, progress=portion(progress, 0, 0.5))
        found = recogniser.timeline(analysis, progress=portion(progress, 0.5, 1))
    turns = [(turn.segment.start, turn.segment.end, turn.speaker or UNKNOWN) for turn in found.turns]
    if rttm:
        click.echo(rttm_text(found, analysis.recording.name), nl=False)
    elif as_json:
        for start, end, speaker in turns:
            print_json(file=file, start=round(start, 3), end=round(end, 3), speaker=speaker)
    elif turns:
        print_table(("Start", "End", "Speaker"), ((figure(start, 2), figure(end, 2), who) for start, end, who in turns))
        click.echo()
        talk = found.talk_seconds.items()
        print_table(("Speaker", "Talk time"), ((who or UNKNOWN, f"{figure(seconds)} s") for who, seconds in talk))
    else:
        click.echo("No speech was found.")
    for path in exports:
        export_analysis(path, analysis, found)
