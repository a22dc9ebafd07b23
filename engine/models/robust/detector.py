"""Telling speech from music and other sounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.analysis.frames import moving_average
from engine.models.em import fit_mixture
from engine.models.mixture import Mixture
from engine.models.robust.observations import Observations

COMPONENTS = 32
TEXTURE_FRAMES = 41
EVIDENCE_FRAMES = 151
MOST_EVIDENCE = 4.0  # from one frame
THRESHOLD = -1.0  # below zero, since losing speech costs more than scoring a noise
NOISE_ALLOWANCE, ALLOWANCE_SNR_DB = (1.5, 0), (16, 28)  # noise makes speech look like noise


@dataclass(frozen=True, eq=False)
class Detector:
    """One mixture for speech and one for everything else."""

    speech: Mixture
    other: Mixture

    @classmethod
    def fit(cls, speech: Sequence[Observations], other: Sequence[Observations], seed: int) -> Self:
        frames = (np.vstack([_cues(piece)[::3] for piece in pieces]) for pieces in (speech, other))
        return cls(*(fit_mixture(each, COMPONENTS, seed=seed).mixture for each in frames))

    def evidence(self, heard: Observations) -> np.ndarray:
        """For each row, the log-likelihood ratio for speech, averaged over the second and a half around it."""
        cues = _cues(heard)
        ratios = self.speech.log_likelihoods(cues) - self.other.log_likelihoods(cues)
        return moving_average(ratios.clip(-MOST_EVIDENCE, MOST_EVIDENCE), EVIDENCE_FRAMES)

    def select(self, heard: Observations, snr_db: float) -> Observations:
        is_speech = self.evidence(heard) > THRESHOLD - np.interp(snr_db, ALLOWANCE_SNR_DB, NOISE_ALLOWANCE)
        return heard if is_speech.all() else heard[is_speech]


def _cues(heard: Observations) -> np.ndarray:
    """The frame's sound and pitch, and how much they move: speech changes colour and level with every syllable."""
    colour, periodicity, level = heard.sounds[:, :4], heard.sounds[:, -2], heard.sounds[:, -1]
    tracks = np.column_stack([colour / 3, 10 * periodicity, 3 * level, 10 * heard.log_f0])
    spread = moving_average(tracks**2, TEXTURE_FRAMES) - moving_average(tracks, TEXTURE_FRAMES) ** 2
    return np.column_stack([heard.sounds, heard.log_f0, np.log(np.abs(spread) + 0.05)])
