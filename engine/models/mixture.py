"""The Gaussian mixture (Kurematsu, eq. 10 to 12; Bagul and Shastri, section 2).

A Gaussian's log density is linear in a frame's moments (1, x, products of x). So densities are one matrix product
with the moments, EM's sums are another, and diagonal and full covariances differ only in which products are kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

BLOCK_VALUES = 1 << 18  # no intermediate array is much larger, however many frames there are
NEGLIGIBLE_LOG = -40.0  # smaller terms would become denormal numbers, which are very slow


class Covariance(StrEnum):
    DIAGONAL = "diagonal"
    FULL = "full"

    def moments(self, frames: np.ndarray) -> np.ndarray:
        """(n, D) frames to (n, M) rows of 1, x and the products of x that this kind of covariance needs."""
        if self is Covariance.DIAGONAL:
            products = frames * frames
        else:
            rows, columns = np.triu_indices(frames.shape[1])
            products = frames[:, rows] * frames[:, columns]
        return np.hstack([np.ones((len(frames), 1), frames.dtype), frames, products])


@dataclass(frozen=True, eq=False)
class Mixture:
    """K weights, (K, D) means, and (K, D) variances or (K, D, D) covariance matrices."""

    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @property
    def covariance(self) -> Covariance:
        return Covariance.DIAGONAL if self.covariances.ndim == 2 else Covariance.FULL

    @property
    def variances(self) -> np.ndarray:
        if self.covariance is Covariance.DIAGONAL:
            return self.covariances
        return np.diagonal(self.covariances, axis1=1, axis2=2)

    @cached_property
    def coefficients(self) -> np.ndarray:
        """(K, M): times a frame's moments, the log of each component's weighted density."""
        means, covariances = self.means.astype(np.float64), self.covariances.astype(np.float64)
        size = means.shape[1]
        if self.covariance is Covariance.DIAGONAL:
            linear, quadratic = means / covariances, -0.5 / covariances
            log_determinants = np.log(covariances).sum(axis=1)
        else:
            precisions, (rows, columns) = np.linalg.inv(covariances), np.triu_indices(size)
            linear = np.einsum("kij,kj->ki", precisions, means)
            quadratic = precisions[:, rows, columns] * np.where(rows == columns, -0.5, -1)
            log_determinants = np.linalg.slogdet(covariances).logabsdet
        constant = np.log(self.weights) - 0.5 * (size * np.log(2 * np.pi) + log_determinants + (linear * means).sum(1))
        return np.column_stack([constant, linear, quadratic]).astype(self.means.dtype)

    def expect(self, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (K, n) responsibilities of the components (Kurematsu, eq. 17), and the (n,) log-likelihoods."""
        densities = self.coefficients @ moments.T
        totals, log_likelihoods = _exponentiate(densities)
        densities /= totals
        return densities, log_likelihoods

    def log_likelihoods(self, frames: np.ndarray) -> np.ndarray:
        """(n,): log p(x) for each of (n, D) frames."""
        return MixtureBank([self]).log_likelihoods(frames)[0]


class MixtureBank:
    """Several mixtures over the same features, evaluated together."""

    def __init__(self, mixtures: Sequence[Mixture]) -> None:
        self._covariance, self._count = mixtures[0].covariance, len(mixtures)
        components = max(len(mixture.weights) for mixture in mixtures)
        width, dtype = mixtures[0].coefficients.shape[1], mixtures[0].coefficients.dtype
        stacked = np.zeros((components, self._count, width), dtype)
        stacked[:, :, 0] = -1e30  # a smaller mixture is filled up with components that never count
        for index, mixture in enumerate(mixtures):
            stacked[: len(mixture.weights), index] = mixture.coefficients
        self._coefficients = stacked.reshape(-1, width)

    def log_likelihoods(self, frames: np.ndarray) -> np.ndarray:
        """(mixtures, n): log p(x) of each frame under each mixture."""
        return np.hstack([np.zeros((self._count, 0), frames.dtype), *self._by_block(frames)])

    def mean_log_likelihoods(self, frames: np.ndarray) -> np.ndarray:
        """(mixtures,): Kurematsu's eq. 20, per frame."""
        return np.sum([block.sum(axis=1, dtype=np.float64) for block in self._by_block(frames)], axis=0) / len(frames)

    def _by_block(self, frames: np.ndarray) -> Iterator[np.ndarray]:
        for block in blocks(frames, max(self._coefficients.shape)):
            densities = self._coefficients @ self._covariance.moments(block).T
            yield _exponentiate(densities.reshape(-1, self._count, len(block)))[1]


def blocks(frames: np.ndarray, values_per_frame: int) -> Iterator[np.ndarray]:
    step = max(BLOCK_VALUES // values_per_frame, 64)
    return (frames[first : first + step] for first in range(0, len(frames), step))


def _exponentiate(log_densities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace log densities by densities relative to the largest along axis 0; return their sum and its true log."""
    largest = log_densities.max(axis=0)
    log_densities -= largest
    np.maximum(log_densities, NEGLIGIBLE_LOG, out=log_densities)
    totals = np.exp(log_densities, out=log_densities).sum(axis=0)
    return totals, np.log(totals) + largest
