"""Training and scoring by any method in the table, over the band that the recordings share."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple

import numpy as np

from engine.analysis.analysis import Analysis, AnalysisSettings
from engine.analysis.band import Band
from engine.models import paper
from engine.models.decision import LEAST_SCORED_SECONDS
from engine.models.methods import Method
from engine.models.mixture import Mixture
from engine.models.robust import voiceprint
from engine.models.robust.background import background_digest
from engine.models.robust.scoring import VoiceprintGallery
from engine.models.robust.speech import speech_seconds
from engine.models.trained import Model
from engine.progress import Progress, silent

LEAST_WIDE_SHARE = 0.25
"""Of a speaker's speech. With less, their few wideband seconds are worth less than all of it in the narrow band."""

ModelSource = Callable[[Band, Progress], Mapping[str, Model]]


def model_key(method: Method, settings: AnalysisSettings, band: Band) -> str:
    """Names everything that a model depends on besides the speaker's recordings."""
    if method.calibrated:
        return f"{method.name}/{background_digest()}/{band}"
    options = (method.components, method.covariance, method.normalisation, *map(float, astuple(settings)))
    return "/".join(map(str, (method.name, paper.VERSION, *options, band)))


def train(method: Method, analyses: Sequence[Analysis], band: Band, *, progress: Progress = silent) -> Model:
    """One speaker's model in one band, from those of their recordings that cover it."""
    if not (covering := _covering(analyses, band)):
        return {}
    if method.calibrated:
        return voiceprint.train_voiceprint(covering, band, progress=progress)
    return paper.train_mixture(method, covering, band, progress=progress)


def speaker_band(analyses: Sequence[Analysis]) -> Band:
    """The widest band in which these recordings make a model."""
    return Band.WIDE if _covering(analyses, Band.WIDE) else Band.NARROW


def speaker_mixture(method: Method, analyses: Sequence[Analysis]) -> tuple[Mixture, np.ndarray, tuple[str, ...]] | None:
    """The mixture that `method` trains for one speaker, its frames and their features' names; None without frames."""
    band = speaker_band(analyses)
    if method.calibrated:
        return voiceprint.adapted_mixture(_covering(analyses, band), band)
    if not (model := train(method, analyses, band)):
        return None
    return paper.mixture_of(model), paper.frames_of(method, _covering(analyses, band), band), method.feature_names


def heard_seconds(method: Method, analysis: Analysis) -> float:
    """How much of the recording the method has to go on."""
    return speech_seconds(analysis) if method.calibrated or method.frames(analysis).any() else 0.0


class Gallery:
    """The enrolled speakers under one method. Each band's models are asked for when they are first needed."""

    def __init__(self, method: Method, source: ModelSource) -> None:
        self.method, self._source = method, source
        self._mixtures: dict[Band, paper.MixtureGallery] = {}
        self._voiceprints: VoiceprintGallery | None = None
        self._lock = threading.Lock()

    def scores(self, analysis: Analysis, *, progress: Progress = silent) -> dict[str, float]:
        """Every speaker's score, or none if there is next to no speech."""
        if heard_seconds(self.method, analysis) < LEAST_SCORED_SECONDS:
            return {}
        if self.method.calibrated:
            return self.voiceprints(progress).scores(analysis)
        return self.mixtures(analysis.band, progress).scores(analysis)

    def voiceprints(self, progress: Progress = silent) -> VoiceprintGallery:
        with self._lock:
            if self._voiceprints is None:
                self._voiceprints = VoiceprintGallery({band: self._source(band, progress) for band in Band})
            return self._voiceprints

    def mixtures(self, band: Band, progress: Progress = silent) -> paper.MixtureGallery:
        """Likelihoods can only be compared within one band, so one narrowband speaker takes everybody there."""
        with self._lock:
            if band not in self._mixtures:
                self._mixtures[band] = paper.MixtureGallery(self.method, band, self._source(band, progress))
            gallery = self._mixtures[band]
        return gallery if gallery.is_complete or band is Band.NARROW else self.mixtures(Band.NARROW, progress)


def _covering(analyses: Sequence[Analysis], band: Band) -> Sequence[Analysis]:
    if band is Band.NARROW:
        return analyses
    wide = [analysis for analysis in analyses if analysis.band is Band.WIDE]
    return wide if sum(map(speech_seconds, wide)) >= LEAST_WIDE_SHARE * sum(map(speech_seconds, analyses)) else []
