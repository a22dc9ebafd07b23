"""From speech to the vectors that stand for a voice, and how alike two voices are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from engine.analysis.frames import HOP_SECONDS
from engine.models.robust.compensation import Compensation, unit
from engine.models.robust.observations import Observations
from engine.models.robust.streams import CorrelationStream, ShapeStream

Item = TypeVar("Item")
PIECE_FRAMES = 270
"""Compensation is learnt on pieces of about this much speech. More is best heard as the mean of such pieces."""
MOST_HEARD_PIECES = 24


@dataclass(frozen=True, eq=False)
class Voices:
    """n voices, each as one unit vector for each stream."""

    vectors: tuple[np.ndarray, ...]
    """(n, D) for each stream."""
    cohort: np.ndarray
    """(streams, n, 2): the mean and spread of each vector's cosines with the background speakers."""
    quality: np.ndarray
    """(n, 3): the seconds of speech, its signal-to-noise ratio in dB, and for a voiceprint how alike its pieces are."""

    @classmethod
    def joined(cls, several: Sequence["Voices"]) -> "Voices":
        streams = zip(*(each.vectors for each in several), strict=True)
        return cls(
            tuple(np.concatenate(stream, dtype=np.float32) for stream in streams),
            np.concatenate([each.cohort for each in several], axis=1),
            np.concatenate([each.quality for each in several]),
        )

    def against(self, others: "Voices") -> np.ndarray:
        """(streams, n, m) cosines, in spreads above what each side scores with strangers (adaptive s-norm)."""
        cosines = np.array([ours @ theirs.T for ours, theirs in zip(self.vectors, others.vectors, strict=True)])
        ours, theirs = self.cohort[:, :, None], others.cohort[:, None, :]
        return ((cosines - ours[..., 0]) / ours[..., 1] + (cosines - theirs[..., 0]) / theirs[..., 1]) / 2


@dataclass(frozen=True, eq=False)
class Encoder:
    shape: ShapeStream
    correlation: CorrelationStream
    shape_compensation: Compensation
    correlation_compensation: Compensation

    def encode(self, pieces: Sequence[Observations]) -> tuple[np.ndarray, ...]:
        """For each stream, one compensated unit vector for each piece."""
        return (
            self.shape_compensation.apply(np.array([self.shape.supervector(piece) for piece in pieces])),
            self.correlation_compensation.apply(np.array([self.correlation.supervector(piece) for piece in pieces])),
        )

    def voices(self, encoded: Sequence[np.ndarray], weights: np.ndarray, quality: Sequence[Sequence[float]]) -> Voices:
        """n voices, each a mean of the encoded pieces by one row of (n, pieces) `weights`."""
        vectors = tuple(unit(weights.astype(np.float32) @ stream) for stream in encoded)
        compensations = (self.shape_compensation, self.correlation_compensation)
        cohort = [each.cohort_statistics(stream) for each, stream in zip(compensations, vectors, strict=True)]
        return Voices(vectors, np.array(cohort), np.array(quality, np.float32))

    def hear(self, speeches: Sequence[Observations], snr_db: Sequence[float]) -> Voices:
        """One voice for each stretch of speech."""
        groups = [spread_out(pieces_of(speech), MOST_HEARD_PIECES) for speech in speeches]
        weights = np.repeat(np.eye(len(groups)), list(map(len, groups)), axis=1)
        quality = [(HOP_SECONDS * len(speech), snr, 0) for speech, snr in zip(speeches, snr_db, strict=True)]
        return self.voices(self.encode([piece for group in groups for piece in group]), weights, quality)


def pieces_of(speech: Observations) -> list[Observations]:
    count = max(round(len(speech) / PIECE_FRAMES), 1) if len(speech) else 0
    return [speech[start:stop] for start, stop in pairwise(np.linspace(0, len(speech), count + 1).astype(int))]


def spread_out(items: Sequence[Item], most: int) -> list[Item]:
    """At most that many, taken evenly from first to last."""
    return [items[index] for index in np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]
