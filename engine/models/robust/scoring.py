"""Log-likelihood ratios of speech against the enrolled voiceprints."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.band import Band, shared_band
from engine.models.robust.background import background
from engine.models.robust.speech import speech_in
from engine.models.robust.voiceprint import voices_of
from engine.models.robust.voices import Voices
from engine.models.trained import Model

NO_VOICEPRINT_SCORE = -100.0


class Panel(NamedTuple):
    band: Band
    columns: list[int]
    voices: Voices


class VoiceprintGallery:
    """Each speaker is scored alone, in the widest band that they share with the recording."""

    def __init__(self, voiceprints: Mapping[Band, Mapping[str, Model]]) -> None:
        self._voiceprints = voiceprints
        self._panels: dict[Band, list[Panel]] = {}
        self.names = [name for name in voiceprints[Band.NARROW] if name in voiceprints[Band.WIDE]]

    def with_speaker(self, name: str, voiceprints: Mapping[Band, Model]) -> "VoiceprintGallery":
        return VoiceprintGallery({band: {**self._voiceprints[band], name: voiceprints[band]} for band in Band})

    def scores(self, analysis: Analysis) -> dict[str, float]:
        """For all the speech in a recording, which must have some."""
        (ratios,) = self.score_parts(analysis, [slice(None)])
        return dict(zip(self.names, ratios.tolist(), strict=True))

    def score_parts(self, analysis: Analysis, parts: Sequence[slice | np.ndarray]) -> np.ndarray:
        """(parts, speakers), where each part picks some rows of the recording's speech."""
        ratios = np.full((len(parts), len(self.names)), NO_VOICEPRINT_SCORE)
        for band, columns, enrolled in self.panels(analysis.band):
            model, speech = background(band), speech_in(analysis, band)
            heard = model.encoder.hear([speech[rows] for rows in parts], [analysis.snr_db] * len(parts))
            ratios[:, columns] = model.calibration.log_likelihood_ratios(heard, enrolled)
        return ratios

    def panels(self, heard_band: Band) -> list[Panel]:
        """The speakers, grouped by the band in which they are compared with a recording of `heard_band`."""
        if heard_band not in self._panels:
            columns: dict[Band, list[int]] = {}
            for column, name in enumerate(self.names):
                band = heard_band if self._voiceprints[heard_band][name] else Band.NARROW
                if self._voiceprints[band][name]:
                    columns.setdefault(band, []).append(column)
            self._panels[heard_band] = [
                Panel(band, among, voices_of([self._voiceprints[band][self.names[column]] for column in among]))
                for band, among in columns.items()
            ]
        return self._panels[heard_band]


def mutual_scores(analyses: Sequence[Analysis]) -> np.ndarray:
    """(n, n): each recording against each, as if the second were enrolled, in the band that all share."""
    band = shared_band([analysis.band for analysis in analyses])
    model, speeches = background(band), [speech_in(analysis, band) for analysis in analyses]
    voices = model.encoder.hear(speeches, [analysis.snr_db for analysis in analyses])
    return model.calibration.log_likelihood_ratios(voices, voices)
