"""Fusing the streams' scores into a log-likelihood ratio that allows for short and noisy speech."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

RIDGE = 1e-4
NEWTON_STEPS = 30


class Trials(NamedTuple):
    """Every one of n voices against every one of S speakers."""

    scores: np.ndarray
    """(streams, n, S)"""
    seconds: np.ndarray
    """(n,) of speech in each voice."""
    snr_db: np.ndarray
    enrolled_seconds: np.ndarray
    """(S,)"""

    def terms(self) -> np.ndarray:
        """(n, S, M): each score, and 1, times each measure of quality. Past the limits, more adds little."""
        length = np.log(self.seconds.clip(0.3, 10) / 2.5)[:, None]
        noise = (self.snr_db.clip(8, 32)[:, None] - 24) / 10
        enrolled = np.log(self.enrolled_seconds.clip(2, 20) / 10)[None, :]
        ones = np.ones(self.scores.shape[1:], np.float32)
        qualities = np.stack([ones, ones * length, ones * noise, ones * enrolled], axis=-1)
        return np.concatenate([qualities * score[..., None] for score in (ones, *self.scores)], axis=-1)


@dataclass(frozen=True, eq=False)
class Calibration:
    weights: np.ndarray

    @classmethod
    def fit(cls, same: np.ndarray, different: np.ndarray) -> Self:
        """Logistic regression on the (n, M) terms of both kinds of trial, weighted equally: it minimises Cllr."""
        terms = np.vstack([same, -different]).astype(np.float64)
        shares = np.repeat([0.5 / len(same), 0.5 / len(different)], [len(same), len(different)])
        weights = np.zeros(terms.shape[1])
        for _ in range(NEWTON_STEPS):
            wrong = np.exp(-np.logaddexp(0, terms @ weights))
            hessian = (terms.T * (shares * wrong * (1 - wrong))) @ terms + RIDGE * np.eye(len(weights))
            weights += np.linalg.solve(hessian, (shares * wrong) @ terms - RIDGE * weights)
        return cls(weights.astype(np.float32))

    def log_likelihood_ratios(self, trials: Trials) -> np.ndarray:
        return trials.terms() @ self.weights
