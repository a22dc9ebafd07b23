"""The microphone and playback, through the real PortAudio."""

import multiprocessing
import subprocess
import sys
import time

import numpy as np
import pytest
import soundfile
from scipy.signal import correlate

from engine.audio import sound_process
from engine.audio.microphone import Microphone, microphones
from engine.audio.playback import Playback
from engine.audio.portaudio import DeviceError
from engine.audio.recording import Recording, Segment
from engine.paths import RESOURCES
from tests.virtual_microphone import RATE


@pytest.fixture
def speech():
    samples, rate = soundfile.read(RESOURCES / "demo/identify/carlo-1.opus", dtype="float32")
    return Recording(samples, rate).cut(Segment(1, 3))


def read_until(microphone, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        microphone.read()
        time.sleep(0.02)


def share_heard(speech, heard):
    """The share of the speech's quarter seconds that lie in `heard`. A busy machine may put gaps between them."""
    pieces = np.array_split(speech.resampled(heard.rate).samples.astype(float), round(4 * speech.seconds))
    found = 0
    for piece in pieces:
        energy = np.abs(correlate(heard.samples.astype(float) ** 2, np.ones(len(piece)), "valid"))
        found += np.max(correlate(heard.samples, piece, "valid") / np.sqrt(energy * (piece @ piece) + 1e-9)) > 0.95
    return found / len(pieces)


def test_records_what_is_said(virtual_microphone, speech):
    microphone = Microphone(microphones()[0])
    read_until(microphone, lambda: microphone.seconds > 0)
    speaking = virtual_microphone.speak(speech.samples, speech.rate)
    read_until(microphone, lambda: speaking.poll() is not None)
    until = microphone.seconds + 0.5
    read_until(microphone, lambda: microphone.seconds > until)
    microphone.close()
    assert share_heard(speech, microphone.recording("take")) >= 0.75
    assert microphone.fault is None
    assert not microphone.muted


def test_pure_silence_is_noticed_and_only_the_latest_audio_is_kept(virtual_microphone):
    microphone = Microphone(keep_seconds=0.5)
    read_until(microphone, lambda: microphone.muted)
    assert microphone.recording("take").seconds == pytest.approx(0.5)
    microphone.close()


def test_dropped_input_is_counted(virtual_microphone, monkeypatch):
    microphone = Microphone()
    # PulseAudio buffers rather than overflows, so the device's flag is put in by hand.
    monkeypatch.setattr(microphone._process, "arrived", lambda: [RATE, (bytes(8), False), (bytes(8), True)])
    assert len(microphone.read()) == 4
    assert microphone.dropouts == 1
    microphone.close()


@pytest.mark.parametrize(
    ("fault", "message", "repair"),
    [("unplug", sound_process.UNPLUGGED, "plug_in"), ("freeze", sound_process.FROZEN, "thaw")],
    ids=["unplugged", "frozen"],
)
def test_a_fault_keeps_the_audio_and_the_device_can_come_back(virtual_microphone, fault, message, repair):
    microphone = Microphone()
    read_until(microphone, lambda: microphone.seconds > 0.5)
    getattr(virtual_microphone, fault)()
    read_until(microphone, lambda: microphone.fault)
    assert microphone.fault == message
    assert microphone.recording("take").seconds > 0.5
    read_until(microphone, lambda: not multiprocessing.active_children())

    getattr(virtual_microphone, repair)()
    again = Microphone(microphones()[0])
    read_until(again, lambda: again.seconds > 0)
    again.close()


def test_a_program_can_exit_while_the_sound_server_is_frozen(virtual_microphone):
    script = (
        "from engine.audio.microphone import Microphone\n"
        "microphone = Microphone()\n"
        "while not len(microphone.read()): assert not microphone.fault\n"
        "print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        virtual_microphone.freeze()
        program.communicate(b"\n", timeout=60)
    assert program.returncode == 0


def test_missing_devices_say_what_to_do(virtual_microphone, speech):
    microphone = Microphone("Headset")
    read_until(microphone, lambda: microphone.fault)
    assert "“Headset” is not plugged in" in microphone.fault
    assert microphone.recording("take") is None

    virtual_microphone.unplug()
    with pytest.raises(DeviceError, match="No microphone was found"):
        microphones()
    playback = Playback(speech)
    playback.wait()
    assert "No loudspeaker" in playback.fault


def test_missing_portaudio_says_what_to_install(without_portaudio):
    with pytest.raises(DeviceError, match="libportaudio2"):
        microphones()


def test_plays_the_whole_recording(virtual_microphone, speech):
    overheard = virtual_microphone.overhear()
    while not len(overheard()):
        time.sleep(0.02)
    playback = Playback(speech)
    playback.wait()
    until = len(overheard()) + RATE // 2
    while len(overheard()) < until:
        time.sleep(0.02)
    assert playback.fault is None
    assert playback.position == speech.span.end
    assert share_heard(speech, Recording(overheard(), RATE)) >= 0.75


def test_playback_stops_on_a_frozen_sound_server(virtual_microphone):
    playback = Playback(Recording(np.zeros(60 * 8000, np.float32), 8000))
    while playback.playing and not playback.position:
        time.sleep(0.02)
    virtual_microphone.freeze()
    playback.stop()
    assert not playback.playing
    assert playback.fault is None
