"""Training a mixture by expectation-maximisation (Kurematsu, eq. 14 to 17; Bagul and Shastri, section 3)."""

from typing import NamedTuple

import numpy as np

from engine.models.mixture import Covariance, Mixture, blocks
from engine.progress import Progress, silent

VARIANCE_FLOOR = 0.02  # of each feature's variance over all the frames
FRAMES_PER_COMPONENT = 20  # with fewer, the mixture gets fewer components
SEEDING_FRAMES_PER_COMPONENT = 100
K_MEANS_ROUNDS = 3
KEPT_MOMENTS = 1 << 24  # up to this many values are worked out once instead of in every iteration


class Fit(NamedTuple):
    mixture: Mixture
    learning_curve: np.ndarray
    """The mean log-likelihood of a frame at each iteration."""


def fit_mixture(
    frames: np.ndarray,
    components: int,
    covariance: Covariance = Covariance.DIAGONAL,
    *,
    iterations: int = 30,
    tolerance: float = 2e-3,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """Fit (n, D) frames, until an iteration gains less than `tolerance` in log-likelihood per frame."""
    components = max(min(components, len(frames) // FRAMES_PER_COMPONENT), 1)
    centre = frames.mean(axis=0, dtype=np.float64).astype(frames.dtype)
    spread = np.sqrt(np.einsum("ij,ij->j", frames - centre, frames - centre) / len(frames)) + 1e-3

    def moments(block: np.ndarray) -> np.ndarray:
        return covariance.moments((block - centre) / spread)

    rng, size = np.random.default_rng(seed), frames.shape[1]
    chosen = rng.choice(len(frames), min(len(frames), SEEDING_FRAMES_PER_COMPONENT * components), replace=False)
    seeds = moments(frames[chosen])
    mixture = _maximise(_k_means(seeds[:, 1 : 1 + size], components, rng) @ seeds, size, covariance)

    pieces = list(blocks(frames, max(components, seeds.shape[1])))
    kept = [moments(piece) for piece in pieces] if len(frames) * seeds.shape[1] <= KEPT_MOMENTS else None
    curve: list[float] = []
    while len(curve) < iterations and (len(curve) < 2 or curve[-1] - curve[-2] >= tolerance):
        progress(len(curve) / iterations, "Training")
        sums, log_likelihood = np.zeros(mixture.coefficients.shape), 0.0
        for block in kept or map(moments, pieces):
            responsibilities, log_likelihoods = mixture.expect(block)
            sums += responsibilities @ block
            log_likelihood += float(log_likelihoods.sum(dtype=np.float64))
        mixture = _maximise(sums.astype(frames.dtype), size, covariance)
        curve.append(log_likelihood / len(frames))

    scale = spread**2 if covariance is Covariance.DIAGONAL else np.outer(spread, spread)
    mixture = Mixture(mixture.weights, mixture.means * spread + centre, mixture.covariances * scale)
    return Fit(mixture, np.array(curve) - np.log(spread).sum())


def _maximise(sums: np.ndarray, size: int, covariance: Covariance) -> Mixture:
    """The mixture that fits (K, M) sums of moments best, with floored variances."""
    counts = sums[:, :1] + 1e-6
    means, products = sums[:, 1 : 1 + size] / counts, sums[:, 1 + size :] / counts
    if covariance is Covariance.DIAGONAL:
        covariances = np.maximum(products - means**2, VARIANCE_FLOOR)
    else:
        covariances, (rows, columns) = np.empty((len(sums), size, size), sums.dtype), np.triu_indices(size)
        covariances[:, rows, columns] = covariances[:, columns, rows] = products - means[:, rows] * means[:, columns]
        # A full matrix can collapse in any direction, so the floor applies along its principal axes.
        variances, axes = np.linalg.eigh(covariances)
        covariances = (axes * np.maximum(variances, VARIANCE_FLOOR)[:, None, :]) @ axes.mT
    return Mixture(counts[:, 0] / counts.sum(), means, covariances)


def _k_means(shuffled: np.ndarray, clusters: int, rng: np.random.Generator) -> np.ndarray:
    """(clusters, n) memberships of 0 or 1, from randomly drawn centres."""
    centres = shuffled[rng.choice(len(shuffled), clusters, replace=False)]
    for _ in range(K_MEANS_ROUNDS):
        nearest = (shuffled @ centres.T - 0.5 * (centres**2).sum(axis=1)).argmax(axis=1)
        members = (nearest == np.arange(clusters)[:, None]).astype(shuffled.dtype)
        centres = members @ shuffled / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return members
