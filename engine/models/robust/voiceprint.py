"""Enrolment: a speaker's voiceprint, from their speech as it was recorded and as it might be heard elsewhere."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE, HOP, HOP_SECONDS
from engine.audio.recording import Recording
from engine.models.mixture import Mixture
from engine.models.robust.background import background
from engine.models.robust.conditions import HISSING, NOISY, ROOM
from engine.models.robust.observations import Observations, lpc_feature_names, observe
from engine.models.robust.speech import speech_in
from engine.models.robust.voices import PIECE_FRAMES, Encoder, Voices, pieces_of, spread_out
from engine.models.trained import Model
from engine.progress import Progress, silent

MOST_PIECES = 100
IMAGINED = (NOISY, ROOM, HISSING, NOISY, ROOM)
IMAGINED_PIECES = 12
IMAGINED_SHARE = {Band.WIDE: 0.45, Band.NARROW: 0.25}
USUAL_CONSISTENCY = 0.2
MARGIN_FRAMES = 15
LONGEST_PIECE_FRAMES = 800

Heard = tuple[Analysis, Observations]


def train_voiceprint(analyses: Sequence[Analysis], band: Band, *, progress: Progress = silent) -> Model:
    speech = [(analysis, speech_in(analysis, band)) for analysis in analyses]
    if not any(len(heard) for _, heard in speech):
        return {}
    voice = enrolled_voice(background(band).encoder, speech, band, progress=progress)
    shape, correlation = (stream.astype(np.float16) for stream in voice.vectors)
    return {"shape": shape, "correlation": correlation, "cohort": voice.cohort, "quality": voice.quality}


def voices_of(voiceprints: Sequence[Model]) -> Voices:
    return Voices.joined([Voices((v["shape"], v["correlation"]), v["cohort"], v["quality"]) for v in voiceprints])


def enrolled_voice(encoder: Encoder, speech: Sequence[Heard], band: Band, *, progress: Progress = silent) -> Voices:
    found = [(analysis, piece) for analysis, heard in speech for piece in pieces_of(heard)]
    real = [piece for _, piece in spread_out(found, MOST_PIECES)]
    imagined: list[Observations] = []
    rng = np.random.default_rng(0)
    repeated = spread_out(found * -(-IMAGINED_PIECES // len(found)), IMAGINED_PIECES)
    for (analysis, piece), condition in zip(repeated, cycle(IMAGINED)):
        progress(len(imagined) / IMAGINED_PIECES, "Training")
        first = max(piece.frames[0] - MARGIN_FRAMES, 0)
        last = min(piece.frames[-1] + MARGIN_FRAMES, first + LONGEST_PIECE_FRAMES)
        telephone = band is not analysis.band
        samples = condition.apply(analysis.samples[first * HOP : last * HOP], rng, telephone=telephone)
        if len(heard := observe(analyse(Recording(samples, ANALYSIS_RATE)), band)):
            imagined.append(heard)

    def shares(pieces: list[Observations], total: float) -> list[float]:
        frames = sum(map(len, pieces))
        return [total * len(piece) / frames for piece in pieces]

    weights = shares(real, 1 - IMAGINED_SHARE[band]) + shares(imagined, IMAGINED_SHARE[band])
    encoded, lengths = encoder.encode(real + imagined), [len(heard) for _, heard in speech]
    snr_db = np.average([analysis.snr_db for analysis, _ in speech], weights=lengths)
    quality = (HOP_SECONDS * sum(lengths), snr_db, _consistency(encoded, real))
    return encoder.voices(encoded, np.array([weights]), [quality])


def _consistency(encoded: Sequence[np.ndarray], real: Sequence[Observations]) -> float:
    """The mean cosine between two of the real pieces, as if they had the usual length."""
    if (count := len(real)) < 2:
        return USUAL_CONSISTENCY
    cosine = np.mean([(np.sum(stream[:count].sum(axis=0) ** 2) - count) / count / (count - 1) for stream in encoded])
    return float(cosine * PIECE_FRAMES * count / sum(map(len, real)))


def adapted_mixture(analyses: Sequence[Analysis], band: Band) -> tuple[Mixture, np.ndarray, tuple[str, ...]] | None:
    """The background mixture of LPC features as adapted to this speaker, their frames, and the features' names."""
    pieces = spread_out([piece for analysis in analyses for piece in pieces_of(speech_in(analysis, band))], MOST_PIECES)
    if not pieces:
        return None
    speech, shape = Observations.joined(pieces), background(band).encoder.shape
    shifts, ratios, offset = shape.adapt(speech)
    means = shape.means + offset + shifts * np.sqrt(shape.variances)
    return Mixture(shape.classes.weights, means, shape.variances * ratios), speech.lpc, lpc_feature_names(band)
