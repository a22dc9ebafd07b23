"""Following a microphone: who is speaking now, and how much speech there has been."""

from dataclasses import dataclass

import numpy as np
import soxr

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.frames import ANALYSIS_RATE, HOP, HOP_SECONDS
from engine.audio.recording import Recording
from engine.models.methods import ROBUST
from engine.models.robust.speech import speech_of
from engine.models.robust.tracking import Tracker
from engine.tasks.recogniser import Recogniser

KEPT_SECONDS = 5
UPDATE_SECONDS = 0.2
UNSETTLED_FRAMES = 6  # the newest frames change when more sound comes


class _RecentSound:
    """The last few seconds of a stream, analysed afresh whenever enough is new. Nothing older is kept."""

    def __init__(self, rate: int) -> None:
        self._resampler = soxr.ResampleStream(rate, ANALYSIS_RATE, 1)
        self._samples = np.zeros(0, np.float32)
        self._first_frame = self._reported_frames = 0

    def feed(self, samples: np.ndarray) -> tuple[Analysis, slice] | None:
        """The analysis, and which of its frames have not been reported before."""
        resampled = self._resampler.resample_chunk(np.ascontiguousarray(samples, np.float32))
        self._samples = np.concatenate([self._samples, resampled])
        new = slice(self._reported_frames - self._first_frame, len(self._samples) // HOP - UNSETTLED_FRAMES)
        if HOP_SECONDS * (new.stop - new.start) < UPDATE_SECONDS:
            return None
        analysis = analyse(Recording(self._samples, ANALYSIS_RATE, start_seconds=HOP_SECONDS * self._first_frame))
        self._reported_frames = self._first_frame + new.stop
        dropped = max(len(self._samples) - KEPT_SECONDS * ANALYSIS_RATE, 0) // HOP
        self._samples, self._first_frame = self._samples[dropped * HOP :], self._first_frame + dropped
        return analysis, new


@dataclass(frozen=True, eq=False)
class Heard:
    """Times are seconds since listening began."""

    time: float
    speaking: bool
    speaker: str | None
    """None in silence, and for a stranger."""
    scores: dict[str, float]
    threshold: float
    times: np.ndarray
    f0_hz: np.ndarray
    """The pitch since the last update."""


class Listener:
    """Live identification, by the robust method. Feed it from one thread."""

    def __init__(self, recogniser: Recogniser, rate: int) -> None:
        self._recogniser, self._sound, self._tracker = recogniser, _RecentSound(rate), Tracker()

    def feed(self, samples: np.ndarray) -> Heard | None:
        """Take the next samples. There is an answer about five times a second."""
        if (update := self._sound.feed(samples)) is None:
            return None
        (analysis, new), tracker, threshold = update, self._tracker, self._recogniser.threshold()
        tracker.update(analysis, self._recogniser.gallery(ROBUST).voiceprints(), threshold)
        now, pitch = analysis.recording.span.end, (analysis.times[new], analysis.f0_hz[new])
        return Heard(now, tracker.speaking, tracker.speaker, tracker.scores, threshold, *pitch)


class SpeechMeter:
    """Counts the seconds of usable speech while a take is being recorded."""

    def __init__(self, rate: int) -> None:
        self._sound, self._seconds = _RecentSound(rate), 0.0

    def feed(self, samples: np.ndarray) -> float:
        if (update := self._sound.feed(samples)) is not None:
            analysis, new = update
            frames = speech_of(analysis).frames
            self._seconds += HOP_SECONDS * np.count_nonzero((frames >= new.start) & (frames < new.stop))
        return self._seconds
