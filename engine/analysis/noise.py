"""Noise reduction by spectral subtraction."""

import numpy as np

OVER_SUBTRACTION = 2.0
SPECTRAL_FLOOR = 0.1  # of each bin's own power; a deeper cut leaves isolated peaks that the cepstra mistake for speech


def subtract_noise(spectra: np.ndarray, noise_spectrum: np.ndarray) -> np.ndarray:
    """(n, bins) power spectra with the (bins,) power spectrum of steady noise taken out."""
    return np.maximum(spectra - OVER_SUBTRACTION * noise_spectrum, SPECTRAL_FLOOR * spectra)
