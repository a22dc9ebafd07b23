"""Live identification from the microphone."""

from collections import deque

from PySide6.QtCore import QObject, Signal

from engine.audio.recording import Recording, Segment
from engine.models.turns import Turn
from engine.tasks.listen import Heard, Listener
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.live_feed import LiveFeed
from speakerid_gui.state.notices import Notices
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.state.recorder import Recorder, take_name

KEPT_SECONDS = 30
HISTORY_SECONDS = 60


class Listening(QObject):
    changed = Signal()
    """Listening has started or stopped, or there is a new `latest`."""

    def __init__(self, jobs: JobRunner, notices: Notices, library: OpenLibrary, recorder: Recorder) -> None:
        super().__init__()
        self.active = False
        self.latest: Heard | None = None
        self.history: deque[Turn] = deque()
        self._jobs, self._notices, self._library, self._recorder = jobs, notices, library, recorder
        self._recogniser = library.recogniser
        recorder.changed.connect(self._follow_recorder)
        library.changed.connect(self._follow_library)

    def start(self) -> None:
        recogniser = self._recogniser = self._library.recogniser
        if recogniser is None or not self._library.speakers:
            self._notices.caution("There is nobody to listen for yet. Train a voice first, or add the demo voices.")
            return
        self._recorder.stop()
        self.active, self.latest = True, None
        self.history.clear()
        self._recorder.monitor(KEPT_SECONDS)
        LiveFeed(self._jobs, self._recorder, lambda rate: Listener(recogniser, rate), self._hear)
        self.changed.emit()

    def latest_audio(self) -> Recording | None:
        return self._recorder.microphone.recording(take_name()) if self._recorder.microphone else None

    def _hear(self, heard: Heard) -> None:
        since = self.latest.time if self.latest else 0.0
        if heard.speaking:
            last = self.history[-1] if self.history else None
            if last and last.speaker == heard.speaker and last.segment.end == since:
                since = self.history.pop().segment.start
            self.history.append(Turn(Segment(since, heard.time), heard.speaker))
        while self.history and self.history[0].segment.end < heard.time - HISTORY_SECONDS:
            self.history.popleft()
        self.latest = heard
        self.changed.emit()

    def _follow_recorder(self) -> None:
        if self.active and self._recorder.microphone is None:
            self.active = False
            self.changed.emit()

    def _follow_library(self) -> None:
        if self.active and (self._library.recogniser is not self._recogniser or not self._library.speakers):
            self._recorder.stop()
