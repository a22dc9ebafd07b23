"""Sorting short pieces of one recording by voice, without knowing whose voices they are.

Two pieces' cosine is about `likeness * sqrt(frames * other frames)` plus noise, where the likeness depends only on
the two voices. Averages over many pairs estimate it whatever the pieces' lengths, so one threshold serves all sizes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

USUAL_LIKENESS = 0.11  # of one voice with itself, for pieces of one second
PRIOR_PAIRS = 4.0
SAME_VOICE_RATIO = 0.55
COSINE_NOISE = 0.04
CHANGE_COST, CHANGE_COST_AT_PAUSE = 5.0, 1.5
ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Likenesses:
    cosines: np.ndarray
    """(n, n), between the pieces in order of time."""
    seconds: np.ndarray

    @cached_property
    def _sums_and_pairs(self) -> np.ndarray:
        """(2, n, n): summed over two groups, the first over the second is their likeness."""
        pairs = np.outer(self.seconds, self.seconds)
        np.fill_diagonal(pairs, 0)  # a piece is like itself for the wrong reasons
        return np.array([self.cosines * np.sqrt(pairs), pairs])

    def cluster(self, after_pause: np.ndarray) -> np.ndarray:
        """A voice's number for each piece."""
        labels = self._merge(np.arange(len(self.seconds)))
        for _ in range(ROUNDS):
            labels = self._merge(self._reassign(labels, after_pause))
        return labels

    def ratios(self, labels: np.ndarray, doubt: float = 0) -> np.ndarray:
        """(V, V): how alike each two voices are, where 1 is as alike as each is with itself.

        `doubt` adds that many standard errors, for a caller who must be sure that two voices differ.
        """
        return _ratios(self._between(labels), doubt)

    def _between(self, labels: np.ndarray) -> np.ndarray:
        members = _members(labels)
        return members @ self._sums_and_pairs @ members.T

    def _merge(self, labels: np.ndarray) -> np.ndarray:
        """Join the two most alike groups, again and again, while they could be one voice."""
        labels, totals = np.unique(labels, return_inverse=True)[1], self._between(labels)
        while (groups := totals.shape[1]) > 1:
            ratios = _ratios(totals, doubt=0)
            ratios[np.tril_indices(groups)] = -np.inf
            kept, joined = divmod(int(ratios.argmax()), groups)
            if ratios[kept, joined] < SAME_VOICE_RATIO:
                break
            totals[:, kept] += totals[:, joined]
            totals[:, :, kept] += totals[:, :, joined]
            totals = np.delete(np.delete(totals, joined, axis=1), joined, axis=2)
            labels = np.where(labels == joined, kept, labels - (labels > joined))
        return labels

    def _reassign(self, labels: np.ndarray, after_pause: np.ndarray) -> np.ndarray:
        """Give each piece to the voice that suits it, leaving its own vote out. Few changes are in mid-phrase."""
        members = _members(labels)
        sums, pairs = self._sums_and_pairs @ members.T
        own = _own_likenesses(*self._between(labels))
        others_seconds = pairs / self.seconds[:, None]
        trust = others_seconds / (others_seconds + 2)
        fits = trust * (sums / np.maximum(pairs, 1e-9)) - trust**2 * own / 2
        merits = fits * (self.seconds[:, None] * USUAL_LIKENESS / COSINE_NOISE**2)
        merits[others_seconds == 0] = 0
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


def _own_likenesses(sums: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    own = (sums.diagonal() + PRIOR_PAIRS * USUAL_LIKENESS) / (pairs.diagonal() + PRIOR_PAIRS)
    return np.maximum(own, USUAL_LIKENESS / 3)


def _ratios(totals: np.ndarray, doubt: float) -> np.ndarray:
    sums, pairs = totals
    own, pairs = np.sqrt(_own_likenesses(sums, pairs)), np.maximum(pairs, 1e-9)
    return (sums / pairs + doubt * COSINE_NOISE / np.sqrt(pairs)) / np.outer(own, own)
