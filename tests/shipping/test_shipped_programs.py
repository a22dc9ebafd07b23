"""The main job, done from outside by the programs as they are shipped."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import av
import pytest

from engine.audio.files import read_recording
from tests.virtual_microphone import VirtualMicrophone


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch, demo):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    shutil.copytree(demo / "enrol", "voices")
    with av.open(demo / "identify/carlo-1.opus") as source, av.open("memo.m4a", "w") as memo:
        stream = memo.add_stream("aac", rate=48000, layout="mono")
        for frame in (*source.decode(audio=0), None):
            memo.mux(stream.encode(frame))


def output(*command):
    return subprocess.check_output(command, text=True, timeout=120)


@contextmanager
def running(*command):
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.kill()


def window_titled(pattern, process):
    return output("xdotool", "search", "--sync", "--all", "--onlyvisible", "--pid", str(process.pid), "--name", pattern)


def press(window, keys):
    output("xdotool", "windowfocus", "--sync", window.split()[0], "sleep", "0.3", "key", keys)


def test_the_command_trains_identifies_and_exports(programs):
    speakerid = programs / "speakerid"
    assert "version" in output(speakerid, "--version")
    output(speakerid, "train", "voices")
    assert json.loads(output(speakerid, "identify", "--json", "--export", "a.xlsx", "memo.m4a"))["speaker"] == "Carlo"
    assert "Carlo" in output(speakerid, "timeline", "--export", "a.flac", "memo.m4a")
    assert "rasta" in output(speakerid, "settings", "--method", "mfcc", "--normalisation", "rasta")
    assert {file.name for file in Path().glob("a.*")} == {"a.xlsx", "a.flac"}


def test_the_window_identifies_a_file_and_a_recording(programs, demo):
    output(programs / "speakerid", "train", "voices")
    june = read_recording(demo / "identify/june-1.opus")
    with VirtualMicrophone() as microphone, running(programs / "speakerid-gui", "memo.m4a") as gui:
        window = window_titled("^Carlo", gui)
        press(window, "ctrl+r")
        time.sleep(1.5)  # for the microphone to open
        microphone.speak(june.samples, june.rate).wait()
        press(window, "ctrl+r")
        window_titled("^June", gui)
        press(window, "ctrl+q")
        assert gui.wait(60) == 0


@pytest.mark.parametrize("programs", ["frozen"], indirect=True, scope="session")
def test_the_bundle_carries_its_licences_and_a_menu_entry(programs):
    index = (programs / "licences/INDEX.txt").read_text().lower()
    assert all(f"\n{part}" in index for part in ("av ", "numpy ", "pyside6", "soxr ", "libportaudio2:", "speakerid "))
    assert "GNU GENERAL PUBLIC LICENSE" in (programs / "licences/GPL-3").read_text()
    entry = Path(output(programs / "add-to-menu").strip().removeprefix("Wrote "))
    assert f'Exec="{programs}/speakerid-gui" %F' in entry.read_text()
