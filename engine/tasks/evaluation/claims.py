"""The held-out clips as claims to be one speaker, and the errors that a verifier makes on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from engine.library.entries import Verifier
from engine.models.decision import LEAST_NAMED_SECONDS
from engine.tasks.evaluation.metrics import Trials, ranked
from engine.tasks.evaluation.results import NOBODY, Result


class Errors(NamedTuple):
    misses: int
    targets: int
    false_accepts: int
    impostors: int

    @classmethod
    def total(cls, several: Sequence["Errors"]) -> Self:
        return cls(*np.sum(several, axis=0).tolist())

    @property
    def rates(self) -> tuple[float, float]:
        return self.misses / max(self.targets, 1), self.false_accepts / max(self.impostors, 1)

    def cost(self, odds: float) -> float:
        """Where a false accept weighs `odds` times as much as a miss."""
        return self.rates[0] + odds * self.rates[1]


@dataclass(frozen=True, eq=False)
class Claims:
    scores: dict[str, np.ndarray]
    """By the method's name; minus infinity where the claim cannot be accepted."""
    is_true: np.ndarray
    groups: np.ndarray
    """A true claim's take, and a false claim's speaker. Halves never share a group."""

    def __getitem__(self, rows: np.ndarray) -> "Claims":
        scores = {name: column[rows] for name, column in self.scores.items()}
        return Claims(scores, self.is_true[rows], self.groups[rows])

    @property
    def can_be_halved(self) -> bool:
        return all(len(np.unique(self.groups[side])) >= 2 for side in (self.is_true, ~self.is_true))

    def halves(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Both ways round, the rows to choose on and the rows to measure on: other takes, and other impostors."""
        first = np.zeros(len(self.groups), bool)
        for side in (self.is_true, ~self.is_true):
            first[side] = np.unique(self.groups[side], return_inverse=True)[1] % 2 == 0
        return [(first, ~first), (~first, first)]

    def accepted(self, verifier: Verifier) -> np.ndarray:
        return self.scores[verifier.method] >= verifier.threshold

    def errors(self, accepted: np.ndarray) -> Errors:
        true, false = accepted[self.is_true], accepted[~self.is_true]
        return Errors(int((~true).sum()), len(true), int(false.sum()), len(false))

    def barring(self, barred: np.ndarray) -> "Claims":
        scores = {name: np.where(barred, -np.inf, column) for name, column in self.scores.items()}
        return Claims(scores, self.is_true, self.groups)

    def fit(self, method: str, odds: float) -> Verifier:
        """The threshold that costs least, midway between the scores on either side of it."""
        scores = self.scores[method]
        thresholds, misses, false_accepts = Trials(scores[self.is_true], scores[~self.is_true]).det_curve()
        costs = np.where(thresholds == -np.inf, np.inf, misses + odds * false_accepts)
        best = int(costs.argmin())
        sides = thresholds[max(best - 1, 0) : best + 1]
        # With no score below it, nothing shows how far down it is safe to go.
        return Verifier(method, float(sides.mean() if np.isfinite(sides[0]) else sides[-1]))

    def fit_best(self, methods: Sequence[str], odds: float) -> Verifier:
        """Of equally good methods, the one whose true and false claims lie furthest apart."""

        def merit(verifier: Verifier) -> tuple[float, float]:
            return self.errors(self.accepted(verifier)).cost(odds), -self._separation(verifier.method)

        return min((self.fit(method, odds) for method in methods), key=merit)

    def _separation(self, method: str) -> float:
        scored = np.isfinite(scores := self.scores[method])
        true, false = scores[scored & self.is_true], scores[scored & ~self.is_true]
        if not (len(true) and len(false)):
            return 0
        return float((true.mean() - false.mean()) / np.sqrt(true.var() + false.var() + 1e-9))


def claims_by_speaker(results: Sequence[Result]) -> list[Claims]:
    """Every false claim is scored as a stranger's: as if its speaker were not enrolled."""
    outcomes = results[0].held_out
    scores = {result.method.name: _as_strangers(result) for result in results}
    voices = np.unique([clip.take.speaker for clip in outcomes.clips], return_inverse=True)[1]
    return [
        Claims(
            {name: matrix[:, speaker] for name, matrix in scores.items()},
            outcomes.truth == speaker,
            np.where(outcomes.truth == speaker, outcomes.takes, voices),
        )
        for speaker in range(outcomes.speakers)
    ]


def _as_strangers(result: Result) -> np.ndarray:
    """A paper's score is relative to the average speaker, which an enrolled impostor's own model would raise."""
    scores, truth = result.scores, result.held_out.truth
    if not result.method.calibrated:
        own = np.where(truth == NOBODY, 0, scores[np.arange(len(truth)), truth].clip(0))
        scores = np.where(result.is_target, scores, scores + own[:, None] / (scores.shape[1] - 1))
    return np.where(result.speech_seconds[:, None] < LEAST_NAMED_SECONDS, -np.inf, ranked(scores))
