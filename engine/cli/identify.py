"""The `identify` and `verify` commands."""

from collections.abc import Sequence
from pathlib import Path

import click

from engine.cli.batch import Batch
from engine.cli.options import channel_option, export_option, json_option, open_library, paths_argument
from engine.cli.output import figure, notice, print_json, print_table, progress_bar
from engine.errors import SpeakerIdError
from engine.library.library import Library
from engine.models.decision import Verdict
from engine.tasks.recogniser import Recogniser
from engine.tasks.tables import TABLE_SUFFIXES, results_table, write_tables

RANKS_SHOWN = 3


@click.command()
@json_option
@channel_option
@export_option(TABLE_SUFFIXES, "Also save the results, with every score, as .xlsx, .csv or .json.")
@paths_argument
def identify(paths: tuple[str, ...], as_json: bool, channel: int | None, exports: tuple[Path, ...]) -> None:
    """Tell who is speaking in each file. A PATH is a file or a folder."""
    recogniser, batch = _ready(open_library()), Batch(paths, as_json=as_json)
    verdicts = []
    for file, found in batch.results(lambda file, bar: recogniser.identify(file, channel=channel, progress=bar)):
        verdict = found.verdict
        verdicts.append((file, verdict))
        _note_if_enrolled(file, found.enrolled_as)
        if as_json:
            print_json(
                file=file,
                speaker=verdict.speaker,
                scores=verdict.scores,
                outcome=verdict.outcome,
                reason=verdict.reason,
                threshold=verdict.threshold,
                speech_seconds=round(verdict.speech_seconds, 2),
                enrolled_as=found.enrolled_as,
            )
    if not as_json:
        print_table(
            ("File", "Speaker", "", "Threshold", "Best scores"),
            ((file, v.headline, v.detail, figure(v.threshold), _best_scores(v)) for file, v in verdicts),
        )
    for path in exports:
        write_tables(path, [results_table([*verdicts, *((failure.source, failure) for failure in batch.failures)])])
    batch.finish()


@click.command()
@json_option
@channel_option
@click.argument("name")
@paths_argument
def verify(name: str, paths: tuple[str, ...], as_json: bool, channel: int | None) -> None:
    """Check whether each file is of the speaker NAME: accept, reject or undecided."""
    library = open_library()
    name = library.speaker(name).name
    recogniser, batch = _ready(library), Batch(paths, as_json=as_json)
    rows = []
    for file, check in batch.results(lambda file, bar: recogniser.verify(name, file, channel=channel, progress=bar)):
        _note_if_enrolled(file, check.enrolled_as)
        if as_json:
            print_json(
                file=file,
                claim=check.claim,
                decision=check.decision,
                score=check.score,
                threshold=check.threshold,
                method=check.method,
                speech_seconds=round(check.speech_seconds, 2),
                enrolled_as=check.enrolled_as,
            )
        else:
            rows.append((file, check.claim, check.detail, figure(check.score), figure(check.threshold)))
    print_table(("File", "Claim", "Decision", "Score", "Threshold"), rows)
    batch.finish()


def _ready(library: Library) -> Recogniser:
    """Faults of the library come to light here, once, and not as a failure of every file."""
    if not library.speakers():
        raise SpeakerIdError(f"Nobody is enrolled in {library.path}. Begin with `speakerid train`.")
    recogniser = Recogniser(library)
    with progress_bar() as progress:
        recogniser.prepare(progress=progress)
    return recogniser


def _best_scores(verdict: Verdict) -> str:
    return ", ".join(f"{name} {figure(score)}" for name, score in list(verdict.scores.items())[:RANKS_SHOWN])


def _note_if_enrolled(file: str, holders: Sequence[str]) -> None:
    if holders:
        notice(f"{file} is itself enrolled for {' and '.join(holders)}, so a match says little.")
