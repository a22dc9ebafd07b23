"""What the robust method measures in each frame."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from engine.analysis.analysis import DEFAULT_SETTINGS, Analysis, analyse, once_per_analysis
from engine.analysis.band import Band
from engine.analysis.features import deltas
from engine.analysis.frames import ANALYSIS_RATE, BIN_HZ, by_block, frames, hann, moving_average, power_spectra
from engine.analysis.lpc import lpc_cepstra
from engine.analysis.mel import mel_cepstra
from engine.progress import Progress, silent

FRAME_SAMPLES = 400
LPC_ORDER = {Band.WIDE: 32, Band.NARROW: 26}
MEL_BANDS = {Band.WIDE: 64, Band.NARROW: 40}
MEL_CEPSTRA = 30
DELTAS = 16
SOUND_CEPSTRA, SOUND_DELTAS = 12, 8
SLIDING_MEAN_FRAMES = 401
TYPICAL_F0_HZ = 150
PRE_EMPHASIS = (np.abs(1 - 0.97 * np.exp(-2j * np.pi * BIN_HZ / ANALYSIS_RATE)) ** 2).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Observations:
    """One row for each frame that is not a pause."""

    frames: np.ndarray
    """Their numbers on the 10 ms grid."""
    sounds: np.ndarray
    """What is being said: the coarse spectrum and level about their recent means, which no microphone changes."""
    lpc: np.ndarray
    """Who says it: LPC-cepstra, then log F0, periodicity and deltas."""
    mel: np.ndarray
    """The same from mel cepstra."""

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(piece, field.name) for piece in pieces]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.frames[rows], self.sounds[rows], self.lpc[rows], self.mel[rows])


def lpc_feature_names(band: Band) -> tuple[str, ...]:
    cepstra = [f"LPCC {n}" for n in range(1, LPC_ORDER[band] + 1)]
    return (*cepstra, f"ln (F0 / {TYPICAL_F0_HZ} Hz)", "periodicity", *(f"delta {name}" for name in cepstra[:DELTAS]))


@once_per_analysis
def observe(analysis: Analysis, band: Band, *, progress: Progress = silent) -> Observations:
    count, active = len(analysis.power_db), analysis.active
    pitch = _pitch(analysis)

    def measure(block: range) -> np.ndarray:
        wide = range(max(block.start - 2, 0), min(block.stop + 2, count))  # deltas reach two frames out
        spectra = power_spectra(frames(analysis.samples, wide, FRAME_SAMPLES), hann)
        spectra *= PRE_EMPHASIS
        lpc = lpc_cepstra(spectra, band.value, LPC_ORDER[band])
        mel = mel_cepstra(spectra, band.value, MEL_BANDS[band], MEL_CEPSTRA)
        voice = pitch[wide.start : wide.stop]
        rows = np.hstack([lpc, voice, deltas(lpc[:, :DELTAS]), mel, voice, deltas(mel[:, :DELTAS])])
        return rows[block.start - wide.start : block.stop - wide.start][active[block.start : block.stop]]

    lpc, mel = np.hsplit(by_block(measure, count, progress), [LPC_ORDER[band] + 2 + DELTAS])
    coarse = np.column_stack([mel[:, :SOUND_CEPSTRA], analysis.power_db[active]])
    coarse -= moving_average(coarse, SLIDING_MEAN_FRAMES)
    sounds = np.hstack([coarse, mel[:, MEL_CEPSTRA + 1 : MEL_CEPSTRA + 2 + SOUND_DELTAS]])
    return Observations(np.flatnonzero(active), sounds, lpc, mel)


def _pitch(analysis: Analysis) -> np.ndarray:
    """(T, 2): log F0, bridged over unvoiced frames, and periodicity."""
    usual = (DEFAULT_SETTINGS.pitch_floor_hz, DEFAULT_SETTINGS.pitch_ceiling_hz)
    if (analysis.settings.pitch_floor_hz, analysis.settings.pitch_ceiling_hz) != usual:
        analysis = analyse(analysis.recording)  # the background model knows only the usual range
    voiced = np.flatnonzero(~np.isnan(analysis.f0_hz))
    log_f0 = np.zeros(len(analysis.f0_hz), np.float32)
    if len(voiced):
        log_f0[:] = np.interp(np.arange(len(log_f0)), voiced, np.log(analysis.f0_hz[voiced] / TYPICAL_F0_HZ))
    return np.column_stack([log_f0, analysis.periodicity])
