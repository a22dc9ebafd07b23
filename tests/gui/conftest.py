import gc
import multiprocessing
import os
import shutil
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from speakerid_gui.window import MainWindow
from tests.gui.user import User
from tests.virtual_microphone import AVAILABLE, VirtualMicrophone

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As in the program. On a busy machine, BLAS's own threads make the engine many times slower."""
    with threadpool_limits(1):
        yield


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


@pytest.fixture
def open_window(qtbot, qapp):
    """Opens real windows. Afterwards it closes them, and checks that no thread or process is left."""
    users, threads_before = [], set(threading.enumerate())
    qapp.setStyle("Fusion")
    gc.disable()  # As in the program: Qt's objects must not be collected in a worker.

    def open_window(library, *files):
        window = MainWindow()
        users.append(user := User(qtbot, window))
        window.start(library, files)
        window.resize(1280, 690)
        window.show()
        user.settle()
        return user

    yield open_window
    unanswered = [reply for user in users for reply in user.replies]
    for user in users:
        user.replies.clear()
        user.will_answer("Discard")
        user.window.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    users.clear()
    gc.collect()
    gc.enable()
    assert not unanswered
    assert set(threading.enumerate()) <= threads_before
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=30_000)


@pytest.fixture
def user(open_window, tmp_path):
    """In front of an empty library."""
    return open_window(tmp_path / "library.speakerid")


@pytest.fixture
def demo_user(open_window, trained_demo_library, tmp_path):
    """In front of a library of Allison, Carlo and June."""
    return open_window(shutil.copy(trained_demo_library, tmp_path / "library.speakerid"))
