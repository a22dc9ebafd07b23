"""Finding the different voices in one recording."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.analysis.analysis import Analysis, once_per_analysis
from engine.analysis.frames import HOP_SECONDS
from engine.models.robust.background import background
from engine.models.robust.clustering import Likenesses
from engine.models.robust.observations import Observations
from engine.models.robust.speech import speech_in, speech_rows
from engine.models.robust.voices import spread_out
from engine.progress import Progress, silent

PIECE_FRAMES = 110
PAUSE_FRAMES = 25
LEAST_PHRASE_FRAMES = 25

SAMPLED_PIECES = 120
LEAST_VOICE_SECONDS, LEAST_VOICE_SHARE = 2.0, 0.06
OTHER_VOICE_RATIO, OTHER_VOICE_DOUBT = 0.45, 2.0


@once_per_analysis
def has_several_voices(analysis: Analysis, *, progress: Progress = silent) -> bool:
    """Whether two people each have a fair share of the speech, and surely differ."""
    if HOP_SECONDS * len(speech_rows(analysis, progress=progress)) < 2 * LEAST_VOICE_SECONDS:
        return False
    speech = speech_in(analysis, analysis.band)
    likenesses, labels = cluster_pieces(analysis, speech, spread_out(cut_into_pieces(speech), SAMPLED_PIECES))
    seconds = np.bincount(labels, likenesses.seconds)
    fair = seconds >= max(LEAST_VOICE_SECONDS, LEAST_VOICE_SHARE * seconds.sum())
    differ = likenesses.ratios(labels, OTHER_VOICE_DOUBT) < OTHER_VOICE_RATIO
    return bool(np.triu(differ[np.ix_(fair, fair)], 1).any())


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
