"""The recordings that are waiting in Train, and the advice on each."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.audio.files import read_recording
from engine.audio.recording import Recording
from engine.models.robust.speech import speech_seconds
from engine.progress import Progress, portion
from engine.tasks.advice import Advice, review
from engine.tasks.sources import Failure, Source, analysis_of, each_source
from engine.text import printable
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.state.viewer import Viewer


@dataclass(frozen=True)
class Review:
    speech_seconds: float = 0.0
    advice: tuple[Advice, ...] = ()
    failure: str = ""


@dataclass(eq=False)
class Take:
    """A file is read again when it is needed, so that a folder of them takes no memory."""

    source: Source
    channel: int | None = None
    review: Review | None = None
    up_to_date: bool = False

    @property
    def is_only_copy(self) -> bool:
        return isinstance(self.source, Recording)

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Recording) else printable(Path(self.source).name)

    def read(self) -> Recording:
        if isinstance(self.source, Recording):
            return self.source
        return read_recording(self.source, channel=self.channel)


class Takes(QObject):
    changed = Signal()

    def __init__(self, jobs: JobRunner, library: OpenLibrary, viewer: Viewer) -> None:
        super().__init__()
        self.all: list[Take] = []
        self.name = ""
        """Whose they are, as typed."""
        self._jobs, self._library, self._viewer = jobs, library, viewer
        library.changed.connect(self._review_again)
        viewer.opened.connect(self._follow_channel)

    @property
    def speech_seconds(self) -> float:
        """What the speaker will have once the takes are trained."""
        speaker = self._library.find(self.name)
        waiting = sum(take.review.speech_seconds for take in self.all if take.review)
        return waiting + (speaker.speech_seconds if speaker else 0)

    @property
    def shown(self) -> Take | None:
        """The one that is in the plots."""
        shown = self._viewer.shown
        return next((take for take in self.all if shown and take.source == shown.source), None)

    def set_name(self, name: str) -> None:
        before, self.name = self._library.find(self.name), name
        if self._library.find(name) != before:
            self._review_again()
        self.changed.emit()

    def add(self, sources: Iterable[Source]) -> None:
        """Add those that are new, and show the first."""
        sources, present = list(sources), {take.source for take in self.all}
        self.all += [Take(source) for source in dict.fromkeys(sources) if source not in present]
        self._viewer.show(sources[0])
        self._review()
        self.changed.emit()

    def remove(self, takes: Iterable[Take]) -> None:
        gone = set(takes)
        self.all = [take for take in self.all if take not in gone]
        self._review()
        self.changed.emit()

    def _follow_channel(self) -> None:
        if (take := self.shown) and self._viewer.shown and take.channel != self._viewer.shown.channel:
            take.channel, take.up_to_date = self._viewer.shown.channel, False
            self._review()
        self.changed.emit()

    def _review_again(self) -> None:
        for take in self.all:
            take.up_to_date = False
        self._review()
        self.changed.emit()

    def _review(self) -> None:
        self._jobs.drop(self)
        library, settings = self._library.library, self._library.settings.analysis
        speaker, due = self._library.find(self.name), {take.source: take for take in self.all if not take.up_to_date}
        if library is None or not due:
            return

        def check(source: Source, progress: Progress) -> Review:
            analysis = analysis_of(source, settings, due[source].channel, progress)
            advice = review(library, speaker.name if speaker else None, analysis, progress=portion(progress, 1, 1))
            return Review(speech_seconds(analysis), advice)

        def checked(outcome: tuple[Source, Review | Failure]) -> None:
            source, result = outcome
            due[source].review = Review(failure=result.message) if isinstance(result, Failure) else result
            due[source].up_to_date = True
            self.changed.emit()

        self._jobs.stream(
            lambda progress: each_source(check, list(due), progress), checked, title="Checking the recordings", key=self
        )
