"""Mel-frequency cepstra (Bagul and Shastri, section 1.1)."""

from functools import cache

import numpy as np

from engine.analysis.frames import BIN_HZ

POWER_FLOOR = 1e-12


def mel_cepstra(spectra: np.ndarray, band_hz: tuple[float, float], bands: int, count: int) -> np.ndarray:
    """(n, bins) power spectra to cepstra 1 to `count`. Cepstrum 0 is only the level, and is left out."""
    energies = spectra @ mel_filters(band_hz, bands)
    energies += POWER_FLOOR
    return np.log(energies, out=energies) @ cosine_basis(bands, count)


@cache
def mel_filters(band_hz: tuple[float, float], bands: int) -> np.ndarray:
    """(bins, bands) triangles, evenly spaced on the scale 2595 log10(1 + f / 700)."""
    lowest, highest = 2595 * np.log10(1 + np.array(band_hz) / 700)
    mels = np.linspace(lowest, highest, bands + 2)
    corners_hz = 700 * (10 ** (mels / 2595) - 1)
    triangles = [np.interp(BIN_HZ, corners_hz[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.column_stack(triangles).astype(np.float32)


@cache
def cosine_basis(bands: int, count: int) -> np.ndarray:
    """Columns 1 to `count` of the orthonormal DCT-II."""
    angles = np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(1, count + 1))
    return (np.sqrt(2 / bands) * np.cos(angles)).astype(np.float32)
