"""The `evaluate` command."""

from pathlib import Path

import click

from engine.cli.options import export_option, json_option, open_library
from engine.cli.output import counted, exit_with_failures, notice, print_json, print_table, progress_bar
from engine.models.methods import METHODS, MOST_COMPONENTS, ROBUST
from engine.tasks.evaluation.inputs import gather
from engine.tasks.evaluation.report import Report, choices_table, speakers_table, strategies_table
from engine.tasks.evaluation.study import methods_to_compare, run_study
from engine.tasks.tables import TABLE_SUFFIXES, Table, write_tables
from engine.tasks.verifiers import apply_verifiers
from engine.text import printable

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=_FOLDER, required=False)
@click.option("--test", "tests", type=_FOLDER, multiple=True, help="Test on this folder of speakers. Repeatable.")
@click.option(
    "--method",
    "names",
    type=click.Choice(list(METHODS), case_sensitive=False),
    multiple=True,
    help="Compare only these. Repeatable.",
)
@click.option(
    "--components",
    type=click.IntRange(1, MOST_COMPONENTS),
    multiple=True,
    help="Try the papers' methods with this many, such as 8, 16 and 32. Repeatable.",
)
@click.option("--per-speaker", is_flag=True, help="Also print each speaker's accuracy and best verifier.")
@click.option("--apply", is_flag=True, help="Let Verify use a speaker's best verifier where it is clearly better.")
@json_option
@export_option(TABLE_SUFFIXES, "Also save all the tables as .xlsx, .csv or .json.")
def evaluate(
    folder: Path | None,
    tests: tuple[Path, ...],
    names: tuple[str, ...],
    components: tuple[int, ...],
    per_speaker: bool,
    apply: bool,
    as_json: bool,
    exports: tuple[Path, ...],
) -> None:
    """Measure how well the methods tell voices apart.

    Trains on the library, or on FOLDER, which has a sub-folder for each speaker. Without --test, each recording is
    held out in turn. Only --apply changes the library.
    """
    if apply and folder:
        raise click.UsageError("--apply needs the library's own voices: leave FOLDER out.")
    if apply and names and ROBUST.name not in names:
        raise click.UsageError(f"--apply needs the default to compare with: add --method {ROBUST.name}.")
    training = folder or open_library()
    inputs = gather(training, tests)
    with progress_bar() as progress:
        report = Report.of(run_study(inputs, methods_to_compare(inputs, names, components), progress=progress))

    if as_json:
        _print_objects(report)
    else:
        _print_for_people(report, per_speaker=per_speaker)
    for path in exports:
        write_tables(path, report.tables())
    if apply and report.per_speaker and not isinstance(training, Path):
        apply_verifiers(training, verifiers := report.per_speaker.verifiers, inputs.library_state)
        notice(f"Verify now has its own method for {counted(len(verifiers), 'speaker')}, and the default for the rest.")
    exit_with_failures([failure.message for failure in report.study.split.failures])


def _print_for_people(report: Report, *, per_speaker: bool) -> None:
    for sentence in (report.headline, *report.findings, *report.cautions):
        click.echo(printable(sentence).replace("\u00a0", " "))
    _print(report.overview)
    if per_speaker:
        _print(speakers_table(report.study))
        if report.per_speaker:
            _print(choices_table(report.per_speaker))
            _print(strategies_table(report.per_speaker))


def _print(table: Table) -> None:
    click.echo()
    print_table(table.columns, (["-" if cell is None else cell for cell in row] for row in table.rows))


def _print_objects(report: Report) -> None:
    """Rates are shares from 0 to 1, and are not rounded."""
    study = report.study
    print_json(kind="summary", headline=report.headline, findings=report.findings, cautions=report.cautions)
    for result in study.results:
        by_speaker = zip(study.speakers, result.held_out.by_speaker, strict=True)
        print_json(
            kind="method",
            method=result.method.name,
            components=None if result.method.calibrated else result.method.components,
            training_data=result.trained_on.accuracy._asdict(),
            new_speech=result.held_out.accuracy._asdict(),
            **dict(zip(("eer", "min_dcf", "cllr"), result.detection, strict=True)),
            speakers={name: accuracy.share for name, accuracy in by_speaker if accuracy.clips},
        )
    if report.per_speaker:
        for choice in report.per_speaker.choices:
            best = vars(choice.verifier) if choice.verifier else {"method": None, "threshold": None}
            print_json(kind="verifier", speaker=choice.speaker, **best, clear=choice.is_clear, reason=choice.reason)
        for strategy, errors in report.per_speaker.strategies.items():
            print_json(kind="strategy", strategy=strategy, **errors._asdict())
    for failure in study.split.failures:
        print_json(kind="failure", file=failure.source, error=failure.message)
