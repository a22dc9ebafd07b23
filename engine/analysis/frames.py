"""The 10 ms grid that every measurement shares, and the short-time spectra on it."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from engine.parallel import parallel_map
from engine.progress import Progress, silent

ANALYSIS_RATE = 16_000
HOP_SECONDS = 0.01
HOP = round(ANALYSIS_RATE * HOP_SECONDS)
FFT_SIZE = 512
BIN_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / ANALYSIS_RATE)
BLOCK_FRAMES = 1024  # a block's spectra fit the processor's cache


def frame_count(samples: np.ndarray, hop: int = HOP) -> int:
    """Frame t is centred on sample t * hop, so even an empty signal has one frame."""
    return len(samples) // hop + 1


def frames(samples: np.ndarray, block: range, length: int, hop: int = HOP) -> np.ndarray:
    """A read-only (len(block), length) view of the frames in `block`. Beyond its ends the signal holds still."""
    start, stop = block.start * hop - length // 2, block[-1] * hop - length // 2 + length
    piece = samples[max(start, 0) : stop]
    if len(piece) < stop - start:
        # Padding with zeros would turn a DC offset into a click.
        inside, piece = piece, np.full(stop - start, piece.mean() if len(piece) else 0, samples.dtype)
        piece[max(-start, 0) :][: len(inside)] = inside
    stride = piece.strides[0]
    return as_strided(piece, (len(block), length), (block.step * hop * stride, stride), writeable=False)


def by_block(measure: Callable[[range], np.ndarray], count: int, progress: Progress = silent) -> np.ndarray:
    """Stack `measure(block)` over `count` frames, on all cores and in bounded memory."""
    blocks = [range(first, min(first + BLOCK_FRAMES, count)) for first in range(0, count, BLOCK_FRAMES)]
    rows = []
    for block, measured in zip(blocks, parallel_map(measure, blocks), strict=True):
        progress(block.stop / count, "Analysing")
        rows.append(measured)
    return np.concatenate(rows)


@cache
def hamming(length: int) -> np.ndarray:
    return np.hamming(length).astype(np.float32)


@cache
def hann(length: int) -> np.ndarray:
    """Leaks far less than the papers' Hamming window into distant bins, so that faint bands can be measured."""
    return np.hanning(length + 2)[1:-1].astype(np.float32)


def power_spectra(
    framed: np.ndarray, window: Callable[[int], np.ndarray] = hamming, fft_size: int = FFT_SIZE
) -> np.ndarray:
    """(n, length) frames to the (n, fft_size / 2 + 1) squared magnitudes of their windowed, unitary DFT."""
    padded = np.zeros((len(framed), fft_size), np.float32)
    np.multiply(framed, window(framed.shape[1]), out=padded[:, : framed.shape[1]])
    # Only with a norm does NumPy stay in single precision, which is eight times as fast.
    squares = np.fft.rfft(padded, norm="ortho").view(np.float32)
    np.square(squares, out=squares)
    return squares[:, ::2] + squares[:, 1::2]


def runs(flags: np.ndarray) -> np.ndarray:
    """(n, 2): where each run of true values starts, and one past where it ends."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def moving_average(values: np.ndarray, width: int) -> np.ndarray:
    """The mean along the first axis over an odd `width` of neighbours, and over fewer at the ends."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=sums[1:])
    centres = np.arange(len(values))
    first, last = np.maximum(centres - width // 2, 0), np.minimum(centres + width // 2 + 1, len(values))
    return ((sums[last] - sums[first]).T / (last - first)).T.astype(np.float32)


def quantile(values: np.ndarray, fraction: float) -> float:
    """The nearest order statistic; `np.quantile` takes ten times as long on a short clip."""
    rank = round(fraction * (len(values) - 1))
    return float(np.partition(values, rank)[rank])
