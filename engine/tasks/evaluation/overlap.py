"""Finding recordings that share audio, even after one was trimmed, converted or turned up."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis.analysis import Analysis

PROBE_FRAMES = 200
LEAST_PROBE_FRAMES = 150  # in less, different words can look alike
LAG_FRAMES = 3  # with fewer, a cut between two frames changes the outline too much
DEPTH_DB = 30  # codecs change what is quieter
SAME_AUDIO_CORRELATION = 0.85


def outline(analysis: Analysis) -> np.ndarray:
    """How the level rises and falls between the endpoints, which nobody says twice in the same way."""
    level_db = np.maximum(analysis.power_db[analysis.between_endpoints], analysis.levels.peak_db - DEPTH_DB)
    return level_db[LAG_FRAMES:] - level_db[:-LAG_FRAMES]


def overlapping_pairs(outlines: Sequence[np.ndarray]) -> Iterator[tuple[int, int]]:
    """Where two recordings overlap, an end of one lies within the other. So each end is sought in all the rest."""
    joined = np.concatenate(outlines, dtype=np.float64)
    owners = np.repeat(np.arange(len(outlines)), [len(each) for each in outlines])
    size = 1 << len(joined).bit_length()
    spectrum, energy = np.fft.rfft(joined, size), np.r_[0, np.cumsum(joined**2)]
    for number, whole in enumerate(outlines):
        if (length := min(len(whole), PROBE_FRAMES)) < LEAST_PROBE_FRAMES:
            continue
        norms = np.sqrt(energy[length:] - energy[:-length] + 1)
        for probe in (whole[:length], whole[-length:]):
            products = np.fft.irfft(spectrum * np.fft.rfft(probe, size).conj(), size)[: len(norms)]
            matches = np.flatnonzero(products > SAME_AUDIO_CORRELATION * norms * (np.linalg.norm(probe) + 1))
            yield from ((number, other) for other in set(owners[matches + length // 2].tolist()) - {number})
