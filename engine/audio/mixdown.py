"""Turning blocks of any rate and any number of channels into one mono signal."""

import numpy as np
import soxr

INVERTED_CORRELATION = -0.3
SILENT_POWER_RATIO = 1e-3
_SURVEY_STEP = 7
"""Every seventh sample is plenty to tell how channels relate."""


class Mixdown:
    """Averages channels so that an inverted one cancels nothing and a silent one takes no level away."""

    def __init__(self) -> None:
        self._scatter = np.zeros((1, 1))

    def mix(self, channels: np.ndarray) -> np.ndarray:
        """(channels, n) to (n,). Multiply the whole signal by `gain` at the end."""
        if len(channels) == 1:
            return channels[0]
        survey = channels[:, ::_SURVEY_STEP].astype(np.float64)
        survey -= survey.mean(axis=1, keepdims=True)
        self._scatter = survey @ survey.T + (self._scatter if len(self._scatter) == len(channels) else 0)
        power = self._scatter.diagonal()
        loudest = power.argmax()
        inverted = self._scatter[loudest] < INVERTED_CORRELATION * np.sqrt(power * power[loudest])
        return (np.where(inverted, -1, 1) / len(channels)).astype(np.float32) @ channels

    @property
    def gain(self) -> float:
        power = self._scatter.diagonal()
        return len(power) / int(np.count_nonzero(power >= SILENT_POWER_RATIO * power.max()))


class GrowingSignal:
    """Mono samples at one rate, gathered from pieces at any rate."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._bytes = bytearray()  # It grows in place, where joining arrays would need the memory twice.
        self._piece_rate = rate
        self._resampler: soxr.ResampleStream | None = None

    def append(self, samples: np.ndarray, rate: int) -> None:
        if rate != self._piece_rate:
            self._flush()
            self._piece_rate = rate
            self._resampler = None if rate == self.rate else soxr.ResampleStream(rate, self.rate, 1)
        samples = np.ascontiguousarray(samples)
        self._bytes += (self._resampler.resample_chunk(samples) if self._resampler else samples).data

    def finish(self) -> np.ndarray:
        self._flush()
        return np.frombuffer(self._bytes, np.float32)

    def _flush(self) -> None:
        if self._resampler:
            self._bytes += self._resampler.resample_chunk(np.zeros(0, np.float32), last=True).data
