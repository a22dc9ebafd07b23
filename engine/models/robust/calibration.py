"""Fusing the streams' scores into a log-likelihood ratio that allows for short and noisy speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from engine.models.robust.voices import Voices

RIDGE = 1e-4
NEWTON_STEPS = 20


class Trials(NamedTuple):
    """The (n, M) terms of trials with one speaker on both sides and with two, and how much this kind counts."""

    same: np.ndarray
    different: np.ndarray
    share: float


def terms(heard: Voices, enrolled: Voices) -> np.ndarray:
    """(n, S, M): what the ratio is linear in, for n voices against S speakers. Past the limits, more adds little."""
    scores, (seconds, snr_db, _) = heard.against(enrolled), heard.quality.T[:, :, None]
    enrolled_seconds, enrolled_snr_db, consistency = enrolled.quality.T
    qualities = (
        np.log(seconds.clip(0.3, 10) / 2.5),
        (snr_db.clip(8, 32) - 24) / 10,
        np.log(enrolled_seconds.clip(2, 20) / 10),
    )
    # Noise on both sides makes any two voices alike, and a very consistent voiceprint scores higher with everybody.
    shared_noise = (36 - np.maximum(snr_db, enrolled_snr_db)).clip(0, 28) / 10
    distinctness = 10 * np.sqrt(consistency.clip(0.05, 0.5)) - 4.5
    slopes = (scores.mean(axis=0) * quality for quality in qualities)
    columns = np.broadcast_arrays(np.float32(1), *scores, *qualities, *slopes, shared_noise, distinctness)
    return np.stack(columns, axis=-1)


@dataclass(frozen=True, eq=False)
class Calibration:
    weights: np.ndarray

    @classmethod
    def fit(cls, kinds: Sequence[Trials]) -> Self:
        """Logistic regression by Newton's method. With both sides weighted equally, it minimises Cllr."""
        sides = [(side, kind.share) for kind in kinds for side in (kind.same, -kind.different)]
        rows = np.vstack([side for side, _ in sides], dtype=np.float64)
        shares = np.concatenate([np.full(len(side), share / max(len(side), 1)) for side, share in sides])
        weights = np.zeros(rows.shape[1])
        for _ in range(NEWTON_STEPS):
            wrong = np.exp(-np.logaddexp(0, rows @ weights))
            hessian = (rows.T * (shares * wrong * (1 - wrong))) @ rows + RIDGE * np.eye(len(weights))
            weights += np.linalg.solve(hessian, (shares * wrong) @ rows - RIDGE * weights)
        return cls(weights.astype(np.float32))

    def log_likelihood_ratios(self, heard: Voices, enrolled: Voices) -> np.ndarray:
        return terms(heard, enrolled) @ self.weights
