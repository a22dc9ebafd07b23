"""Cepstra as the papers define them, and what can be done to a track of them."""

from enum import StrEnum

import numpy as np

from engine.analysis.band import Band
from engine.analysis.lpc import lpc_cepstra
from engine.analysis.mel import mel_cepstra

RASTA_POLE = 0.98


class Cepstra(StrEnum):
    LPC = "lpcc"
    MEL = "mfcc"

    @property
    def size(self) -> int:
        return 16 if self is Cepstra.LPC else 20

    @property
    def frame_samples(self) -> int:
        """20 ms for Kurematsu; for Bagul, the power of two that is nearest to 30 ms."""
        return 320 if self is Cepstra.LPC else 512

    def of(self, spectra: np.ndarray, band: Band) -> np.ndarray:
        if self is Cepstra.LPC:
            return lpc_cepstra(spectra, band.value, self.size)
        return mel_cepstra(spectra, band.value, 40 if band is Band.WIDE else 28, self.size)


class Normalisation(StrEnum):
    """How the constant colour of a microphone or line is taken out of the cepstra."""

    NONE = "none"
    CMN = "cmn"
    RASTA = "rasta"

    def select(self, cepstra: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """The `chosen` rows of (T, D) cepstra, normalised."""
        if self is Normalisation.NONE or not chosen.any():
            return cepstra[chosen]
        if self is Normalisation.RASTA:
            return rasta(cepstra)[chosen]
        return cepstra[chosen] - cepstra[chosen].mean(axis=0)  # Kurematsu, eq. 6 and 9


def deltas(track: np.ndarray) -> np.ndarray:
    """The least-squares slope of each column of (T, D), per frame, over five frames."""
    padded = np.concatenate([track[:1], track[:1], track, track[-1:], track[-1:]])
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


def rasta(cepstra: np.ndarray) -> np.ndarray:
    """Band-pass each column over time: a five-frame slope, then a leaky integrator."""
    from scipy.signal import lfilter  # half a second to import, and nothing else needs it

    # The integrator starts as if the recording had long been at its mean, so a short clip has no transient.
    start = (cepstra[:1] - cepstra.mean(axis=0)).astype(np.float64)
    return lfilter([1], [1, -RASTA_POLE], deltas(cepstra), axis=0, zi=start)[0].astype(np.float32)
