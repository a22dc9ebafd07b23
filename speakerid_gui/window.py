"""The main window: the speakers beside the tabs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabBar, QWidget

from engine.paths import RESOURCES
from speakerid_gui.dialogs.questions import confirm
from speakerid_gui.menus import build_menus
from speakerid_gui.panels.notice_bar import NoticeBar
from speakerid_gui.panels.speakers import SpeakersPanel
from speakerid_gui.panels.status_bar import StatusBar
from speakerid_gui.panels.workbench import Workbench
from speakerid_gui.preferences import recall, remember
from speakerid_gui.state.session import Mode, Session
from speakerid_gui.theme import Theme
from speakerid_gui.widgets import column, describe, holder, row
from speakerid_gui.wording import counted, shortened

FIRST_SIZE = QSize(1240, 760)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("SpeakerID")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.theme = Theme(recall("appearance", "system"), self)
        self.session = session = Session(self)
        self.speakers = SpeakersPanel(session, self.theme, self.new_speaker)
        self.tabs = describe(QTabBar(drawBase=False, expanding=False), "Task")
        for mode in Mode:
            self.tabs.addTab(mode.name.title())
        self.notice_bar, self.status_bar = NoticeBar(session.notices), StatusBar(session)
        self.workbench = Workbench(session, self.theme)
        self.evaluate: QWidget | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.workbench)
        layout = row(self.speakers, column(self.tabs, self._pages, self.notice_bar, grow=self._pages), spacing=12)
        layout.setContentsMargins(12, 4, 12, 0)
        self.setCentralWidget(holder(layout))
        self.setStatusBar(self.status_bar)
        build_menus(self)
        if not self.restoreGeometry(QByteArray.fromBase64(recall("geometry", "").encode())):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 32)))

        self.tabs.currentChanged.connect(lambda index: session.set_mode(Mode(index)))
        session.mode_changed.connect(self._show_mode)
        session.identifying.changed.connect(self._show_title)
        self.workbench.source_bar.record_button.setFocus()

    def start(self, library: Path | None = None, files: Sequence[Path] = ()) -> None:
        """Open a library, by default the user's own, and identify `files`."""
        session = self.session

        def opened() -> None:
            untouched = not (session.recorder.microphone or session.takes.all or session.takes.name)
            if files or (session.library.speakers and untouched):
                session.set_mode(Mode.IDENTIFY)
            if files:
                session.open(files)

        session.library.open(library, create=True, then=opened)
        session.recorder.scan(announce=False)

    def new_speaker(self) -> None:
        self.speakers.act.add_recordings("")
        self.workbench.train.name.setFocus()

    def train(self) -> None:
        if self.session.mode is Mode.TRAIN:
            self.workbench.train.train()
        self.session.set_mode(Mode.TRAIN)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.open(_dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.recorder.stop()
        if unsaved := sum(take.is_only_copy for take in self.session.takes.all):
            detail = f"{counted(unsaved, 'take')} made in Train would be lost."
            if not confirm(self, "Quit without training?", detail, "Discard and Quit"):
                self.session.set_mode(Mode.TRAIN)
                event.ignore()
                return
        remember("geometry", self.saveGeometry().toBase64().toStdString())
        self.hide()  # At once, though a worker may need a moment to notice.
        self.session.close()

    def _show_mode(self) -> None:
        self.tabs.setCurrentIndex(self.session.mode)
        self._pages.setCurrentWidget(self._evaluate_page() if self.session.mode is Mode.EVALUATE else self.workbench)

    def _evaluate_page(self) -> QWidget:
        """Imported and built on the first visit, to keep the start quick."""
        if self.evaluate is None:
            from speakerid_gui.evaluate.panel import EvaluatePanel

            self.evaluate = EvaluatePanel(self.session, self.theme)
            self._pages.addWidget(self.evaluate)
        return self.evaluate

    def _show_title(self) -> None:
        answer = self.session.identifying.answer
        result = f"{shortened(answer.judgement.headline, 60)} - " if answer and answer.judgement else ""
        self.setWindowTitle(result.replace("[*]", "[*][*]") + "SpeakerID")  # Qt takes a single [*] for a placeholder.


def _dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
