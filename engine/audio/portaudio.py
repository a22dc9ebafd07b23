"""The calls into PortAudio. Each runs in a process of its own: see `sound_process.py`.

Only the standard library is imported here, so that the process starts quickly.
"""

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from engine.errors import SpeakerIdError

NO_PORTAUDIO = (
    "Recording and playback need the PortAudio library (on Debian or Ubuntu: sudo apt install libportaudio2). "
    "Files work without it."
)
NO_MICROPHONE = "No microphone was found. Plug one in and scan again, or open a file instead."


class DeviceError(SpeakerIdError):
    """A microphone or loudspeaker that is missing or has stopped working."""


def serve(task: Callable[..., None], pipe: Connection, *arguments: object) -> None:
    """Run one of the tasks below, which send their results down `pipe`. A failure is sent as a `DeviceError`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        import sounddevice
    except OSError:
        pipe.send(DeviceError(NO_PORTAUDIO))
        return
    try:
        task(sounddevice, pipe, *arguments)
    except DeviceError as error:
        pipe.send(error)
    except sounddevice.PortAudioError as error:
        remedy = "Check that it is plugged in and that no other program holds it."
        pipe.send(DeviceError(f"The sound device cannot be used ({error.args[0]}). {remedy}"))
    except (ConnectionError, EOFError):
        pass  # Nobody is listening any more.
    os._exit(0)  # PortAudio's own clean-up hangs on a frozen sound server.


def list_microphones(sounddevice: Any, pipe: Connection) -> None:
    """Send the microphones' names."""
    pipe.send(list(_microphones(sounddevice)))


def capture(sounddevice: Any, pipe: Connection, name: str | None) -> None:
    """Send the rate, then `(float32 bytes, input was dropped)` for each block, until the device goes away."""
    microphones = _microphones(sounddevice)
    if not microphones:
        raise DeviceError(NO_MICROPHONE)
    if name is not None and name not in microphones:
        raise DeviceError(f"The microphone “{name}” is not plugged in. Choose another one, or scan again.")
    blocks: queue.SimpleQueue[tuple[bytes, bool] | None] = queue.SimpleQueue()
    # Many devices refuse any rate but their own, which is the default.
    stream = sounddevice.RawInputStream(
        device=None if name is None else microphones[name],
        channels=1,
        dtype="float32",
        blocksize=1024,
        latency=0.1,
        callback=lambda data, frames, time, status: blocks.put((bytes(data), status.input_overflow)),
        finished_callback=lambda: blocks.put(None),
    )
    stream.start()
    pipe.send(round(stream.samplerate))
    while block := blocks.get():
        pipe.send(block)


def play(sounddevice: Any, pipe: Connection) -> None:
    """Send the rate, then play each block of float32 bytes received, answering with the output's latency.

    An empty block is the last.
    """
    if sounddevice.default.device["output"] < 0:
        raise DeviceError("No loudspeaker or headphones were found. Plug some in and play again.")
    stream = sounddevice.RawOutputStream(channels=1, dtype="float32", latency=0.1)
    pipe.send(round(stream.samplerate))
    stream.start()
    while block := pipe.recv():
        stream.write(block)
        pipe.send(stream.latency)
    stream.stop()
    pipe.send(0.0)


def _microphones(sounddevice: Any) -> dict[str, int]:
    # Windows lists each device once for every host API, so keep to the default one.
    return {
        device["name"]: device["index"]
        for device in sounddevice.query_devices()
        if device["max_input_channels"] and device["hostapi"] == sounddevice.default.hostapi
    }


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
