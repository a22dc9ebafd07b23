"""Finding the different voices in one recording."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.analysis.analysis import Analysis, once_per_analysis
from engine.analysis.frames import HOP_SECONDS
from engine.models.robust.background import background
from engine.models.robust.clustering import Likenesses
from engine.models.robust.observations import Observations
from engine.models.robust.scoring import VoiceprintGallery
from engine.models.robust.speech import speech_of, speech_seconds
from engine.models.robust.voices import spread_out
from engine.progress import Progress, silent

PIECE_FRAMES = 120
PAUSE_FRAMES = 25
LEAST_PHRASE_FRAMES = 25

SAMPLED_PIECES = 120
LEAST_VOICE_SECONDS, LEAST_VOICE_SHARE = 2.0, 0.06
SURE_SCORE, SURE_CONTRAST = 4.0, 0.04
NOT_THEM_SCORE = -2.0


def has_several_voices(
    analysis: Analysis, gallery: VoiceprintGallery | None = None, *, progress: Progress = silent
) -> bool:
    """Whether two people each have a fair share of the speech.

    In one room or on one line, two voices may have much in common. The enrolled speakers can then tell them apart.
    """
    if speech_seconds(analysis, progress=progress) < 2 * LEAST_VOICE_SECONDS:
        return False
    pieces, likenesses, labels = _sample(analysis)
    least_seconds = max(LEAST_VOICE_SECONDS, LEAST_VOICE_SHARE * likenesses.seconds.sum())
    if likenesses.has_two_people(labels, least_seconds):
        return True
    voices = np.flatnonzero(np.bincount(labels, likenesses.seconds) >= least_seconds)
    if gallery is None or not gallery.names or len(voices) < 2:
        return False
    parts = [np.r_[*(piece for piece, label in zip(pieces, labels, strict=True) if label == voice)] for voice in voices]
    ratios = gallery.score_parts(analysis, parts)
    one_is_and_the_other_is_not = ((ratios > SURE_SCORE)[:, None] & (ratios < NOT_THEM_SCORE)).any(axis=2)
    differ = likenesses.contrasts(labels)[np.ix_(voices, voices)] > SURE_CONTRAST
    return bool((one_is_and_the_other_is_not & differ).any())


@once_per_analysis
def _sample(analysis: Analysis) -> tuple[list[slice], Likenesses, np.ndarray]:
    speech = speech_of(analysis)
    pieces = spread_out(cut_into_pieces(speech), SAMPLED_PIECES)
    return pieces, *cluster_pieces(analysis, speech, pieces)


def cut_into_pieces(speech: Observations) -> list[slice]:
    """Rows of about a second each, cut at the pauses, where speakers tend to change. A mere blip joins a neighbour."""
    gaps = np.diff(speech.frames)
    cuts = [0]
    for pause in (np.flatnonzero(gaps > PAUSE_FRAMES) + 1).tolist():
        if pause - cuts[-1] >= LEAST_PHRASE_FRAMES or (len(cuts) == 1 and gaps[pause - 1] > 4 * PAUSE_FRAMES):
            cuts.append(pause)
        elif len(cuts) > 1 and gaps[pause - 1] > gaps[cuts[-1] - 1]:
            cuts[-1] = pause
    return [
        slice(*ends)
        for start, stop in pairwise([*cuts, len(speech)])
        for ends in pairwise(np.linspace(start, stop, max(round((stop - start) / PIECE_FRAMES), 1) + 1).astype(int))
    ]


def cluster_pieces(analysis: Analysis, speech: Observations, pieces: Sequence[slice]) -> tuple[Likenesses, np.ndarray]:
    """How alike the pieces are, and the number of each one's voice."""
    streams = background(analysis.band).encoder.encode([speech[piece] for piece in pieces])
    seconds = HOP_SECONDS * np.array([piece.stop - piece.start for piece in pieces])
    likenesses = Likenesses(np.mean([vectors @ vectors.T for vectors in streams], axis=0), seconds)
    gaps = [speech.frames[later.start] - speech.frames[piece.stop - 1] for piece, later in pairwise(pieces)]
    return likenesses, likenesses.cluster(np.array([0, *gaps]) > PAUSE_FRAMES)
