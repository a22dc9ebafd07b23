"""One speaker's own page: their recordings and a portrait of their voice."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from engine.audio.recording import Recording
from engine.library.entries import Speaker, StoredRecording
from engine.tasks.portrait import portrait
from speakerid_gui.panels.notice_bar import NoticeBar
from speakerid_gui.plots.portrait import PortraitView
from speakerid_gui.rows import Row, RowList
from speakerid_gui.speaker_actions import SpeakerActions
from speakerid_gui.state.session import Session
from speakerid_gui.theme import Theme
from speakerid_gui.widgets import STRETCH, Card, ElidedLabel, button, column, label, row
from speakerid_gui.wording import counted, duration


class SpeakerPage(QDialog):
    """Follows its speaker through a renaming, and closes if they are gone."""

    def __init__(self, session: Session, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Speaker")
        self._session, self._act = session, SpeakerActions(session, self)
        self._speaker: Speaker | None = None
        self._library = session.library.library
        self.name, self.summary = ElidedLabel("title"), label(role="muted")
        self.recordings, self.portrait = RowList("Recordings"), PortraitView(theme)
        self.play_button = button("Play", "Hear this recording", self._play)
        self.view_button = button("View", "Open this recording in the plots", self._view)
        self.remove_button = button("Remove…", "Erase this recording from the library", self._remove)
        add_button = button("Add…", "Record or open more speech for this speaker", self._add)
        buttons = row(self.play_button, self.view_button, add_button, self.remove_button, spacing=6)
        left = Card(column(label("Recordings", "heading"), self.recordings, buttons, margin=12))
        left.setFixedWidth(340)
        heading = row(
            column(self.name, self.summary, spacing=0),
            STRETCH,
            button("Rename…", "Change the name", lambda: self._act.rename(self.name.text())),
            button("Merge into…", "Join two speakers who are one person", lambda: self._act.merge(self.name.text())),
            button("Export…", "Save the speaker for another library", lambda: self._act.export([self.name.text()])),
            button("Delete…", "Erase the speaker", lambda: self._act.delete([self.name.text()])),
            button("Close", "Close this page", self.close),
        )
        body = row(left, Card(column(self.portrait, margin=12)))
        self.setLayout(column(heading, body, NoticeBar(session.notices), margin=14, spacing=12, grow=body))
        self.resize(900, 600)
        self.recordings.opened.connect(self._view)
        session.player.changed.connect(lambda: self.play_button.setText("Stop" if session.player.playing else "Play"))
        session.library.changed.connect(self._follow_library)

    def show_speaker(self, name: str) -> None:
        self._library = self._session.library.library
        if speaker := self._session.library.find(name):
            self._session.notices.clear()
            self._load(speaker)
            self.show()
            self.raise_()
            self.recordings.setFocus()

    def _follow_library(self) -> None:
        if self.isVisible() and self._speaker:
            same = [speaker for speaker in self._session.library.speakers if speaker.id == self._speaker.id]
            if same and self._session.library.library is self._library:
                self._load(same[0])
            else:
                self.close()

    def _load(self, speaker: Speaker) -> None:
        self._speaker, name, library = speaker, speaker.name, self._session.library
        self.name.setText(name)
        self.summary.setText(
            f"{counted(speaker.recordings, 'recording')}, {duration(speaker.speech_seconds)} of speech"
        )
        self.recordings.set_rows([])
        self.portrait.set_portrait(None)
        library.read(lambda library, progress: library.recordings(name), self._list, key=self.recordings)
        library.read(
            lambda library, progress: portrait(library, name, progress=progress),
            self.portrait.set_portrait,
            title="Drawing the voice",
            key=self.portrait,
        )

    def _list(self, recordings: list[StoredRecording]) -> None:
        rows = [Row(recording, recording.name, duration(recording.seconds)) for recording in recordings]
        self.recordings.set_rows(rows, select=next(iter(recordings), None))

    def _with_audio(self, use: Callable[[Recording], None]) -> None:
        if selected := self.recordings.selected:
            self._session.library.read(lambda library, progress: library.audio(selected[0].id), use, key=self)

    def _play(self) -> None:
        if self._session.player.playing:
            self._session.player.stop()
        else:
            self._with_audio(self._session.player.play)

    def _view(self) -> None:
        self._with_audio(self._session.show)
        self.close()

    def _add(self) -> None:
        self._act.add_recordings(self.name.text())
        self.close()

    def _remove(self) -> None:
        for recording in self.recordings.selected:
            self._act.remove_recording(self.name.text(), recording)
