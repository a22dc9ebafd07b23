"""Asking who is speaking in the recording that is shown."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.analysis.analysis import Analysis
from engine.audio.recording import Recording, Segment
from engine.models.decision import Decision, Verdict, Verification
from engine.models.turns import Timeline
from engine.progress import Progress, portion
from engine.tasks.portrait import usual_pitch_hz
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.state.viewer import UsualPitch, Viewer

RECENT_TAKES = 10


@dataclass(frozen=True)
class Answer:
    about: Segment | None
    """The selection that was judged, or None for the whole recording."""
    judgement: Verdict | Verification | None = None
    """None if nobody is enrolled."""
    enrolled_as: tuple[str, ...] = ()
    timeline: Timeline | None = None
    usual_pitch: UsualPitch | None = None

    @property
    def speaker(self) -> str | None:
        """Who was named, or whose claim was accepted."""
        if isinstance(self.judgement, Verification):
            return self.judgement.claim if self.judgement.decision is Decision.ACCEPT else None
        return self.judgement.speaker if self.judgement else None


class Identifying(QObject):
    """While `active`, the answer follows the recording, the claim and the library by itself."""

    changed = Signal()
    takes_changed = Signal()

    def __init__(self, jobs: JobRunner, library: OpenLibrary, viewer: Viewer) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self.claim: str | None = None
        """The speaker to verify, or None to identify among all."""
        self.takes: list[Recording] = []
        """The latest recordings made in Identify, newest first."""
        self._jobs, self._library, self._viewer = jobs, library, viewer
        self._active = self._wants_timeline = False
        viewer.opened.connect(self._forget)
        viewer.analysis_arrived.connect(self._ask_afresh)
        library.changed.connect(self._ask_afresh)

    @property
    def busy(self) -> bool:
        return self._jobs.running(self) or self._viewer.busy

    def set_active(self, active: bool) -> None:
        self._active = active
        if active and self.answer is None and not self._jobs.running(self):
            self._ask(None)

    def set_claim(self, name: str | None) -> None:
        self.claim = name
        self._ask_afresh(self._viewer.selection)

    def keep_take(self, recording: Recording) -> None:
        self.takes = [recording, *self.takes][:RECENT_TAKES]
        self.takes_changed.emit()

    def identify(self) -> None:
        """Judge the selection, or else the whole recording."""
        self._ask_on_request(self._viewer.selection)

    def who_spoke_when(self) -> None:
        self._wants_timeline = True
        self._ask_on_request(None)

    def _ask_on_request(self, about: Segment | None) -> None:
        if self._viewer.analysis:
            self._ask(about)
        elif not self._viewer.busy:
            self._viewer.analyse()

    def _forget(self) -> None:
        self._wants_timeline = False
        self._ask_afresh()

    def _ask_afresh(self, about: Segment | None = None) -> None:
        self._jobs.drop(self)
        if self.claim is not None:
            claimed = self._library.find(self.claim)
            self.claim = claimed.name if claimed else None
        self.answer = None
        if self._active:
            self._ask(about)
        if self._viewer.usual_pitch or (self._viewer.timeline and not self._active):
            self._viewer.annotate(self._viewer.timeline if self._active else None, None)
        self.changed.emit()

    def _ask(self, about: Segment | None) -> None:
        analysis, library, recogniser = self._viewer.analysis, self._library.library, self._library.recogniser
        if analysis is None or library is None or recogniser is None:
            return
        claim, anybody_enrolled = self.claim, bool(self._library.speakers)
        wants_timeline = self._wants_timeline and about is None

        def work(progress: Progress) -> Answer:
            subject: Analysis | Recording = analysis if about is None else analysis.recording.cut(about)
            judging = portion(progress, 0, 0.5 if wants_timeline else 1)
            judgement: Verdict | Verification | None = None
            enrolled_as: tuple[str, ...] = ()
            timeline, speaker = None, claim
            if claim is not None:
                verification = recogniser.verify(claim, subject, progress=judging)
                judgement, enrolled_as = verification, verification.enrolled_as
            elif anybody_enrolled:
                found = recogniser.identify(subject, progress=judging)
                judgement, enrolled_as, timeline = found.verdict, found.enrolled_as, found.timeline
                speaker = found.verdict.speaker
            if wants_timeline and timeline is None:
                timeline = recogniser.timeline(subject, progress=portion(progress, 0.5, 1))
            range_hz = usual_pitch_hz(library, speaker) if speaker else None
            usual_pitch = UsualPitch(speaker, range_hz) if speaker and range_hz else None
            return Answer(about, judgement, enrolled_as, timeline, usual_pitch)

        self._jobs.run(work, self._take_answer, title="Identifying", key=self)

    def _take_answer(self, answer: Answer) -> None:
        self.answer = answer
        # Judging one stretch of a conversation leaves the lane of the whole in place.
        timeline = answer.timeline if answer.about is None else self._viewer.timeline or answer.timeline
        self._viewer.annotate(timeline, answer.usual_pitch)
        self.changed.emit()
