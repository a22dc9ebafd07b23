"""Sorting short pieces of one recording by voice, without knowing whose voices they are.

Two pieces' cosine is about `likeness * sqrt(seconds * other seconds)` plus noise, where the likeness depends only on
the two voices. Averages over many pairs estimate it whatever the pieces' lengths, so one threshold serves all sizes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

USUAL_LIKENESS = 0.07  # of a voice with itself, above that of two voices
PRIOR_PAIRS = 4.0
COSINE_NOISE = 0.03
SAME_VOICE_CONTRAST = 0.025
CHANGE_COST, CHANGE_COST_AT_PAUSE = 3.0, 0.5
ROUNDS = 3
SAME_PERSON_RATIO = 0.55
OTHER_PERSON_RATIO, STANDARD_ERRORS = 0.38, 2.0


@dataclass(frozen=True, eq=False)
class Likenesses:
    cosines: np.ndarray
    """(n, n), between the pieces in order of time."""
    seconds: np.ndarray

    def cluster(self, after_pause: np.ndarray) -> np.ndarray:
        """A voice's number for each piece. It errs towards splitting: two voices can still get one name."""
        labels = self._merge(np.arange(len(self.seconds)), _contrasts, SAME_VOICE_CONTRAST)
        for _ in range(ROUNDS):
            labels = self._merge(self._reassign(labels, after_pause), _contrasts, SAME_VOICE_CONTRAST)
        return labels

    def contrasts(self, labels: np.ndarray) -> np.ndarray:
        return _contrasts(self._between(labels))

    def has_two_people(self, labels: np.ndarray, least_seconds: float) -> bool:
        """Whether two voices of that length have too little in common to be one person in different moods."""
        labels = self._merge(labels, lambda totals: -_ratios(totals), -SAME_PERSON_RATIO)
        long = np.bincount(labels, self.seconds) >= least_seconds
        differ = _ratios(self._between(labels), STANDARD_ERRORS) < OTHER_PERSON_RATIO
        return bool(np.triu(differ[np.ix_(long, long)], 1).any())

    @cached_property
    def _sums_and_pairs(self) -> np.ndarray:
        """(2, n, n): summed over two groups, the first over the second is their likeness."""
        pairs = np.outer(self.seconds, self.seconds)
        np.fill_diagonal(pairs, 0)  # a piece is like itself for the wrong reasons
        return np.array([self.cosines * np.sqrt(pairs), pairs])

    def _between(self, labels: np.ndarray) -> np.ndarray:
        members = _members(labels)
        return members @ self._sums_and_pairs @ members.T

    def _merge(self, labels: np.ndarray, measure: Callable[[np.ndarray], np.ndarray], limit: float) -> np.ndarray:
        """Join the two nearest groups, again and again, while their distance is within the limit."""
        labels, totals = np.unique(labels, return_inverse=True)[1], self._between(labels)
        while (groups := totals.shape[1]) > 1:
            distances = np.where(np.tri(groups, dtype=bool), np.inf, measure(totals))
            kept, joined = divmod(int(distances.argmin()), groups)
            if distances[kept, joined] > limit:
                break
            totals[:, kept] += totals[:, joined]
            totals[:, :, kept] += totals[:, :, joined]
            totals = np.delete(np.delete(totals, joined, axis=1), joined, axis=2)
            labels = np.where(labels == joined, kept, labels - (labels > joined))
        return labels

    def _reassign(self, labels: np.ndarray, after_pause: np.ndarray) -> np.ndarray:
        """Give each piece to the voice that suits it, leaving its own vote out. Few changes are in mid-phrase."""
        totals = self._between(labels)
        sums, pairs = self._sums_and_pairs @ _members(labels).T
        shared, others_seconds = _shared(totals), pairs / self.seconds[:, None]
        trust = others_seconds / (others_seconds + 2)
        fits = trust * (sums / np.maximum(pairs, 1e-9) - shared) - trust**2 * (_own(totals) - shared) / 2
        merits = fits * self.seconds[:, None] * USUAL_LIKENESS / COSINE_NOISE**2
        return best_path(merits, np.where(after_pause, CHANGE_COST_AT_PAUSE, CHANGE_COST))


def best_path(merits: np.ndarray, change_costs: np.ndarray) -> np.ndarray:
    """Viterbi's path through (n, states) merits, paying `change_costs[i]` to enter step i in another state."""
    totals = merits.copy()
    for step in range(1, len(totals)):
        totals[step] += np.maximum(totals[step - 1], totals[step - 1].max() - change_costs[step])
    path = totals.argmax(axis=1)
    for step in range(len(totals) - 1, 0, -1):
        if totals[step - 1, path[step]] >= totals[step - 1, path[step - 1]] - change_costs[step]:
            path[step - 1] = path[step]
    return path


def _members(labels: np.ndarray) -> np.ndarray:
    return (np.unique(labels)[:, None] == labels).astype(float)


def _shared(totals: np.ndarray) -> float:
    """What the room or line adds to every likeness: the mean, less what two voices taking turns would give."""
    sums, pairs = totals.sum(axis=(1, 2))
    return max(sums / max(pairs, 1e-9) - USUAL_LIKENESS / 2, 0)


def _own(totals: np.ndarray) -> np.ndarray:
    """Each group's likeness with itself, which for a small group is mostly a guess."""
    sums, pairs = totals.diagonal(axis1=1, axis2=2)
    return (sums + PRIOR_PAIRS * (_shared(totals) + USUAL_LIKENESS)) / (pairs + PRIOR_PAIRS)


def _contrasts(totals: np.ndarray) -> np.ndarray:
    """How much less alike each two groups are than each is with itself. What all of them share cancels out."""
    own = _own(totals)
    return (own[:, None] + own) / 2 - totals[0] / np.maximum(totals[1], 1e-9)


def _ratios(totals: np.ndarray, standard_errors: float = 0) -> np.ndarray:
    """How alike each two groups are, or may be, where 1 is as alike as each is with itself."""
    own, pairs = np.sqrt(np.maximum(_own(totals), USUAL_LIKENESS / 3)), np.maximum(totals[1], 1e-9)
    return (totals[0] / pairs + standard_errors * COSINE_NOISE / np.sqrt(pairs)) / np.outer(own, own)
