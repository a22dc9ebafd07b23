"""Recording from a microphone."""

from contextlib import closing

import numpy as np

from engine.audio import portaudio
from engine.audio.portaudio import DeviceError
from engine.audio.recording import Recording
from engine.audio.sound_process import SoundProcess
from engine.progress import Progress, silent

MUTED_AFTER_SECONDS = 2.0
MUTED = (
    "The microphone gives pure silence. Check that it is not muted, "
    "and that the system's privacy settings let this program use it."
)


def microphones(*, progress: Progress = silent) -> list[str]:
    """The names of the microphones that are plugged in now. Raises `DeviceError` if there is none."""
    with closing(SoundProcess(portaudio.list_microphones)) as process:
        names: list[str] = process.receive(lambda: progress(0, "Looking for microphones"))
    if not names:
        raise DeviceError(portaudio.NO_MICROPHONE)
    return names


class Microphone:
    """Captures at the device's own rate, from creation until `close`. No method ever waits for the device.

    Call `read` now and then. A device that fails raises nothing: it sets `fault`, and the audio so far stays.
    With `keep_seconds`, only that much of the latest audio is kept.
    """

    def __init__(self, name: str | None = None, *, keep_seconds: float | None = None) -> None:
        self.rate = 0
        """Zero until the device has opened."""
        self.fault: str | None = None
        self.dropouts = 0
        """How many times the device lost input."""
        self._keep_seconds = keep_seconds
        self._kept = bytearray()
        self._samples_read = 0
        self._heard_anything = False
        self._process: SoundProcess | None = SoundProcess(portaudio.capture, name)

    @property
    def seconds(self) -> float:
        """How much has been read."""
        return self._samples_read / self.rate if self.rate else 0.0

    @property
    def muted(self) -> bool:
        """Whether it has given only zeros, which no live microphone does."""
        return self.seconds >= MUTED_AFTER_SECONDS and not self._heard_anything

    def read(self) -> np.ndarray:
        """The samples that have arrived since the last call."""
        fresh = bytearray()
        try:
            for message in self._process.arrived() if self._process else ():
                if isinstance(message, int):
                    self.rate = message
                else:
                    block, dropped = message
                    fresh += block
                    self.dropouts += dropped
        except DeviceError as error:
            self.fault = str(error)
            self.close()
        samples = np.frombuffer(fresh, np.float32)
        if fresh:
            self._kept += fresh
            if self._keep_seconds is not None:
                del self._kept[: -round(self._keep_seconds * self.rate) * samples.itemsize]
            self._samples_read += len(samples)
            self._heard_anything = self._heard_anything or bool(samples.any())
        return samples

    def recording(self, name: str) -> Recording | None:
        """The audio that has been read and kept, if any."""
        if not self._kept:
            return None
        # A buffer that NumPy looks into can no longer grow.
        kept = self._kept.copy() if self._process else self._kept
        return Recording(np.frombuffer(kept, np.float32), self.rate, name)

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None
