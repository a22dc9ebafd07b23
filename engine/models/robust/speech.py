"""The speech in a recording: its frames that are neither pauses nor other sounds."""

import numpy as np

from engine.analysis.analysis import Analysis, once_per_analysis
from engine.analysis.band import Band
from engine.analysis.frames import HOP_SECONDS
from engine.models.robust.background import detector
from engine.models.robust.observations import Observations, observe
from engine.progress import Progress, silent


@once_per_analysis
def speech_rows(analysis: Analysis, *, progress: Progress = silent) -> np.ndarray:
    """Which rows of the recording's observations, in either band, are speech."""
    return np.flatnonzero(detector(analysis.band).is_speech(observe(analysis, analysis.band, progress=progress)))


def speech_seconds(analysis: Analysis) -> float:
    return HOP_SECONDS * len(speech_rows(analysis))


def speech_in(analysis: Analysis, band: Band) -> Observations:
    heard, rows = observe(analysis, band), speech_rows(analysis)
    return heard if len(rows) == len(heard) else heard[rows]
