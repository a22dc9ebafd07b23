"""PortAudio at arm's length.

On a frozen sound server PortAudio hangs in every call, even at exit, and its list of devices goes stale when one is
unplugged. So each use of it gets a fresh process, which sees today's devices and can always be killed. That also keeps
capture clear of this process's interpreter lock.

As with any use of `multiprocessing`, a script that records or plays needs the `if __name__ == "__main__":` guard.
"""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from engine.audio import portaudio
from engine.audio.portaudio import DeviceError

OPENING_SECONDS = 10.0
STALLED_SECONDS = 3.0
FROZEN = "The sound system has stopped answering. Restart it, or plug the device in again, then scan for microphones."
UNPLUGGED = "The sound device was unplugged or has stopped. Plug it in again, or choose another one."


class SoundProcess:
    """One task of `portaudio.py`, running. Receiving raises `DeviceError` once it has failed, ended or stalled."""

    def __init__(self, task: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=portaudio.serve, args=(task, far_end, *arguments), daemon=True)
        self._process.start()
        far_end.close()
        self._deadline = time.monotonic() + OPENING_SECONDS

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # The next `receive` tells why it has gone.
            self._pipe.send(message)

    def receive(self, waiting: Callable[[], None] = lambda: None) -> Any:
        """Wait for the next message, calling `waiting` now and then."""
        while True:
            for message in self.arrived(wait_seconds=0.05):
                return message
            waiting()

    def arrived(self, wait_seconds: float = 0.0) -> Iterator[Any]:
        """The messages that are there now."""
        try:
            while self._pipe.poll(wait_seconds):
                message = self._pipe.recv()
                if isinstance(message, DeviceError):
                    raise message
                self._deadline = time.monotonic() + STALLED_SECONDS
                yield message
        except (EOFError, OSError):
            raise DeviceError(UNPLUGGED) from None
        if time.monotonic() > self._deadline:
            raise DeviceError(FROZEN)

    def kill(self) -> None:
        """End the process. Safe from any thread."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._pipe.close()
