"""Which frequencies a recording really holds, whatever rate it was saved at."""

from collections.abc import Iterable
from enum import Enum

import numpy as np

from engine.analysis.frames import quantile

PROBES_HZ = ((80, 180), (400, 800), (1500, 3400), (5800, 6800))
"""Bass, which a telephone line cuts; two ranges that it passes; and treble, which only wideband sound reaches."""

ABSENT_DB, FAINT_DB, WEAK_DB = 42, 30, 18
STEADY_DB = 5
NO_BASS_DB = 20


class Band(Enum):
    """The range, in Hz, over which recordings are compared."""

    WIDE = (40, 7400)
    NARROW = (200, 3600)

    def __str__(self) -> str:
        return self.name.lower()


def detect_band(probes_db: np.ndarray) -> Band:
    """The band of a recording, from the (T, 4) power in each probe.

    A call that was saved at a high rate has no treble at all, or steady hiss there, or only a codec's faint
    distortion together with a line's missing bass. Taking wide for narrow costs little; the reverse is ruinous.
    """
    density_db = probes_db - 10 * np.log10(np.diff(PROBES_HZ).T)
    bass, low, middle, treble = (quantile(probe, 0.95) for probe in density_db.T)
    treble_is_steady = treble - quantile(density_db[:, -1], 0.1) < STEADY_DB
    narrow = (
        middle - treble > ABSENT_DB
        or (middle - treble > WEAK_DB and treble_is_steady)
        or (middle - treble > FAINT_DB and low - bass > NO_BASS_DB)
    )
    return Band.NARROW if narrow else Band.WIDE


def shared_band(bands: Iterable[Band]) -> Band:
    return Band.NARROW if Band.NARROW in bands else Band.WIDE
