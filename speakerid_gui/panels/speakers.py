"""The list of speakers."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QPainter
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from engine.library.entries import Speaker
from engine.library.names import name_key
from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from speakerid_gui.dialogs.speaker_page import SpeakerPage
from speakerid_gui.rows import Row, RowList
from speakerid_gui.speaker_actions import SpeakerActions
from speakerid_gui.state.session import Session
from speakerid_gui.theme import Theme, colours, icon
from speakerid_gui.widgets import STRETCH, button, column, describe, icon_button, label, row
from speakerid_gui.wording import duration

WIDTH = 220


class SpeakerList(RowList):
    row_height = 36

    def paint_row(self, painter: QPainter, area: QRect, row: Row) -> None:
        disc = QRect(area.left(), area.center().y() - 11, 24, 24)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().button))
        painter.drawEllipse(disc)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, row.text[:1].upper())
        super().paint_row(painter, area.adjusted(32, 0, 0, 0), row)


class SpeakersPanel(QWidget):
    def __init__(self, session: Session, theme: Theme, new_speaker: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._theme = session, theme
        self.act = SpeakerActions(session, self)
        self.page: SpeakerPage | None = None
        self._title, self._hint = label(role="heading"), label(role="muted", wrap=True)
        self.search = describe(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the speakers")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.list = SpeakerList("Speakers")
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.demo_button = button("Add the demo voices", "Train three voices and identify a clip", session.try_demo)
        self.page_button = button("Details…", "The speaker's recordings and voice", self._open_selected)
        heading = row(self._title, STRETCH, icon_button("add", "New speaker (Ctrl+N)", new_speaker))
        parts = heading, self.search, self._hint, self.demo_button, self.list, self.page_button
        self.setLayout(column(*parts, grow=self.list))
        self.setFixedWidth(WIDTH)

        self.menu = QMenu(self)
        self._for_one = [
            self._action("&Details…", lambda names: self.open_page(names[0])),
            self._action("&Add Recordings", lambda names: self.act.add_recordings(names[0])),
            self._action("&Rename…", lambda names: self.act.rename(names[0]), "F2"),
            self._action("&Merge Into…", lambda names: self.act.merge(names[0])),
        ]
        self._action("&Export…", self.act.export)
        self._action("De&lete…", self.act.delete, QKeySequence.StandardKey.Delete)

        self.search.textChanged.connect(self._refresh)
        self.list.opened.connect(self.open_page)
        self.list.customContextMenuRequested.connect(self._pop_up)
        self.list.selectionModel().selectionChanged.connect(self._offer_actions)
        session.library.changed.connect(self._refresh)
        self._refresh()

    def open_page(self, name: str) -> None:
        self.page = self.page or SpeakerPage(self._session, self._theme, self)
        self.page.show_speaker(name)

    def _open_selected(self) -> None:
        for name in self.list.selected[:1]:
            self.open_page(name)

    def _action(
        self, text: str, act: Callable[[list[str]], None], shortcut: str | QKeySequence.StandardKey = ""
    ) -> QAction:
        action = self.menu.addAction(text, lambda: act(self.list.selected))
        action.setShortcut(QKeySequence(shortcut))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addAction(action)
        return action

    def _pop_up(self, point: QPoint) -> None:
        if self.list.selected:
            self.menu.popup(self.list.mapToGlobal(point))

    def _refresh(self) -> None:
        speakers, wanted = self._session.library.speakers, name_key(self.search.text())
        rows = [_row(speaker) for speaker in speakers if not wanted or wanted in name_key(speaker.name)]
        self.list.set_rows(rows, select=next(iter(self.list.selected), None))
        self._title.setText(f"Speakers ({len(speakers):,})" if speakers else "Speakers")
        self._hint.setText("No name matches." if speakers else "Nobody yet. The voices that you train appear here.")
        self._hint.setVisible(not rows)
        self.search.setVisible(bool(speakers))
        self.page_button.setVisible(bool(speakers))
        self.demo_button.setVisible(not speakers)
        self._offer_actions()

    def _offer_actions(self) -> None:
        count = len(self.list.selected)
        for action in self.menu.actions():
            action.setEnabled(count == 1 if action in self._for_one else count > 0)
        self.page_button.setEnabled(count == 1)


def _row(speaker: Speaker) -> Row:
    short = speaker.speech_seconds < ENOUGH_SPEECH_SECONDS
    warning = f"Add more speech: {ENOUGH_SPEECH_SECONDS:.0f} s or more is recognised better." if short else ""
    return Row(speaker.name, speaker.name, duration(speaker.speech_seconds), warning)
