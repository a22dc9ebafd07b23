"""A recording as the library keeps it: 24-bit FLAC, scaled by a power of two to fill the range.

The scaling loses nothing, so a loud recording is not clipped and a quiet one keeps its precision. FLAC drops
unused low bits, so a 16-bit source takes no more room than it would at 16 bits.
"""

import hashlib
import io
import math
from typing import NamedTuple

import numpy as np

from engine.audio.files import LONG_FILE_RATE, LONGEST_HOURS
from engine.audio.recording import Recording
from engine.errors import SpeakerIdError

MOST_SAMPLES = LONGEST_HOURS * 3600 * LONG_FILE_RATE
_FULL_SCALE = 2**23 - 1
_LOWEST_EXPONENT = -100
_HIGHEST_ANY_RATE = 65535
"""Above this, FLAC's header takes only some rates. The `rate` column is the one that counts."""


class StoredAudio(NamedTuple):
    flac: bytes
    exponent: int
    """The FLAC's samples times 2 ** exponent are the recording's."""
    samples: int
    rate: int
    digest: str


def encode(recording: Recording) -> StoredAudio:
    import soundfile

    if not 0 < len(recording.samples) <= MOST_SAMPLES:
        raise SpeakerIdError(f"{recording.name or 'The recording'} is empty, or too long to be stored.")
    integers, exponent = _quantised(recording)
    rate = recording.rate
    flac = io.BytesIO()
    flac_rate = rate if rate <= _HIGHEST_ANY_RATE else min(rate // 10, _HIGHEST_ANY_RATE) * 10
    soundfile.write(flac, integers, flac_rate, "PCM_24", format="FLAC", compression_level=0)
    return StoredAudio(flac.getvalue(), exponent, len(integers), rate, _digest(integers, rate))


def decode(stored: StoredAudio, name: str) -> Recording:
    """Raises ValueError unless this is exactly the sound that was stored."""
    import soundfile

    if not (stored.flac.startswith(b"fLaC") and 0 < stored.samples <= MOST_SAMPLES):
        raise ValueError("not a stored recording")
    try:
        with soundfile.SoundFile(io.BytesIO(stored.flac)) as file:
            integers = file.read(out=np.empty(stored.samples, np.int32))
    except soundfile.SoundFileError as error:
        raise ValueError("damaged FLAC") from error
    if _digest(integers, stored.rate) != stored.digest:
        raise ValueError("wrong digest")
    return Recording(np.multiply(integers, 2.0 ** (stored.exponent - 31), dtype=np.float32), stored.rate, name)


def digest(recording: Recording) -> str:
    """The same for a recording and for its stored copy."""
    return _digest(_quantised(recording)[0], recording.rate)


def _quantised(recording: Recording) -> tuple[np.ndarray, int]:
    """The samples in the top 24 bits of 32, as libsndfile takes them, and the exponent that scales them back."""
    exponent = max(math.frexp(recording.peak)[1], _LOWEST_EXPONENT)
    scaled = recording.samples * 2.0 ** (23 - exponent)
    integers = np.rint(scaled, out=scaled).clip(-_FULL_SCALE, _FULL_SCALE, out=scaled).astype("<i4")
    integers <<= 8
    return integers, exponent


def _digest(integers: np.ndarray, rate: int) -> str:
    hashed = hashlib.sha256(f"{rate}:".encode())
    hashed.update(integers.data)
    return hashed.hexdigest()
