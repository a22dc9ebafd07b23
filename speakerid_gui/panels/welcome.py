"""What fills the place of the plots until there is something to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from engine.paths import RESOURCES
from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from speakerid_gui.state.session import Mode, Session
from speakerid_gui.widgets import STRETCH, button, column, holder, label, row, show_text

_TRAIN = (
    "Teach it a voice",
    f"Type a name, press Record and talk for about {1.5 * ENOUGH_SPEECH_SECONDS:.0f} seconds, then press Train. "
    "There will be a short text to read.\n\n"
    "Or drop recordings here. A folder with one sub-folder for each speaker trains them all.",
)
_IDENTIFY = (
    "Who is speaking?",
    "Press Record and talk for a few seconds, or press Listen to name voices as they speak.\n\n"
    "Or drop a recording here. Several files, or a folder, give a table of results.",
)


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        logo = label()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(64))
        self.title, self.text = label(role="title"), label(role="muted", wrap=True)
        self.device_problem = label(role="warning", wrap=True)
        for each in (logo, self.title, self.text, self.device_problem):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.demo_button = button("Try the demo voices", "Train three voices and identify a clip", session.try_demo)
        demo = row(STRETCH, self.demo_button, STRETCH)
        middle = holder(column(STRETCH, logo, self.title, self.text, self.device_problem, demo, STRETCH, spacing=14))
        middle.setMaximumWidth(480)
        self.setLayout(row(middle, margin=16))
        for signal in (session.mode_changed, session.library.changed, session.recorder.devices_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        title, text = _TRAIN if self._session.mode is Mode.TRAIN else _IDENTIFY
        self.title.setText(title)
        self.text.setText(text)
        show_text(self.device_problem, self._session.recorder.device_problem)
        self.demo_button.setVisible(not self._session.library.speakers)
