"""Two ways to sum up a few seconds of speech as one long vector: how it departs from the average voice.

Both first share the frames out among classes of sound by a background mixture, so that like is compared with like,
and both take out the cepstral offset that a microphone or line adds to every frame.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.models.em import fit_mixture
from engine.models.mixture import Covariance, Mixture
from engine.models.robust.observations import NOT_CEPSTRA, Observations


@dataclass(frozen=True, eq=False)
class ShapeStream:
    """For many fine classes, the shift in the mean and spread of each LPC feature: a mixture adapted by MAP."""

    classes: Mixture
    means: np.ndarray
    variances: np.ndarray

    RELEVANCE = 2.0  # frames' worth of belief in the background
    SPREAD_WEIGHT = 0.7

    @classmethod
    def fit(cls, pieces: Sequence[Observations], components: int, seed: int) -> Self:
        classes, shares, frames = _fit_classes(pieces, [piece.lpc for piece in pieces], components, seed)
        means = shares @ frames
        return cls(classes, means, np.maximum(shares @ frames**2 - means**2, 0.05 * frames.var(axis=0)))

    def adapt(self, piece: Observations) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each class's (K, D) shift in deviations and (K, D) ratio of variances, and the (D,) offset of them all."""
        responsibilities, size = _responsibilities(self.classes, piece), self.means.shape[1]
        counts, sums, squares = np.hsplit(responsibilities @ Covariance.DIAGONAL.moments(piece.lpc), [1, 1 + size])
        offset = ((sums - counts * self.means) / self.variances).sum(axis=0) / (counts / self.variances).sum(axis=0)
        offset[-NOT_CEPSTRA:] = 0
        centres = self.means + offset
        first = (sums - counts * centres) / np.sqrt(self.variances)
        second = (squares - 2 * centres * sums + counts * centres**2) / self.variances
        shifts = first / (counts + self.RELEVANCE)
        ratios = 1 + (second - first * shifts - counts) / (counts + 2 * self.RELEVANCE)
        return shifts, np.maximum(ratios, 0.05), offset

    def supervector(self, piece: Observations) -> np.ndarray:
        shifts, ratios, offset = self.adapt(piece)
        weights = np.sqrt(self.classes.weights)[:, None]
        # The offset is kept, apart: it holds some of the voice, and compensation learns how far to trust it.
        parts = (weights * shifts, self.SPREAD_WEIGHT * weights * np.log(ratios), offset / self._overall_spread)
        return np.concatenate(parts, axis=None)

    @cached_property
    def _overall_spread(self) -> np.ndarray:
        weights = self.classes.weights
        return np.sqrt(weights @ (self.variances + self.means**2) - (weights @ self.means) ** 2)


@dataclass(frozen=True, eq=False)
class CorrelationStream:
    """For a few broad classes, how the mel features vary together: full covariances, which rooms change least."""

    classes: Mixture
    means: np.ndarray
    whiteners: np.ndarray

    RELEVANCE = 20.0

    @classmethod
    def fit(cls, pieces: Sequence[Observations], components: int, seed: int) -> Self:
        classes, shares, frames = _fit_classes(pieces, [piece.mel for piece in pieces], components, seed)
        means, spread, whiteners = shares @ frames, frames.std(axis=0), []
        for share, mean in zip(shares, means, strict=True):
            centred = (frames - mean) / spread
            variances, axes = np.linalg.eigh((centred.T * share) @ centred)
            whiteners.append((axes / np.sqrt(variances + 0.02)) @ axes.T / spread[:, None])
        return cls(classes, means, np.array(whiteners))

    def supervector(self, piece: Observations) -> np.ndarray:
        responsibilities, size = _responsibilities(self.classes, piece), self.means.shape[1]
        white = (_without_offset(piece.mel) - self.means[:, None]) @ self.whiteners
        # Every frame gets about the same length, so that a few wild ones cannot dominate the products.
        weights = responsibilities * size / (np.einsum("knd,knd->kn", white, white) + 5)
        white *= np.sqrt(weights)[:, :, None]
        counts = responsibilities.sum(axis=1)[:, None]
        rows, columns = self._upper_triangle
        excess = (white.mT @ white)[:, rows, columns] - counts * (rows == columns)
        return (np.sqrt(self.classes.weights)[:, None] * excess / (counts + self.RELEVANCE)).ravel()

    @cached_property
    def _upper_triangle(self) -> tuple[np.ndarray, np.ndarray]:
        return np.triu_indices(self.means.shape[1])


def _responsibilities(classes: Mixture, piece: Observations) -> np.ndarray:
    return classes.expect(Covariance.DIAGONAL.moments(piece.sounds))[0]


def _without_offset(features: np.ndarray) -> np.ndarray:
    offset = features.mean(axis=0)
    offset[-NOT_CEPSTRA:] = 0
    return features - offset


def _fit_classes(
    pieces: Sequence[Observations], features: Sequence[np.ndarray], components: int, seed: int
) -> tuple[Mixture, np.ndarray, np.ndarray]:
    """The background mixture, each frame's (K, n) share in each class's average, and the (n, D) frames."""
    sounds = np.vstack([piece.sounds[::2] for piece in pieces])
    classes = fit_mixture(sounds, components, seed=seed).mixture
    responsibilities = classes.expect(Covariance.DIAGONAL.moments(sounds))[0]
    shares = responsibilities / responsibilities.sum(axis=1, keepdims=True)
    return classes, shares, np.vstack([_without_offset(each)[::2] for each in features])
