import pytest

from tests.virtual_microphone import AVAILABLE, VirtualMicrophone


@pytest.fixture
def virtual_microphone():
    if not AVAILABLE:
        pytest.skip("needs PulseAudio")
    with VirtualMicrophone() as microphone:
        yield microphone


@pytest.fixture
def without_portaudio(tmp_path, monkeypatch):
    """sounddevice as it is on a machine that lacks the library."""
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
