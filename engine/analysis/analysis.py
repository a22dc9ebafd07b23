"""Everything that is measured in one recording before anybody is recognised."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from engine.analysis.band import PROBES_HZ, Band, detect_band
from engine.analysis.endpoints import Levels, find_endpoints, measure_levels, without_clicks
from engine.analysis.features import Cepstra
from engine.analysis.frames import (
    ANALYSIS_RATE,
    BIN_HZ,
    HOP_SECONDS,
    by_block,
    frame_count,
    frames,
    hann,
    power_spectra,
    runs,
)
from engine.analysis.noise import subtract_noise
from engine.analysis.pitch import track_pitch
from engine.audio.recording import Recording, Segment
from engine.errors import SpeakerIdError
from engine.progress import Progress, portion, silent

PITCH_LIMITS_HZ = (30, 1000)
SILENCE_BELOW_PEAK_DB = 120
POWER_FRAME = 320
POWER_BAND_HZ = (100, 7400)  # above mains hum and rumble
QUIET_BELOW_PEAK_DB, QUIET_COST_PER_DB = 15, 0.03


@dataclass(frozen=True)
class AnalysisSettings:
    pitch_floor_hz: float = 60
    pitch_ceiling_hz: float = 500
    noise_reduction: bool = False

    def __post_init__(self) -> None:
        lowest, highest = PITCH_LIMITS_HZ
        if not lowest <= self.pitch_floor_hz < self.pitch_ceiling_hz <= highest:
            raise SpeakerIdError(
                f"The pitch range must lie between {lowest} and {highest} Hz, with its floor below its ceiling."
            )


DEFAULT_SETTINGS = AnalysisSettings()
Derivation = TypeVar("Derivation", bound=Callable)


def once_per_analysis(derive: Derivation) -> Derivation:
    """Keep what `derive(analysis, *options)` returns with the analysis, so that methods and tasks share the work."""

    @wraps(derive)
    def remembered(analysis: "Analysis", *options: Hashable, **progress: Progress) -> Any:
        if (key := (derive, *options)) not in analysis.derived:
            analysis.derived[key] = derive(analysis, *options, **progress)
        return analysis.derived[key]

    return cast(Derivation, remembered)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Arrays have one value for each 10 ms frame."""

    recording: Recording
    settings: AnalysisSettings
    samples: np.ndarray
    """The recording at 16 kHz, without its DC offset and with its peak at 1."""
    power_db: np.ndarray
    levels: Levels
    between_endpoints: np.ndarray
    f0_hz: np.ndarray
    """NaN where unvoiced."""
    periodicity: np.ndarray
    band: Band
    derived: dict[tuple, Any] = field(default_factory=dict, init=False, repr=False)
    """What `once_per_analysis` has worked out."""

    @cached_property
    def times(self) -> np.ndarray:
        return self.recording.start_seconds + HOP_SECONDS * np.arange(len(self.power_db))

    @property
    def thresholds_db(self) -> tuple[float, float]:
        return self.levels.thresholds_db

    @property
    def snr_db(self) -> float:
        """How far the louder syllables stand above the noise floor."""
        return self.levels.peak_db - self.levels.noise_db

    @property
    def has_signal(self) -> np.ndarray:
        """False in digital silence, which has no spectrum to speak of."""
        return self.power_db > self.levels.silence_db

    @cached_property
    def active(self) -> np.ndarray:
        """The frames between the endpoints that are not pauses."""
        return self.between_endpoints & (self.power_db > self.thresholds_db[0])

    @cached_property
    def endpoints(self) -> Segment | None:
        return next(iter(self.segments(self.between_endpoints)), None)

    @cached_property
    def voiced(self) -> tuple[Segment, ...]:
        return self.segments(~np.isnan(self.f0_hz))

    def segments(self, flags: np.ndarray) -> tuple[Segment, ...]:
        """The stretches of time in which a per-frame flag is set."""
        span = self.recording.span
        return tuple(Segment(*pair) for pair in (span.start + HOP_SECONDS * (runs(flags) - 0.5)).clip(*span).tolist())

    @once_per_analysis
    def cepstra(self, kind: Cepstra, band: Band) -> np.ndarray:
        """(T, kind.size): the cepstra of every frame."""
        noise = self._noise_spectrum(kind.frame_samples) if self.settings.noise_reduction else None

        def measure(block: range) -> np.ndarray:
            spectra = power_spectra(frames(self.samples, block, kind.frame_samples))
            return kind.of(spectra if noise is None else subtract_noise(spectra, noise), band)

        return by_block(measure, len(self.power_db))

    def _noise_spectrum(self, length: int) -> np.ndarray:
        """The mean spectrum of the hundred frames, at most, that lie nearest to the noise floor."""
        count = min(len(self.power_db) // 10 + 1, 100)
        nearest = np.argsort(np.abs(self.power_db - self.levels.noise_db), kind="stable")[:count]
        return power_spectra(np.vstack([frames(self.samples, range(t, t + 1), length) for t in nearest])).mean(axis=0)


def analyse(
    recording: Recording, settings: AnalysisSettings = DEFAULT_SETTINGS, *, progress: Progress = silent
) -> Analysis:
    """Find the power curve, the endpoints, the pitch and the band of a recording."""
    samples, peak = _standardise(recording)
    gain_db = 20 * math.log10(peak)
    probes_db = _probe_power_db(samples, portion(progress, 0, 0.4)) + gain_db
    power_db = probes_db[:, 0].copy()

    sustained_db = without_clicks(power_db)
    levels = measure_levels(sustained_db, gain_db - SILENCE_BELOW_PEAK_DB)
    endpoints = find_endpoints(sustained_db, levels)
    between_endpoints = np.zeros(len(power_db), bool)
    between_endpoints[endpoints.start : endpoints.stop] = True

    quietness = QUIET_COST_PER_DB * np.maximum(levels.peak_db - QUIET_BELOW_PEAK_DB - power_db, 0)
    f0_hz, periodicity = track_pitch(
        samples, quietness, settings.pitch_floor_hz, settings.pitch_ceiling_hz, progress=portion(progress, 0.4, 1)
    )
    f0_hz[~between_endpoints | (sustained_db <= levels.thresholds_db[0])] = np.nan

    band = detect_band(probes_db[endpoints.start : endpoints.stop or None, 1:])
    return Analysis(recording, settings, samples, power_db, levels, between_endpoints, f0_hz, periodicity, band)


def _standardise(recording: Recording) -> tuple[np.ndarray, float]:
    """16 kHz samples with no offset and a peak of 1, so that nothing later depends on the level; and that peak."""
    samples = np.nan_to_num(recording.samples.astype(np.float32), copy=False, posinf=0, neginf=0)
    peak = max(float(samples.max(initial=0)), -float(samples.min(initial=0)), 1e-20)
    samples /= peak
    if len(samples):
        samples -= samples.mean()
    return Recording(samples, recording.rate).resampled(ANALYSIS_RATE).samples, peak


def _probe_power_db(samples: np.ndarray, progress: Progress) -> np.ndarray:
    """(T, 5): the mean square of each frame in the band of the power curve, then in each of the band's probes."""

    def measure(block: range) -> np.ndarray:
        return power_spectra(frames(samples, block, POWER_FRAME), hann) @ _probes()

    return 10 * np.log10(by_block(measure, frame_count(samples), progress) + np.float32(1e-15))


@cache
def _probes() -> np.ndarray:
    inside = np.column_stack([(low <= BIN_HZ) & (high >= BIN_HZ) for low, high in (POWER_BAND_HZ, *PROBES_HZ)])
    return (2 * inside / np.sum(hann(POWER_FRAME) ** 2)).astype(np.float32)
