"""The recording that is in the plots, and what is known about it so far."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.frames import HOP_SECONDS
from engine.audio.files import read_recording
from engine.audio.recording import Recording, Segment
from engine.models.turns import Timeline, Turn
from engine.progress import Progress, silent
from engine.tasks.sources import Source
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.envelope import Envelope
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.wording import clock

AT_ONCE_SECONDS = 30
"""A take this short is outlined in a millisecond or two, so the last result need not linger after Stop."""


@dataclass(frozen=True, eq=False)
class Shown:
    source: Source
    channel: int | None
    recording: Recording
    waveform: Envelope


@dataclass(frozen=True, eq=False)
class Analysed:
    analysis: Analysis
    power: Envelope
    voiced: np.ndarray
    """(N, 2) starts and ends."""


@dataclass(frozen=True)
class UsualPitch:
    speaker: str
    range_hz: tuple[float, float]


class Viewer(QObject):
    """The waveform comes first and the analysis follows. A late result for another recording is dropped."""

    opened = Signal()
    analysis_arrived = Signal()
    annotated = Signal()
    selection_changed = Signal()

    def __init__(self, jobs: JobRunner, library: OpenLibrary) -> None:
        super().__init__()
        self.shown: Shown | None = None
        self.analysed: Analysed | None = None
        self.timeline: Timeline | None = None
        self.usual_pitch: UsualPitch | None = None
        self.selection: Segment | None = None
        self.cursor: float | None = None
        """Where playing starts when nothing is selected."""
        self._jobs, self._library = jobs, library
        self._settings = library.settings.analysis
        library.changed.connect(self._follow_settings)

    @property
    def analysis(self) -> Analysis | None:
        return self.analysed.analysis if self.analysed else None

    @property
    def busy(self) -> bool:
        return self._jobs.running("read") or self._jobs.running("analyse")

    def show(self, source: Source, channel: int | None = None) -> None:
        def read(progress: Progress) -> Shown:
            if isinstance(source, Recording):
                recording = source
            else:
                recording = read_recording(source, channel=channel, progress=progress)
            waveform = Envelope(recording.samples, recording.rate, recording.start_seconds)
            return Shown(source, channel, recording, waveform)

        if isinstance(source, Recording) and source.seconds < AT_ONCE_SECONDS:
            self._open(read(silent))
        else:
            self._jobs.run(read, self._open, title="Reading", key="read")

    def close(self) -> None:
        self._open(None)

    def analyse(self) -> None:
        """Analyse what is shown. That happens by itself, so this is for after a Cancel."""
        self._jobs.drop("analyse")
        if self.shown is None:
            return
        recording, settings = self.shown.recording, self._settings

        def work(progress: Progress) -> Analysed:
            analysis = analyse(recording, settings, progress=progress)
            power = Envelope(analysis.power_db, 1 / HOP_SECONDS, recording.start_seconds)
            return Analysed(analysis, power, np.array(analysis.voiced).reshape(-1, 2))

        self._jobs.run(work, self._take_analysis, title="Analysing", key="analyse")

    def annotate(self, timeline: Timeline | None, usual_pitch: UsualPitch | None) -> None:
        self.timeline, self.usual_pitch = timeline, usual_pitch
        self.annotated.emit()

    def select(self, start: float, end: float) -> None:
        """Select between two times, in either order. Equal times only place the cursor."""
        if self.shown:
            start, end = sorted(np.clip([start, end], *self.shown.recording.span).tolist())
            self.cursor, self.selection = start, Segment(start, end) if end > start else None
            self.selection_changed.emit()

    def select_all(self) -> None:
        self.select(-np.inf, np.inf)

    def select_nothing(self) -> None:
        self.cursor = self.selection = None
        self.selection_changed.emit()

    def selected(self) -> Recording | None:
        """The selection, or else the whole recording."""
        if self.shown is None:
            return None
        recording = self.shown.recording
        if self.selection is None:
            return recording
        name = f"{recording.name}, {clock(self.selection.start, 1)} to {clock(self.selection.end, 1)}"
        return replace(recording.cut(self.selection), name=name)

    def turn_at(self, time: float) -> Turn | None:
        turns = self.timeline.turns if self.timeline else ()
        return next((turn for turn in turns if turn.segment.start <= time < turn.segment.end), None)

    def _open(self, shown: Shown | None) -> None:
        self._jobs.drop("read")
        self.shown = shown
        self.analysed = self.timeline = self.usual_pitch = self.selection = self.cursor = None
        self.analyse()
        self.opened.emit()

    def _take_analysis(self, analysed: Analysed) -> None:
        self.analysed = analysed
        self.analysis_arrived.emit()

    def _follow_settings(self) -> None:
        if self._library.settings.analysis != self._settings:
            self._settings = self._library.settings.analysis
            self.analyse()
