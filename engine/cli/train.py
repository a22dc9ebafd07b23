"""The `train` command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from engine.audio.folders import audio_files
from engine.cli.batch import Batch
from engine.cli.options import as_usage_error, channel_option, open_library, paths_argument
from engine.cli.output import counted, exit_with_failures, figure, notice, print_table, progress_bar
from engine.cli.settings import chosen_method, method_options
from engine.library.names import clean_name
from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from engine.tasks.enrol import apply_settings, enrol, enrol_folder


@click.command()
@click.option("--name", help="Add the files and folders to this one speaker.")
@method_options
@channel_option
@paths_argument
def train(paths: tuple[str, ...], name: str | None, channel: int | None, **method: Any) -> None:
    """Learn voices: from a folder with one sub-folder per speaker, or with --name from any files and folders."""
    if name is None and not (len(paths) == 1 and Path(paths[0]).is_dir()):
        raise click.UsageError("Give one folder with a sub-folder per speaker, or --name NAME and the recordings.")
    if name is not None:
        with as_usage_error():
            name = clean_name(name)
    library = open_library(create=True)
    current = library.settings()
    chosen = replace(current, method=chosen_method(current.method, **method))
    failures = []
    with progress_bar() as progress:
        if chosen != current:
            apply_settings(library, chosen, progress=progress)
        if name is None:
            enrolments = enrol_folder(library, paths[0], channel=channel, progress=progress)
        else:
            batch = Batch(paths, as_json=False)
            failures += batch.failures
            enrolments = [enrol(library, name, batch.files, channel=channel, progress=progress)] if batch.files else []

    rows = ((each.speaker, each.added, f"{figure(each.speech_seconds)} s") for each in enrolments)
    print_table(("Speaker", "Recordings added", "Speech in all"), rows)
    for enrolment in enrolments:
        failures += enrolment.failures
        for advice in enrolment.advice:
            subject = ", ".join(dict.fromkeys(filter(None, (enrolment.speaker, advice.source))))
            notice(f"{subject}: {advice.problem} {advice.remedy}")
        if enrolment.added and enrolment.speech_seconds < ENOUGH_SPEECH_SECONDS:
            notice(f"{enrolment.speaker}: Add more speech; aim for {ENOUGH_SPEECH_SECONDS} s in all.")
    if name is None and (loose := [file for file in audio_files(paths) if file.parent == Path(paths[0])]):
        notice(f"Left out {counted(len(loose), 'file')} in no speaker's sub-folder, such as {loose[0].name}.")
    exit_with_failures([failure.message for failure in failures])
