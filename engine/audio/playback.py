"""Playing a recording through the default loudspeaker."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing

import soxr

from engine.audio import portaudio
from engine.audio.portaudio import DeviceError
from engine.audio.recording import Recording
from engine.audio.sound_process import SoundProcess

BLOCK_SECONDS = 0.025
BLOCKS_AHEAD = 20


class Playback:
    """Plays from creation until the end or `stop`. A device that fails raises nothing: it sets `fault`."""

    def __init__(self, recording: Recording) -> None:
        self.position = recording.start_seconds
        """What is being heard now, in seconds of the original file."""
        self.fault: str | None = None
        self._recording = recording
        self._stopped = False
        self._process = SoundProcess(portaudio.play)
        self._thread = threading.Thread(target=self._play, name="speakerid-playback", daemon=True)
        self._thread.start()

    @property
    def playing(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        self._thread.join()

    def stop(self) -> None:
        self._stopped = True
        self._process.kill()
        self.wait()

    def _play(self) -> None:
        with closing(self._process) as process:
            try:
                unplayed_ends: deque[float] = deque()
                for block, end in self._blocks(device_rate=process.receive()):
                    process.send(block)
                    unplayed_ends.append(end)
                    while len(unplayed_ends) > (BLOCKS_AHEAD if block else 0):
                        latency_seconds = process.receive()
                        self.position = max(self.position, unplayed_ends.popleft() - latency_seconds)
            except DeviceError as error:
                self.fault = None if self._stopped else str(error)

    def _blocks(self, device_rate: int) -> Iterator[tuple[bytes, float]]:
        """Each block for the device with the time at which it ends, then an empty one."""
        recording = self._recording
        resampler = soxr.ResampleStream(recording.rate, device_rate, 1)
        size, sent = max(1, round(BLOCK_SECONDS * recording.rate)), 0
        for first in range(0, len(recording.samples), size):
            last = first + size >= len(recording.samples)
            samples = resampler.resample_chunk(recording.samples[first : first + size], last=last).clip(-1, 1)
            if len(samples):
                sent += len(samples)
                yield samples.tobytes(), recording.start_seconds + sent / device_rate
        yield b"", recording.span.end
