"""The speech in a recording: its frames that are neither pauses nor other sounds."""

import numpy as np

from engine.analysis.analysis import Analysis, once_per_analysis
from engine.analysis.band import Band
from engine.analysis.frames import HOP_SECONDS
from engine.models.robust.background import detector
from engine.models.robust.observations import Observations, observe
from engine.progress import Progress, silent


@once_per_analysis
def speech_in(analysis: Analysis, band: Band, *, progress: Progress = silent) -> Observations:
    """The same frames in either band: the detector listens in the recording's own."""
    heard = observe(analysis, band, progress=progress)
    if band is analysis.band:
        return detector(band).select(heard, analysis.snr_db)
    return heard[np.isin(heard.frames, speech_of(analysis).frames)]


def speech_of(analysis: Analysis, *, progress: Progress = silent) -> Observations:
    return speech_in(analysis, analysis.band, progress=progress)


def speech_seconds(analysis: Analysis, *, progress: Progress = silent) -> float:
    return HOP_SECONDS * len(speech_of(analysis, progress=progress))
