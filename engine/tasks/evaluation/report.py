"""A study as words and tables, which the window shows, the command prints, and both export."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from engine.tasks.evaluation import summary
from engine.tasks.evaluation.claims import Errors
from engine.tasks.evaluation.metrics import Rate
from engine.tasks.evaluation.per_speaker import PerSpeaker, choose_per_speaker
from engine.tasks.evaluation.results import NOBODY, Result, Study
from engine.tasks.tables import Cell, Table

NO_ANSWER = "(no answer)"


@dataclass(frozen=True, eq=False)
class Report:
    study: Study
    headline: str
    findings: list[str]
    cautions: list[str]
    per_speaker: PerSpeaker | None
    overview: Table

    @classmethod
    def of(cls, study: Study) -> Self:
        words = summary.headline(study), summary.findings(study), summary.cautions(study)
        return cls(study, *words, choose_per_speaker(study), overview_table(study))

    def tables(self) -> Iterator[Table]:
        study = self.study
        sentences = [self.headline, *self.findings, *self.cautions, *(each.message for each in study.split.failures)]
        yield Table("Summary", ["What it means"], [[sentence] for sentence in sentences])
        yield methods_table(study)
        yield speakers_table(study)
        if study.effects:
            yield effects_table(study)
        if self.per_speaker:
            yield choices_table(self.per_speaker)
            yield strategies_table(self.per_speaker)
        yield clips_table(study)
        yield from (confusions_table(study, result) for result in study.results)


def overview_table(study: Study) -> Table:
    """`methods_table` in short, for people to read."""
    rows = []
    for result in study.results:
        eer, min_dcf, cllr = result.detection
        accuracies = (_with_interval(outcomes.accuracy) for outcomes in (result.trained_on, result.held_out))
        rows.append([result.label, *accuracies, f"{100 * eer:.1f}", f"{min_dcf:.3f}", f"{cllr:.3f}"])
    return Table("Methods", ["Method", "Training data (%)", "New speech (%)", "EER (%)", "minDCF", "Cllr"], rows)


def methods_table(study: Study) -> Table:
    """The paper's Tables 1 and 2."""
    columns = ["Method", "Components", "Training data (%)", "Training data, low", "Training data, high"]
    columns += ["New speech (%)", "New speech, low", "New speech, high", "New clips", "EER (%)", "minDCF", "Cllr"]
    rows = []
    for result in study.results:
        (eer, min_dcf, cllr), new = result.detection, result.held_out.accuracy
        components = None if result.method.calibrated else result.method.components
        accuracies = [*_percentages(result.trained_on.accuracy), *_percentages(new), new.clips]
        rows.append([result.label, components, *accuracies, _percentage(eer), round(min_dcf, 3), round(cllr, 3)])
    return Table("Methods", columns, rows)


def speakers_table(study: Study) -> Table:
    """The paper's Figure 7."""
    rows: list[list[Cell]] = []
    for number, (name, seconds) in enumerate(study.training_seconds.items()):
        rates = [result.held_out.by_speaker[number] for result in study.results]
        rows.append([name, round(seconds, 1), rates[0].clips, *(_percentage(each.share) for each in rates)])
    columns = ["Speaker", "Training speech (s)", "New clips", *(f"{result.label} (%)" for result in study.results)]
    return Table("Speakers", columns, rows)


def effects_table(study: Study) -> Table:
    """The paper's Figure 8, in percentage points."""
    effects = study.effects
    changes = zip(study.speakers, *(map(_percentage, effect.by_speaker) for effect in effects), strict=True)
    titles = (f"{effect.title}: {effect.before.label} to {effect.after.label}" for effect in effects)
    return Table("CMN and pitch", ["Speaker", *titles], list(changes))


def confusions_table(study: Study, result: Result) -> Table:
    rows = [[name, *counts] for name, counts in zip(study.speakers, result.held_out.confusions.tolist(), strict=True)]
    return Table(f"Confusions {result.label}", ["Speaker, taken for", *study.speakers, NO_ANSWER], rows)


def clips_table(study: Study) -> Table:
    """Whom each method found closest to each held-out clip."""
    rows: list[list[Cell]] = [
        [clip.take.speaker, clip.take.origin.name, *(round(time, 2) for time in clip.span)]
        for clip in study.principal.held_out.clips
    ]
    for result in study.results:
        for row, said in zip(rows, result.held_out.said, strict=True):
            row.append(None if said == NOBODY else study.speakers[said])
    columns = ["Speaker", "Recording", "Start (s)", "End (s)", *(result.label for result in study.results)]
    return Table("Clips", columns, rows)


def choices_table(per_speaker: PerSpeaker) -> Table:
    rows: list[list[Cell]] = []
    for choice in per_speaker.choices:
        best = [choice.verifier.method, round(choice.verifier.threshold, 2)] if choice.verifier else [None, None]
        advice = f"{'Use it' if choice.is_clear else 'Keep the default'}: {choice.reason}"
        rows.append([choice.speaker, *best, *_rates(choice.errors), *_rates(choice.default_errors), advice])
    errors = ["Misses (%)", "False accepts (%)", "Default's misses (%)", "Default's false accepts (%)"]
    return Table("Verify per speaker", ["Speaker", "Best method", "Threshold", *errors, "Advice"], rows)


def strategies_table(per_speaker: PerSpeaker) -> Table:
    rows = [
        [strategy, *_rates(errors), round(errors.cost(per_speaker.odds), 3)]
        for strategy, errors in per_speaker.strategies.items()
    ]
    return Table("Does choosing help", ["Way of verifying", "Misses (%)", "False accepts (%)", "Cost"], rows)


def _with_interval(accuracy: Rate) -> str:
    return f"{100 * accuracy.share:.1f} ({100 * accuracy.low:.1f} to {100 * accuracy.high:.1f})"


def _rates(errors: Errors | None) -> list[Cell]:
    return [round(100 * share, 2) for share in errors.rates] if errors else [None, None]


def _percentages(accuracy: Rate) -> list[Cell]:
    return [_percentage(share) for share in (accuracy.share, accuracy.low, accuracy.high)]


def _percentage(share: float) -> float | None:
    return None if math.isnan(share) else round(100 * float(share), 1)
