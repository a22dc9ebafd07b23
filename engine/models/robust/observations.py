"""What the robust method measures in each frame."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from engine.analysis.analysis import DEFAULT_SETTINGS, Analysis, analyse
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
CONTRAST_EDGES_HZ = (200, 700, 1500, 2500, 3400)
SOURCE_NAMES = (
    *(f"ln (F0 / {TYPICAL_F0_HZ} Hz)", "periodicity", "level", "delta ln F0", "delta level"),
    *(f"harmonic contrast to {hz} Hz" for hz in CONTRAST_EDGES_HZ[1:]),
)
NOT_CEPSTRA = DELTAS + len(SOURCE_NAMES)
PRE_EMPHASIS = (np.abs(1 - 0.97 * np.exp(-2j * np.pi * BIN_HZ / ANALYSIS_RATE)) ** 2).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Observations:
    """One row for each frame that is not a pause."""

    frames: np.ndarray
    """Their numbers on the 10 ms grid."""
    sounds: np.ndarray
    """What is being said: the coarse spectrum about its recent mean, its deltas, periodicity and level."""
    lpc: np.ndarray
    """Who says it: LPC-cepstra, their deltas, and the measures of the voice source."""
    mel: np.ndarray
    """The same from mel cepstra."""

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(piece, field.name) for piece in pieces]) for field in fields(cls)))

    @property
    def log_f0(self) -> np.ndarray:
        return self.mel[:, -len(SOURCE_NAMES)]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.frames[rows], self.sounds[rows], self.lpc[rows], self.mel[rows])


def lpc_feature_names(band: Band) -> tuple[str, ...]:
    cepstra = [f"LPCC {n}" for n in range(1, LPC_ORDER[band] + 1)]
    return (*cepstra, *(f"delta {name}" for name in cepstra[:DELTAS]), *SOURCE_NAMES)


def observe(analysis: Analysis, band: Band, *, progress: Progress = silent) -> Observations:
    count, active = len(analysis.power_db), analysis.active
    prosody = _prosody(analysis)

    def measure(block: range) -> np.ndarray:
        wide = range(max(block.start - 2, 0), min(block.stop + 2, count))  # deltas reach two frames out
        spectra = power_spectra(frames(analysis.samples, wide, FRAME_SAMPLES), hann)
        spectra *= PRE_EMPHASIS
        lpc = lpc_cepstra(spectra, band.value, LPC_ORDER[band])
        mel = mel_cepstra(spectra, band.value, MEL_BANDS[band], MEL_CEPSTRA)
        source = (prosody[wide.start : wide.stop], _harmonic_contrast(spectra))
        rows = np.hstack([lpc, deltas(lpc[:, :DELTAS]), *source, mel, deltas(mel[:, :DELTAS]), *source])
        return rows[block.start - wide.start : block.stop - wide.start][active[block.start : block.stop]]

    lpc, mel = np.hsplit(by_block(measure, count, progress), [LPC_ORDER[band] + NOT_CEPSTRA])
    coarse = mel[:, :SOUND_CEPSTRA] - moving_average(mel[:, :SOUND_CEPSTRA], SLIDING_MEAN_FRAMES)
    sounds = np.hstack([coarse, mel[:, MEL_CEPSTRA : MEL_CEPSTRA + SOUND_DELTAS], prosody[active, 1:3]])
    return Observations(np.flatnonzero(active), sounds, lpc, mel)


def _prosody(analysis: Analysis) -> np.ndarray:
    """(T, 5): log F0, bridged over unvoiced frames; periodicity; level about its recent mean; and two slopes."""
    level, active = analysis.power_db / 10, np.flatnonzero(analysis.active)
    level = np.maximum(level - _bridged(active, moving_average(level[active], SLIDING_MEAN_FRAMES), len(level)), -6)
    usual = (DEFAULT_SETTINGS.pitch_floor_hz, DEFAULT_SETTINGS.pitch_ceiling_hz)
    if (analysis.settings.pitch_floor_hz, analysis.settings.pitch_ceiling_hz) != usual:
        analysis = analyse(analysis.recording)  # the background model knows only the usual range
    voiced = np.flatnonzero(~np.isnan(analysis.f0_hz))
    log_f0 = _bridged(voiced, np.log(analysis.f0_hz[voiced] / TYPICAL_F0_HZ), len(level))
    tracks = np.column_stack([log_f0, analysis.periodicity, level])
    return np.hstack([tracks, deltas(tracks[:, ::2])])


def _bridged(known: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return (np.interp(np.arange(count), known, values) if len(known) else np.zeros(count)).astype(np.float32)


def _harmonic_contrast(spectra: np.ndarray) -> np.ndarray:
    """(n, 4): how sharply the harmonics stand out in four ranges, which tells clear voices from breathy ones."""
    edges = np.searchsorted(BIN_HZ, CONTRAST_EDGES_HZ)
    steps = np.abs(np.diff(np.log(spectra[:, edges[0] : edges[-1] + 1] + np.float32(1e-10))))
    means = np.add.reduceat(steps, edges[:-1] - edges[0], axis=1) / np.diff(edges).astype(np.float32)
    return np.log(means + np.float32(0.1))
