"""`speakerid-gui`. Heavy modules are imported inside the functions: the sound processes import this one too."""

import argparse
import atexit
import gc
import multiprocessing
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from engine.parallel import use_one_blas_thread

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from speakerid_gui.window import MainWindow


def main() -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="speakerid-gui", description="Learns voices and tells who is speaking.")
    parser.add_argument("--library", type=Path, metavar="FILE", help="the library to open or create")
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE", help="recordings or folders to identify")
    arguments = parser.parse_args()
    application, window = launch(arguments.library, arguments.files)
    signal.signal(signal.SIGINT, lambda number, frame: window.close())
    return application.exec()


def launch(library: Path | None, files: list[Path]) -> tuple["QApplication", "MainWindow"]:
    """Set the process up for a responsive window, and show one."""
    use_one_blas_thread()
    # Drawing takes the interpreter lock many times a frame, and waits this long each time for a busy worker.
    sys.setswitchinterval(0.0005)
    gc.disable()

    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtWidgets import QApplication

    from speakerid_gui.crashes import CrashReporter
    from speakerid_gui.window import MainWindow

    application = QApplication(sys.argv[:1])
    application.setApplicationName("SpeakerID")
    application.setDesktopFileName("speakerid")
    application.setStyle("Fusion")
    window = MainWindow()
    sys.excepthook = CrashReporter(window).report
    threading.excepthook = lambda raised: sys.excepthook(
        raised.exc_type, raised.exc_value or Exception(), raised.exc_traceback
    )
    # Qt's objects must not be collected in a worker, and what exists by now need never be looked at again.
    window.setProperty("collector", GarbageCollector())
    gc.freeze()
    atexit.register(gc.unfreeze)  # Or soxr reports its frozen types as leaks.
    window.start(library, files)
    window.show()
    return application, window
