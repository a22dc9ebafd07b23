"""The papers' recogniser: one mixture per speaker, and the highest likelihood wins (Kurematsu, eq. 18 to 20)."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.band import Band
from engine.models.em import fit_mixture
from engine.models.methods import Method
from engine.models.mixture import Mixture, MixtureBank
from engine.models.trained import Model
from engine.progress import Progress, silent

VERSION = 1


def train_mixture(method: Method, analyses: Sequence[Analysis], band: Band, *, progress: Progress = silent) -> Model:
    frames = frames_of(method, analyses, band)
    if len(frames) == 0:
        return {}
    mixture, curve = fit_mixture(frames, method.components, method.covariance, progress=progress)
    return {"weights": mixture.weights, "means": mixture.means, "covariances": mixture.covariances, "curve": curve}


def frames_of(method: Method, analyses: Sequence[Analysis], band: Band) -> np.ndarray:
    return np.vstack([method.features(analysis, band) for analysis in analyses])


def mixture_of(model: Model) -> Mixture:
    return Mixture(model["weights"], model["means"], model["covariances"])


class MixtureGallery:
    """The speakers' mixtures in one band."""

    UNTRAINED_SCORE = -1000.0  # for a speaker in whose recordings the method finds no frames

    def __init__(self, method: Method, band: Band, models: Mapping[str, Model]) -> None:
        self._method, self._band, self._names = method, band, list(models)
        self._trained = [name for name, model in models.items() if model]
        self._bank = MixtureBank([mixture_of(models[name]) for name in self._trained]) if self._trained else None
        self.is_complete = len(self._trained) == len(models)

    def scores(self, analysis: Analysis) -> dict[str, float]:
        """The mean log-likelihood of a frame, less the average over the speakers, which only reflects the sound."""
        scores = dict.fromkeys(self._names, self.UNTRAINED_SCORE)
        if self._bank:
            likelihoods = self._bank.mean_log_likelihoods(self._method.features(analysis, self._band))
            scores.update(zip(self._trained, (likelihoods - likelihoods.mean()).tolist(), strict=True))
        return scores
