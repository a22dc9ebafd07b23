"""The page that Train and Identify share: one source bar and one set of plots, beside the tab's own panel."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedLayout, QStackedWidget, QWidget

from engine.text import printable
from speakerid_gui.dialogs.questions import choose
from speakerid_gui.panels.batch_table import BatchTable
from speakerid_gui.panels.identify import IdentifyPanel
from speakerid_gui.panels.source_bar import SourceBar
from speakerid_gui.panels.train import TrainPanel
from speakerid_gui.panels.welcome import Welcome
from speakerid_gui.plots.live_view import LiveView
from speakerid_gui.plots.signal_view import SignalView
from speakerid_gui.state.session import Mode, Session
from speakerid_gui.theme import Theme
from speakerid_gui.widgets import Card, column, label, row
from speakerid_gui.wording import counted, listed

PANEL_WIDTH = 300
TEXT_TO_READ = (
    "Every Thursday, just after sunrise, a small yellow ferry leaves the harbour for the island. It carries fresh "
    "bread, boxes of oranges, the morning post and a few sleepy children. When the weather is rough, the captain "
    "whistles an old tune and watches the grey waves. Would you enjoy such a voyage? Most visitors say that it is a "
    "pleasure, although they usually wish they had brought a warmer jacket and a good pair of shoes."
)


class Workbench(QWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session = session
        self.source_bar, self.batch_table = SourceBar(session), BatchTable(session)
        self.welcome, self.signal_view = Welcome(session), SignalView(session, theme)
        self.live_view = LiveView(session, theme)
        self.train, self.identify = TrainPanel(session, theme), IdentifyPanel(session)
        prompt = label("Read this aloud, or talk about anything in any language", "heading", wrap=True)
        self.reading = Card(column(prompt, label(TEXT_TO_READ, "reading", wrap=True), margin=14))

        self._stage = QStackedLayout()
        for page in (self.welcome, self.signal_view, self.live_view):
            self._stage.addWidget(page)
        self._panels = QStackedWidget()
        self._panels.setFixedWidth(PANEL_WIDTH)
        self._panels.addWidget(self.train)
        self._panels.addWidget(self.identify)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        split.addWidget(Card(self._stage))
        split.addWidget(self.batch_table)
        split.setSizes([600, 400])
        middle = column(self.reading, split, grow=split)
        body = row(middle, self._panels, grow=middle)
        self.setLayout(column(self.source_bar, body, grow=body))

        for signal in (session.mode_changed, session.viewer.opened, session.recorder.changed, session.batch.modelReset):
            signal.connect(self._refresh)
        session.folder_of_speakers.connect(self._ask_about_folder)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        training, capturing = session.mode is Mode.TRAIN, session.recorder.microphone is not None
        still = self.signal_view if session.viewer.shown else self.welcome
        self._stage.setCurrentWidget(self.live_view if capturing else still)
        self._panels.setCurrentWidget(self.train if training else self.identify)
        self.reading.setVisible(training and capturing)
        self.batch_table.setVisible(not training and not capturing and session.batch.total > 0)

    def _ask_about_folder(self, folder: Path, names: list[str], files: list[Path]) -> None:
        separate, together = f"Train {counted(len(names), 'Speaker')}", "It Is All One Voice"
        detail = f"“{printable(folder.name)}” has recordings in: {printable(listed(names, 8))}."
        choice = choose(self, "Is each sub-folder a speaker?", detail, separate, together)
        if choice == separate:
            self._session.training.enrol_folder(folder)
        elif choice == together:
            self._session.takes.add(files)
