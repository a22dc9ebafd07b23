"""The library that the window has open, and a snapshot of it that the GUI thread can read at no cost."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from engine.library.entries import Speaker
from engine.library.library import Library
from engine.library.names import name_key
from engine.library.settings import Settings
from engine.progress import Progress
from engine.tasks.recogniser import Recogniser
from speakerid_gui.jobs import JobRunner
from speakerid_gui.preferences import remember_library
from speakerid_gui.state.notices import Notices

Result = TypeVar("Result")

POLL_MS = 1000
NO_LIBRARY = "No library is open. Choose New Library or Open Library in the File menu."


@dataclass(frozen=True)
class _Snapshot:
    library: Library
    revision: int
    speakers: dict[str, Speaker]
    settings: Settings


def _snapshot(library: Library) -> _Snapshot:
    revision = library.revision()  # First, so that a change made meanwhile is seen by the next poll.
    speakers = {name_key(speaker.name): speaker for speaker in library.speakers()}
    return _Snapshot(library, revision, speakers, library.settings())


class OpenLibrary(QObject):
    changed = Signal()
    """Another library was opened, or anybody changed this one's speakers or settings."""

    def __init__(self, jobs: JobRunner, notices: Notices) -> None:
        super().__init__()
        self.recogniser: Recogniser | None = None
        self._jobs, self._notices = jobs, notices
        self._now: _Snapshot | None = None
        self._poll_failure = ""
        self._poller = QTimer(self, interval=POLL_MS)
        self._poller.timeout.connect(self._poll)

    @property
    def library(self) -> Library | None:
        """For workers only: its methods wait for the disk."""
        return self._now.library if self._now else None

    @property
    def speakers(self) -> list[Speaker]:
        return list(self._now.speakers.values()) if self._now else []

    @property
    def names(self) -> list[str]:
        return [speaker.name for speaker in self.speakers]

    @property
    def settings(self) -> Settings:
        return self._now.settings if self._now else Settings()

    def find(self, name: str) -> Speaker | None:
        return self._now.speakers.get(name_key(name)) if self._now else None

    def open(self, path: Path | None, *, create: bool, then: Callable[[], None] = lambda: None) -> None:
        """Open `path`, or the user's own library. If that fails, the present one stays open."""

        def opened(snapshot: _Snapshot) -> None:
            if earlier := self.library:
                self._jobs.after_present_jobs(earlier.close)
            self.recogniser = Recogniser(snapshot.library)
            remember_library(snapshot.library.path)
            self._poller.start()
            self._adopt(snapshot)
            then()

        self._jobs.run(lambda progress: _snapshot(Library(path, create=create)), opened, in_turn=True)

    def read(
        self,
        work: Callable[[Library, Progress], Result],
        done: Callable[[Result], object],
        *,
        title: str = "",
        key: object = None,
    ) -> None:
        """Run `work` on the library in a worker."""
        if library := self._require():
            self._jobs.run(lambda progress: work(library, progress), done, title=title, key=key)

    def change(
        self,
        work: Callable[[Library, Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
        *,
        title: str,
        key: object = None,
    ) -> None:
        """Like `read`, but changes are made in the order asked for, and `done` finds the snapshot up to date."""

        def changed(outcome: tuple[Result, _Snapshot]) -> None:
            result, snapshot = outcome
            self._refresh(snapshot)
            done(result)

        if library := self._require():
            self._jobs.run(
                lambda progress: (work(library, progress), _snapshot(library)),
                changed,
                title=title,
                key=key,
                in_turn=True,
            )

    def close(self) -> None:
        """Call once the jobs have ended."""
        self._poller.stop()
        if self.library:
            self.library.close()

    def _require(self) -> Library | None:
        if self.library is None:
            self._notices.problem(NO_LIBRARY)
        return self.library

    def _poll(self) -> None:
        def failed(message: str) -> None:
            if message != self._poll_failure:
                self._poll_failure = message
                self._notices.problem(message)

        if (now := self._now) and not self._jobs.running(self._poller):
            self._jobs.run(
                lambda progress: None if now.library.revision() == now.revision else _snapshot(now.library),
                self._refresh,
                key=self._poller,
                in_turn=True,
                failed=failed,
            )

    def _refresh(self, snapshot: _Snapshot | None) -> None:
        now = self._now
        if snapshot and now and snapshot.library is now.library and snapshot.revision != now.revision:
            self._adopt(snapshot)

    def _adopt(self, snapshot: _Snapshot) -> None:
        self._now, self._poll_failure = snapshot, ""
        if snapshot.speakers and (recogniser := self.recogniser):
            self._jobs.run(lambda progress: recogniser.prepare(progress=progress), title="Loading the voices", key=self)
        self.changed.emit()
