"""Pitch by centre-clipped autocorrelation, with a smooth path through each frame's candidates."""

from functools import cache

import numpy as np
import soxr

from engine.analysis.frames import ANALYSIS_RATE, HOP_SECONDS, by_block, frame_count, frames, hamming, power_spectra
from engine.progress import Progress, silent

RATE = 4000  # the harmonics that carry the pitch lie below 2 kHz
LAGS_PER_SAMPLE = 2
WINDOW_PERIODS = 2.4  # of the lowest pitch
CLIPPING_LEVEL = 0.6  # of the frame's RMS
ROLL_OFF_HZ = 1200
CANDIDATES = 4
PATH_REACH_FRAMES = 8

VOICING_THRESHOLD = 0.48
OCTAVE_BONUS = 0.03  # a period's multiples correlate as well as it does, so the shorter lag is favoured
OCTAVE_JUMP_COST = 0.6
VOICING_CHANGE_COST = 0.3


def track_pitch(
    samples: np.ndarray, quietness: np.ndarray, floor_hz: float, ceiling_hz: float, *, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """F0 in Hz (NaN where unvoiced) and periodicity (0 to 1) for each frame of 16 kHz `samples`.

    `quietness` (T,) is added to the periodicity that a frame needs to count as voiced.
    """
    count = frame_count(samples)
    low = soxr.resample(samples, ANALYSIS_RATE, RATE, quality="LQ")
    length = round(WINDOW_PERIODS * RATE / floor_hz)

    def measure(block: range) -> np.ndarray:
        wide = range(max(block.start - PATH_REACH_FRAMES, 0), min(block.stop + PATH_REACH_FRAMES, count))
        clipped = centre_clip(frames(low, wide, length, round(RATE * HOP_SECONDS)))
        hz, strength = _candidates(*_autocorrelate(clipped, floor_hz, ceiling_hz))
        f0_hz = _smooth_path(hz, strength, VOICING_THRESHOLD + quietness[wide.start : wide.stop])
        track = np.column_stack([f0_hz.clip(floor_hz, ceiling_hz), strength.max(axis=0).clip(0, 1)])
        return track[block.start - wide.start : block.stop - wide.start]

    f0_hz, periodicity = by_block(measure, count, progress).T
    return f0_hz, periodicity


def centre_clip(framed: np.ndarray) -> np.ndarray:
    """Remove the small swings that noise and formants cause, and keep the glottal peaks."""
    length = framed.shape[1]
    centred = framed - (np.einsum("ij->i", framed) / length)[:, None]
    level = CLIPPING_LEVEL * np.sqrt(np.einsum("ij,ij->i", centred, centred) / length)[:, None]
    centred -= np.minimum(np.maximum(centred, -level), level)
    return centred


def _autocorrelate(framed: np.ndarray, floor_hz: float, ceiling_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """The (n, L) normalised autocorrelation, and its L lags in samples."""
    fft_size, lags, transform = _lag_transform(framed.shape[1], floor_hz, ceiling_hz)
    spectra = power_spectra(framed, hamming, fft_size)
    return (spectra @ transform[:, 1:]) / (spectra @ transform[:, :1] + np.float32(1e-20)), lags


@cache
def _lag_transform(length: int, floor_hz: float, ceiling_hz: float) -> tuple[int, np.ndarray, np.ndarray]:
    """One matrix from a power spectrum to the autocorrelation at lag 0 and the lags of the pitch range.

    It also filters out rumble and upper formants, interpolates between samples and undoes the window's taper.
    """
    shortest, longest = (LAGS_PER_SAMPLE * RATE / hz for hz in (ceiling_hz, floor_hz))
    lags = np.arange(np.floor(shortest) - 1, np.ceil(longest) + 2) / LAGS_PER_SAMPLE
    fft_size = 1 << int(length + lags[-1]).bit_length()
    hz = np.fft.rfftfreq(fft_size, 1 / RATE)
    cosines = np.cos(2 * np.pi * np.outer(hz / RATE, np.r_[0, lags]))
    cosines[0] /= 2
    taper = np.abs(np.fft.rfft(hamming(length), fft_size)) ** 2 @ cosines
    passband = hz**4 / (hz**4 + floor_hz**4) / (1 + (hz / ROLL_OFF_HZ) ** 4)
    return fft_size, lags.astype(np.float32), (passband[:, None] * cosines * taper[0] / taper).astype(np.float32)


def _candidates(correlation: np.ndarray, lags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frequencies and heights, each (CANDIDATES, n), of each frame's best peaks. A missing peak has height -1."""
    flat, width = correlation.ravel(), len(lags)
    rising = flat[1:] > flat[:-1]
    is_peak = np.zeros(flat.shape, bool)
    is_peak[1:-1] = rising[:-1] & ~rising[1:]
    merit = (correlation + OCTAVE_BONUS * np.log2(lags[-1] / lags)) * is_peak.reshape(correlation.shape)
    merit[:, 0] = merit[:, -1] = 0
    starts = np.arange(0, len(flat), width)
    best = np.empty((CANDIDATES, len(starts)), np.intp)
    for rank in range(CANDIDATES):
        best[rank] = merit.argmax(axis=1)
        merit.ravel()[starts + best[rank]] = 0
    left, middle, right = (flat[starts + best + step] for step in (-1, 0, 1))
    shift = (0.5 * (left - right) / np.minimum(left - 2 * middle + right, -1e-6)).clip(-0.5, 0.5)
    height = np.where(best > 0, middle - 0.25 * (left - right) * shift, -1)
    return RATE / (lags[best] + shift / LAGS_PER_SAMPLE), np.minimum(height, 1)


def _smooth_path(hz: np.ndarray, strength: np.ndarray, unvoiced_merit: np.ndarray) -> np.ndarray:
    """For each frame, the candidate on the best path through its neighbours; NaN where "unvoiced" wins.

    This is Viterbi's recursion from both sides. Stopping it after PATH_REACH_FRAMES lets all frames run at once.
    """
    octaves = np.log2(hz / 120)
    merit = np.vstack([strength + OCTAVE_BONUS * octaves, unvoiced_merit], dtype=np.float32)
    states, count = merit.shape
    cost = np.full((states, states, count - 1), VOICING_CHANGE_COST, np.float32)  # from, to, frame
    cost[:-1, :-1] = OCTAVE_JUMP_COST * np.abs(octaves[:, None, :-1] - octaves[None, :, 1:])
    cost[-1, -1] = 0
    forward, backward = merit[:, None, :-1] - cost, (merit[None, :, 1:] - cost).swapaxes(0, 1)
    past, future = np.zeros_like(merit), np.zeros_like(merit)
    for _ in range(PATH_REACH_FRAMES):
        past[:, 1:] = (past[:, None, :-1] + forward).max(axis=0)
        future[:, :-1] = (future[:, None, 1:] + backward).max(axis=0)
    choices = np.vstack([hz, np.full(count, np.nan)], dtype=np.float32)
    return choices[(past + merit + future).argmax(axis=0), np.arange(count)]
