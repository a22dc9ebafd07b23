"""Linear prediction and its cepstrum (Kurematsu, eq. 1 to 3). Frames lie along the last axis."""

from functools import cache

import numpy as np

from engine.analysis.frames import BIN_HZ

WHITE_NOISE = 1e-9  # of the frame's power; keeps the recursion stable on pure tones and silence


def lpc_cepstra(spectra: np.ndarray, band_hz: tuple[float, float], order: int) -> np.ndarray:
    """(n, bins) power spectra to (n, order) cepstra of the all-pole model of `band_hz`."""
    autocorrelation = _band_cosines(band_hz, order) @ spectra.astype(np.float64).T  # float32 is not stable
    autocorrelation[0] += WHITE_NOISE * autocorrelation[0] + 1e-30
    return predictor_cepstra(levinson(autocorrelation)).T.astype(np.float32)


@cache
def _band_cosines(band_hz: tuple[float, float], order: int) -> np.ndarray:
    """Selective linear prediction: the band is stretched over 0 to pi, so no pole is spent outside it."""
    inside = np.flatnonzero((band_hz[0] <= BIN_HZ) & (band_hz[1] >= BIN_HZ))
    cosines = np.zeros((order + 1, len(BIN_HZ)))
    cosines[:, inside] = np.cos(np.outer(np.arange(order + 1), np.linspace(0, np.pi, len(inside))))
    cosines[:, inside[[0, -1]]] /= 2
    return cosines


def levinson(autocorrelation: np.ndarray) -> np.ndarray:
    """(P + 1, n) autocorrelations to the (P, n) coefficients that predict s[t] as the sum of a[i] s[t - 1 - i]."""
    predictor = np.zeros_like(autocorrelation[1:])
    error = autocorrelation[0].copy()
    for m in range(len(predictor)):
        residual = autocorrelation[m + 1] - np.einsum("ij,ij->j", predictor[:m], autocorrelation[m:0:-1])
        reflection = np.divide(residual, error, out=predictor[m])
        predictor[:m] -= reflection * predictor[:m][::-1]
        error -= reflection * residual
    return predictor


def predictor_cepstra(predictor: np.ndarray) -> np.ndarray:
    """c[n] = a[n] + sum over k < n of (k / n) c[k] a[n - k]: the paper's eq. 2, with the signs that eq. 1 implies."""
    n = np.arange(1, len(predictor) + 1)[:, None]
    weighted = n * predictor
    for m in range(1, len(predictor)):
        weighted[m] += np.einsum("ij,ij->j", weighted[:m], predictor[:m][::-1])
    return weighted / n
