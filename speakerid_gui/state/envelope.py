"""A long curve, thinned to the width of the screen at the same small cost at any zoom."""

import math

import numpy as np

from engine.audio.recording import Segment

THINNING = 64


class Envelope:
    """A pyramid of minima and maxima over evenly spaced values."""

    def __init__(self, values: np.ndarray, rate: float, start_seconds: float) -> None:
        self._rate, self._start_seconds = rate, start_seconds
        self._levels = [(1, values, values)]
        size, lows, highs = self._levels[0]
        while len(lows) > THINNING**2:
            edges = np.arange(0, len(lows), THINNING)
            size, lows, highs = size * THINNING, np.minimum.reduceat(lows, edges), np.maximum.reduceat(highs, edges)
            self._levels.append((size, lows, highs))
        self.low, self.high = (float(lows.min()), float(highs.max())) if len(values) else (0.0, 0.0)

    def outline(self, span: Segment, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """Times and values of a line that looks like the curve when `span` is `columns` pixels wide."""
        first, last = ((time - self._start_seconds) * self._rate for time in span)
        per_column = (last - first) / columns
        if per_column < 2:
            values = self._levels[0][1]
            indices = np.arange(max(math.floor(first), 0), min(math.ceil(last) + 1, len(values)))
            return self._start_seconds + indices / self._rate, values[indices]

        size, lows, highs = next(level for level in reversed(self._levels) if level[0] <= per_column)
        # Columns are counted from the start of the curve, so that panning does not make it shimmer.
        numbers = np.arange(max(math.floor(first / per_column), 0), math.ceil(last / per_column) + 1)
        edges = (numbers * per_column / size).astype(int)
        starts = edges[:-1][edges[:-1] < len(lows)]
        if not len(starts):
            return np.empty(0), np.empty(0)
        end = edges[-1]
        pairs = np.column_stack([np.minimum.reduceat(lows[:end], starts), np.maximum.reduceat(highs[:end], starts)])
        pairs[1::2] = pairs[1::2, ::-1]  # Up one column and down the next draws half as much.
        times = self._start_seconds + (numbers[: len(starts)] + 0.5) * per_column / self._rate
        return times.repeat(2), pairs.ravel()
