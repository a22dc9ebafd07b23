"""Channel compensation and score normalisation for one stream's supervectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

EIGENCHANNELS = 300
COHORT_AXES = 128
NEAREST_SHARE = 0.3  # of the cohort
COHORT_SPREAD_FLOOR = 0.002


@dataclass(frozen=True, eq=False)
class Compensation:
    centre: np.ndarray
    eigenchannels: np.ndarray
    """(R, D): the directions in which one speaker's supervectors vary most, with the words, room and microphone."""
    damping: np.ndarray
    """(R,): how much of each to take out, so that it varies no more than the rest."""
    cohort_axes: np.ndarray
    cohort: np.ndarray
    """The background speakers' voices, along the (A, D) axes on which they differ most."""

    @classmethod
    def fit(cls, supervectors: np.ndarray, speakers: np.ndarray, rng: np.random.Generator) -> Self:
        """From (n, D) supervectors, which it overwrites, and the number of the speaker of each."""
        supervectors /= np.linalg.norm(supervectors, axis=1, keepdims=True)
        centre, voices = supervectors.mean(axis=0), []
        for speaker in np.unique(speakers):
            voices.append(supervectors[speakers == speaker].mean(axis=0))
            supervectors[speakers == speaker] -= voices[-1]
        eigenchannels, variances = _principal_axes(supervectors, EIGENCHANNELS, rng)
        damping = 1 - np.sqrt(1.5 * variances[-1] / (variances + 0.5 * variances[-1]))
        cohort = _damp(np.array(voices) - centre, eigenchannels, damping)
        cohort_axes, _ = _principal_axes(cohort, COHORT_AXES, rng)
        return cls(centre, eigenchannels, damping, cohort_axes, cohort @ cohort_axes.T)

    def apply(self, supervectors: np.ndarray) -> np.ndarray:
        """(n, D) unit vectors, whose cosines say how alike the voices are."""
        return _damp(unit(supervectors) - self.centre, self.eigenchannels, self.damping)

    def cohort_statistics(self, voices: np.ndarray) -> np.ndarray:
        """(n, 2): the mean and spread of each voice's cosines with the background speakers who are most like it."""
        cosines = np.sort(voices @ self.cohort_axes.T @ self.cohort.T)
        nearest = cosines[:, -max(round(NEAREST_SHARE * len(self.cohort)), 2) :]
        return np.column_stack([nearest.mean(axis=1), nearest.std(axis=1) + COHORT_SPREAD_FLOOR])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + np.float32(1e-12))


def _damp(centred: np.ndarray, eigenchannels: np.ndarray, damping: np.ndarray) -> np.ndarray:
    return unit(centred - (centred @ eigenchannels.T * damping) @ eigenchannels)


def _principal_axes(rows: np.ndarray, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The leading axes of `rows`, and the variance along each, by randomised subspace iteration."""
    count = min(count, len(rows) // 2)
    basis = rng.standard_normal((rows.shape[1], min(count + 50, len(rows))), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
    projected = rows @ basis
    variances, axes = np.linalg.eigh(projected.T @ projected / len(rows))
    return np.ascontiguousarray((basis @ axes[:, : -count - 1 : -1]).T), variances[: -count - 1 : -1]
