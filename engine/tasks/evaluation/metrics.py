"""The measures of a recogniser. A score of NaN means that the clip could not be scored: a miss, and no evidence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

Z_95 = 1.959964
TARGET_PRIOR = 0.01  # of the detection cost, in which a miss and a false accept cost the same


class Rate(NamedTuple):
    """A share, with its 95 % confidence interval."""

    share: float
    low: float
    high: float
    clips: int


def rate(flags: np.ndarray, groups: np.ndarray) -> Rate:
    """Wilson's interval. Clips of one group tend to fail together, so each group counts as one observation."""
    if not len(flags):
        return Rate(np.nan, np.nan, np.nan, 0)
    share, weight = float(np.mean(flags)), Z_95**2 / len(np.unique(groups))
    centre, reach = share + weight / 2, (weight * (share * (1 - share) + weight / 4)) ** 0.5
    low, high = (centre - reach) / (1 + weight), (centre + reach) / (1 + weight)
    return Rate(share, min(max(low, 0), share), max(min(high, 1), share), len(flags))


def ranked(scores: np.ndarray) -> np.ndarray:
    """The scores with NaN below all others."""
    return np.where(np.isnan(scores), -np.inf, scores)


def closest(scores: np.ndarray) -> np.ndarray:
    """The column of each row's one best score, or -1 where there is a tie or no score."""
    scores = ranked(scores)
    is_best = scores == scores.max(axis=-1, keepdims=True)
    return np.where(is_best.sum(axis=-1) == 1, is_best.argmax(axis=-1), -1)


def confusion_matrix(truth: np.ndarray, said: np.ndarray, speakers: int) -> np.ndarray:
    """(speakers, speakers + 1) counts of who was taken for whom. The last column is for no answer."""
    counts = np.zeros((speakers, speakers + 1), int)
    np.add.at(counts, (truth, said), 1)
    return counts


@dataclass(frozen=True, eq=False)
class Trials:
    """The scores of true and of false claims."""

    targets: np.ndarray
    impostors: np.ndarray

    def det_curve(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each threshold at which a decision changes, rising; and there, the rates of misses and of false accepts."""
        targets, impostors = np.sort(ranked(self.targets)), np.sort(ranked(self.impostors))
        thresholds = np.unique(np.r_[targets, impostors, np.inf])
        misses = np.searchsorted(targets, thresholds) / len(targets)
        return thresholds, misses, 1 - np.searchsorted(impostors, thresholds) / len(impostors)

    def equal_error_rate(self) -> float:
        _, misses, false_accepts = self.det_curve()
        return float(np.maximum(misses, false_accepts).min())

    def min_dcf(self) -> float:
        """The least detection cost at any threshold, where rejecting everybody costs 1."""
        _, misses, false_accepts = self.det_curve()
        return float((misses + false_accepts * (1 - TARGET_PRIOR) / TARGET_PRIOR).min())

    def cllr(self) -> float:
        """The cost, in bits, of taking the scores for log-likelihood ratios. Always answering 0 costs 1."""
        sides = (-self.targets, self.impostors)
        return float(sum(np.logaddexp(0, np.nan_to_num(side)).mean() for side in sides) / np.log(4))
