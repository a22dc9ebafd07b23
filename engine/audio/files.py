"""Reading and writing sound files."""

import io
from pathlib import Path

import numpy as np

from engine.audio.mixdown import GrowingSignal, Mixdown
from engine.audio.recording import Recording
from engine.errors import SpeakerIdError
from engine.progress import Progress, silent
from engine.text import printable
from engine.writing import known_suffix, replacing

LONGEST_HOURS = 8
LONG_SECONDS = 600
LONG_FILE_RATE = 16000
"""The most that a long file is held at: all that analysis uses, in a third of the memory."""
WRITTEN_FORMATS = {".wav": "WAV", ".flac": "FLAC", ".aiff": "AIFF"}
_OVERLOAD = 16
"""Float samples past this were saved on an integer scale."""
_TOO_LONG = f"it is longer than the limit of {LONGEST_HOURS} hours; split it into parts"


class AudioFileError(SpeakerIdError):
    """A file that cannot be used as sound."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"Cannot read {printable(str(path))}: {cause}.")


def read_recording(path: str | Path, *, channel: int | None = None, progress: Progress = silent) -> Recording:
    """Read any sound or video file as mono: one `channel` (from 0), or all mixed. A torn file gives what is there."""
    from engine.audio.blocks import UndecodableError  # FFmpeg is loaded with the first file, not at start-up.

    path = Path(path)
    try:
        return _decode(path, channel, progress)
    except UndecodableError as error:
        raise AudioFileError(path, str(error)) from error
    except OSError as error:
        raise AudioFileError(path, (error.strerror or str(error)).lower()) from error


def write_recording(path: str | Path, recording: Recording) -> None:
    """Save as 24-bit WAV, FLAC or AIFF, by the suffix. Samples past full scale are turned down, not clipped."""
    import soundfile

    file_format = WRITTEN_FORMATS[known_suffix(path, WRITTEN_FORMATS)]
    encoded = io.BytesIO()  # Python's own writing says why it fails; libsndfile's does not.
    soundfile.write(encoded, recording.samples / max(recording.peak, 1), recording.rate, "PCM_24", format=file_format)
    with replacing(path) as draft:
        draft.write_bytes(encoded.getbuffer())


def _decode(path: Path, channel: int | None, progress: Progress) -> Recording:
    from engine.audio.blocks import UndecodableError
    from engine.audio.decoding import open_track

    def refuse_if_too_long() -> None:
        with open_track(path) as track:
            if track.lasts_longer_than(LONGEST_HOURS * 3600):
                raise UndecodableError(_TOO_LONG)

    name = printable(path.name)
    mixdown, signal, seconds, channels = Mixdown(), None, 0.0, 0
    with open_track(path) as track:
        trusted_seconds = LONG_SECONDS + track.claimed_seconds
        if track.claimed_seconds > LONGEST_HOURS * 3600:
            refuse_if_too_long()
        for samples, rate in track.blocks():
            progress(seconds / max(track.claimed_seconds, seconds + 1), f"Reading {name}")
            seconds += samples.shape[1] / rate
            channels = max(channels, len(samples))
            if seconds > LONGEST_HOURS * 3600:
                raise UndecodableError(_TOO_LONG)
            if seconds > trusted_seconds:
                refuse_if_too_long()
                trusted_seconds = np.inf
            if channel is not None and not 0 <= channel < channels:
                raise UndecodableError(f"it has no channel {channel + 1}, only {channels}")
            signal = signal or GrowingSignal(track.original_rate or rate)
            if signal.rate > LONG_FILE_RATE and max(seconds, track.claimed_seconds) > LONG_SECONDS:
                earlier, signal = signal, GrowingSignal(LONG_FILE_RATE)
                signal.append(earlier.finish(), earlier.rate)
                del earlier
            signal.append(mixdown.mix(samples) if channel is None else samples[min(channel, len(samples) - 1)], rate)
        if signal is None:
            if track.lasts_longer_than(0) or track.claimed_seconds:
                raise UndecodableError("none of its sound can be decoded: it is damaged or protected")
            return Recording(np.zeros(0, np.float32), LONG_FILE_RATE, name)
    mono = signal.finish()
    mono *= mixdown.gain
    recording = Recording(mono, signal.rate, name, source_channels=channels)
    if (peak := recording.peak) > _OVERLOAD:
        mono /= peak
    return recording
