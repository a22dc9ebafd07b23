"""What a study found, for each method and each speaker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.models.decision import decide
from engine.models.methods import Method
from engine.tasks.evaluation.inputs import Inputs
from engine.tasks.evaluation.metrics import Rate, Trials, confusion_matrix, rate
from engine.tasks.evaluation.splits import Clip, Split, Take

NOBODY = -1
"""In place of a speaker's number: a stranger, or no answer."""
STEPS = (
    ("CMN", "lpcc-voiced", "lpcc-voiced-cmn"),
    ("Pitch", "lpcc-voiced", "lpcc-voiced-pitch"),
    ("Voiced frames only", "lpcc", "lpcc-voiced"),
    ("CMN, with pitch", "lpcc-voiced-pitch", "lpcc-voiced-cmn-pitch"),
    ("Pitch, with CMN", "lpcc-voiced-cmn", "lpcc-voiced-cmn-pitch"),
)
"""The pairs of methods that differ in one thing."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Who spoke each clip and who was closest, as numbers of speakers."""

    clips: Sequence[Clip]
    speakers: int
    takes: np.ndarray
    """A number that the clips of one take share."""
    truth: np.ndarray
    said: np.ndarray

    @classmethod
    def of(cls, clips: Sequence[Clip], speakers: Sequence[str]) -> Self:
        """With no answers yet."""
        numbers = {name: number for number, name in enumerate(speakers)}
        truth = np.array([numbers.get(clip.take.speaker, NOBODY) for clip in clips])
        seen: dict[Take, int] = {}
        takes = np.array([seen.setdefault(clip.take, len(seen)) for clip in clips])
        return cls(clips, len(speakers), takes, truth, np.full(len(clips), NOBODY))

    @property
    def known(self) -> np.ndarray:
        return self.truth != NOBODY

    @cached_property
    def accuracy(self) -> Rate:
        return self._accuracy(self.known)

    @cached_property
    def by_speaker(self) -> list[Rate]:
        return [self._accuracy(self.truth == speaker) for speaker in range(self.speakers)]

    @cached_property
    def confusions(self) -> np.ndarray:
        return confusion_matrix(self.truth[self.known], self.said[self.known], self.speakers)

    @property
    def mistakes(self) -> list[int]:
        return np.flatnonzero(self.known & (self.said != self.truth)).tolist()

    def _accuracy(self, among: np.ndarray) -> Rate:
        return rate((self.said == self.truth)[among], self.takes[among])


@dataclass(frozen=True, eq=False)
class Result:
    """Of one method."""

    method: Method
    label: str
    scores: np.ndarray
    """(held-out clips, speakers)"""
    speech_seconds: np.ndarray
    held_out: Outcomes
    """The paper's open test."""
    trained_on: Outcomes
    """Its closed test, on the training data."""

    @property
    def is_target(self) -> np.ndarray:
        return self.held_out.truth[:, None] == np.arange(self.held_out.speakers)

    @property
    def trials(self) -> Trials:
        """Every clip against every speaker."""
        return Trials(self.scores[self.is_target], self.scores[~self.is_target])

    @cached_property
    def detection(self) -> tuple[float, float, float]:
        """The equal error rate, minDCF and Cllr."""
        trials = self.trials
        return trials.equal_error_rate(), trials.min_dcf(), trials.cllr()


class Effect(NamedTuple):
    """What one change to the features does (the paper's Figure 8)."""

    title: str
    before: Result
    after: Result

    @property
    def by_speaker(self) -> np.ndarray:
        """The change in each speaker's accuracy."""
        before, after = ([each.share for each in result.held_out.by_speaker] for result in (self.before, self.after))
        return np.subtract(after, before)


class Naming(NamedTuple):
    """What Identify answers at its threshold, as shares of the clips."""

    right: float
    wrong: float
    strangers_named: float
    """Each clip again, as if its speaker were not enrolled."""


@dataclass(frozen=True, eq=False)
class Study:
    inputs: Inputs
    split: Split
    results: tuple[Result, ...]

    @property
    def speakers(self) -> tuple[str, ...]:
        return self.split.speakers

    @property
    def principal(self) -> Result:
        """That of the method in use if it was compared, and otherwise the most accurate."""
        return self.result_of(self.inputs.settings.method) or self.best

    @property
    def best(self) -> Result:
        return max(self.results, key=lambda result: result.held_out.accuracy.share)

    @cached_property
    def training_seconds(self) -> dict[str, float]:
        seconds = dict.fromkeys(self.speakers, 0.0)
        for take in self.split.takes:
            if not take.origin.for_testing:
                seconds[take.speaker] += take.speech_seconds
        return seconds

    @property
    def effects(self) -> list[Effect]:
        return [
            Effect(title, before, after)
            for title, *names in STEPS
            for before in self.results
            for after in self.results
            if [before.method.name, after.method.name] == names and before.method.components == after.method.components
        ]

    def result_of(self, method: Method) -> Result | None:
        return next((result for result in self.results if result.method == method), None)

    def naming(self, result: Result) -> Naming:
        """For a calibrated method, whose score for one speaker does not depend on the others."""

        def named(scores: dict[str, float], seconds: float) -> str | None:
            return decide(scores, seconds, self.inputs.settings.strictness.threshold(len(scores))).speaker

        right, wrong, strangers = [], [], []
        for clip, row, seconds in zip(result.held_out.clips, result.scores, result.speech_seconds, strict=True):
            scores = {} if np.isnan(row).any() else dict(zip(self.speakers, row.tolist(), strict=True))
            if (speaker := clip.take.speaker) in self.training_seconds:
                right.append((said := named(scores, seconds)) == speaker)
                wrong.append(said not in (speaker, None))
            scores.pop(speaker, None)
            strangers.append(named(scores, seconds) is not None)
        return Naming(*(float(np.mean(flags)) for flags in (right, wrong, strangers)))
