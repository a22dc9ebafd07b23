"""Where speech starts and ends: the two-threshold search on the power curve (Kurematsu, section 1.1)."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.analysis.frames import quantile

CLICK_FRAMES = 9  # a median this wide is blind to anything shorter than about 30 ms
LOWER_BELOW_PEAK_DB, LOWER_ABOVE_NOISE_DB = 36, 3
UPPER_BELOW_PEAK_DB, UPPER_ABOVE_NOISE_DB = 22, 5
MOST_UNREST_DB = 4
REACH_IN_NOISE_FRAMES = 12


@dataclass(frozen=True)
class Levels:
    """The levels of one recording, in dB of full scale."""

    silence_db: float
    """Below this lies only digital silence."""
    noise_db: float
    peak_db: float
    unrest_db: float = 0
    """How far the noise itself swings above its floor."""

    @property
    def thresholds_db(self) -> tuple[float, float]:
        """Th1 and Th2. The paper takes them from the peak alone, which steady noise defeats."""
        return (
            max(self.peak_db - LOWER_BELOW_PEAK_DB, self.noise_db + LOWER_ABOVE_NOISE_DB),
            max(self.peak_db - UPPER_BELOW_PEAK_DB, self.noise_db + self.unrest_db + UPPER_ABOVE_NOISE_DB),
        )


def without_clicks(power_db: np.ndarray) -> np.ndarray:
    """The running median of the power curve."""
    ends = CLICK_FRAMES // 2
    padded = np.concatenate([np.full(ends, power_db.min()), power_db, np.full(ends, power_db.min())])
    return np.sort(sliding_window_view(padded, CLICK_FRAMES))[:, ends].copy()


def measure_levels(sustained_db: np.ndarray, silence_db: float) -> Levels:
    """The noise floor, and a peak that a cough or a slammed door does not move."""
    sound = sustained_db[sustained_db > silence_db]
    if len(sound) == 0:
        return Levels(silence_db, silence_db, silence_db)
    # Between stretches of digital silence a steady sound is its own floor, and so is not taken for speech.
    noise_db = quantile(sound, 0.05)
    above_noise = sound[sound > noise_db + MOST_UNREST_DB + UPPER_ABOVE_NOISE_DB]
    peak_db = quantile(above_noise, 0.9) if len(above_noise) else float(sound.max())
    return Levels(silence_db, noise_db, peak_db, min(2 * (quantile(sound, 0.25) - noise_db), MOST_UNREST_DB))


def find_endpoints(sustained_db: np.ndarray, levels: Levels) -> range:
    """The frames from the first to the last crossing of Th2, widened at each end to the crossing of Th1."""
    lower_db, upper_db = levels.thresholds_db
    loud = np.flatnonzero(sustained_db > upper_db)
    if len(loud) == 0:
        return range(0)
    quiet = np.r_[-1, np.flatnonzero(sustained_db <= lower_db), len(sustained_db)]
    first, stop = quiet[quiet < loud[0]][-1] + 1, quiet[quiet > loud[-1]][0]
    if lower_db > levels.peak_db - LOWER_BELOW_PEAK_DB:  # Th1 rests on the noise, which can stay above it for long
        return range(max(first, loud[0] - REACH_IN_NOISE_FRAMES), min(stop, loud[-1] + REACH_IN_NOISE_FRAMES))
    return range(first, stop)
