"""Sound, and stretches of time within it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import soxr


class Segment(NamedTuple):
    """A stretch of time, in seconds of the original file."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


@dataclass(frozen=True, eq=False)
class Recording:
    """Mono float32 samples, with full scale at 1."""

    samples: np.ndarray
    rate: int
    name: str = ""
    start_seconds: float = 0.0
    """Where the first sample lies in the original file."""
    source_channels: int = 1
    """How many channels the original file has to choose from."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak(self) -> float:
        return float(max(self.samples.max(initial=0), -self.samples.min(initial=0)))

    @property
    def span(self) -> Segment:
        return Segment(self.start_seconds, self.start_seconds + self.seconds)

    def cut(self, segment: Segment) -> "Recording":
        """The part that lies within `segment`. It keeps the original file's times."""
        first, last = (min(max(round((t - self.start_seconds) * self.rate), 0), len(self.samples)) for t in segment)
        return replace(self, samples=self.samples[first:last], start_seconds=self.start_seconds + first / self.rate)

    def resampled(self, rate: int) -> "Recording":
        if rate == self.rate:
            return self
        return replace(self, samples=soxr.resample(self.samples, self.rate, rate), rate=rate)
