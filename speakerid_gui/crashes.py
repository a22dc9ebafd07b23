"""Unexpected exceptions: logged to a file and shown, after which the program carries on."""

import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

import platformdirs
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from speakerid_gui.dialogs.questions import message_box

LOG_LIMIT_BYTES = 1_000_000


def log_path() -> Path:
    return platformdirs.user_log_path("SpeakerID", appauthor=False) / "errors.log"


class CrashReporter(QObject):
    """`report` is meant for `sys.excepthook`, which PySide calls for slots and the job runner for workers."""

    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.dialog = message_box(window, QMessageBox.Icon.Critical, "Something unexpected went wrong.", "")
        self.dialog.setWindowModality(Qt.WindowModality.NonModal)
        self.dialog.addButton(QMessageBox.StandardButton.Ok)
        self._last = ""
        # Queued, because the exception may come from another thread or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._raised.emit("".join(traceback.format_exception(kind, error, trace)))

    def _show(self, details: str) -> None:
        if details == self._last and self.dialog.isVisible():
            return
        self._last = details
        try:
            _log(details)
            where = f"The details are in {log_path()}"
        except OSError:
            where = "The details could not be written to the log."
        self.dialog.setInformativeText(f"The last step was not finished, but you can carry on.\n\n{where}")
        self.dialog.setDetailedText(details)
        self.dialog.show()


def _log(details: str) -> None:
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    mode = "w" if path.stat().st_size > LOG_LIMIT_BYTES else "a"
    with path.open(mode, encoding="utf-8", errors="backslashreplace") as log:
        log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{details}\n")
