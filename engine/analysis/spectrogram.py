"""The spectrogram, for looking at."""

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.frames import ANALYSIS_RATE, hann, power_spectra
from engine.audio.recording import Segment

WINDOW_SAMPLES = 256
FINEST_HOP = 16


def spectrogram_db(analysis: Analysis, span: Segment, columns: int) -> np.ndarray:
    """(at most `columns`, 257) levels from 0 to 8 kHz, in dB of the recording's peak, spread evenly over `span`.

    The cost depends on `columns` and not on the span, so a view asks again for what it shows.
    """
    first, last = (
        min(max(round((time - analysis.recording.start_seconds) * ANALYSIS_RATE), 0), len(analysis.samples))
        for time in span
    )
    count = max(min(columns, (last - first) // FINEST_HOP), 1)
    centres = (first + (np.arange(count) + 0.5) * (last - first) / count).astype(int)
    around = centres[:, None] + np.arange(-WINDOW_SAMPLES // 2, WINDOW_SAMPLES // 2)
    framed = analysis.samples.take(around, mode="clip") if len(analysis.samples) else np.zeros(around.shape)
    return 10 * np.log10(power_spectra(framed, hann) + np.float32(1e-14))
