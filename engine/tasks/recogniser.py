"""Identify, verify and who spoke when. `Recogniser.identify` is the whole pipeline."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from engine.analysis.analysis import Analysis
from engine.analysis.band import Band
from engine.errors import SpeakerIdError
from engine.library.entries import Verifier
from engine.library.library import Library
from engine.library.settings import Settings
from engine.models.decision import Decision, Verdict, Verification, decide, decide_claim
from engine.models.methods import METHODS, ROBUST, Method
from engine.models.recognition import Gallery, heard_seconds
from engine.models.robust.diarisation import has_several_voices
from engine.models.robust.timeline import name_turns
from engine.models.turns import Timeline
from engine.progress import Progress, portion, silent
from engine.tasks.cache import gallery_of
from engine.tasks.sources import Failure, Source, analysis_of, each_source
from engine.tasks.verifiers import default_verifier, least_default_score, verifiers_in_force

PathName = TypeVar("PathName", bound=str | Path)
ANALYSIS_SHARE = 0.6  # of a task's time, roughly


@dataclass(frozen=True)
class Identification:
    analysis: Analysis
    verdict: Verdict
    enrolled_as: tuple[str, ...]
    """The speakers who have this very recording enrolled, so that a match says little."""
    timeline: Timeline | None
    """Who spoke when, if there are several voices."""


class Recogniser:
    """Recognises the speakers of one library, and follows its changes. Any thread may use it."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._lock = threading.Lock()
        self._revision: int | None = None
        self._settings, self._speakers = Settings(), 0
        self._galleries: dict[Method, Gallery] = {}

    def identify(
        self, source: Source | Analysis, *, channel: int | None = None, progress: Progress = silent
    ) -> Identification:
        """Tell who is speaking, by the library's method."""
        settings, speakers = self._current()
        if not speakers:
            raise SpeakerIdError("Nobody is enrolled yet. Train a speaker first.")
        method, rest = settings.method, portion(progress, ANALYSIS_SHARE, 1)

        analysis = self.analyse(source, channel=channel, progress=portion(progress, 0, ANALYSIS_SHARE))
        voiceprints = self.gallery(ROBUST).voiceprints(rest) if method.calibrated else None
        several_voices = has_several_voices(analysis, voiceprints, progress=rest)
        scores = self.gallery(method).scores(analysis, progress=rest)
        threshold = settings.strictness.threshold(len(scores) or speakers) if method.calibrated else None
        verdict = decide(scores, heard_seconds(method, analysis), threshold, several_voices=several_voices)
        timeline = self.timeline(analysis, progress=rest) if several_voices else None
        return Identification(analysis, verdict, self._holders(analysis), timeline)

    def identify_all(
        self, paths: Sequence[PathName], *, channel: int | None = None, progress: Progress = silent
    ) -> Iterator[tuple[PathName, Identification | Failure]]:
        """Identify many files on all cores, in order. One that cannot be read does not stop the rest."""
        self.prepare(progress=progress)
        return each_source(lambda path, step: self.identify(path, channel=channel, progress=step), paths, progress)

    def verify(
        self, name: str, source: Source | Analysis, *, channel: int | None = None, progress: Progress = silent
    ) -> Verification:
        """Check whether `name` is speaking. Their own verifier is asked only if the default finds that plausible."""
        name, strictness = self.library.speaker(name).name, self._current()[0].strictness
        analysis = self.analyse(source, channel=channel, progress=portion(progress, 0, ANALYSIS_SHARE))
        rest = portion(progress, ANALYSIS_SHARE, 1)
        several_voices = has_several_voices(analysis, self.gallery(ROBUST).voiceprints(rest), progress=rest)
        holders = self._holders(analysis)

        def check(verifier: Verifier) -> Verification:
            method = METHODS[verifier.method]
            scores = self.gallery(method).scores(analysis, progress=rest)
            seconds = heard_seconds(method, analysis)
            return decide_claim(
                name, scores, seconds, verifier.threshold, method, several_voices=several_voices, enrolled_as=holders
            )

        default, own = check(default_verifier(strictness)), verifiers_in_force(self.library).get(name)
        is_settled = default.obstacle or default.decision is Decision.REJECT
        if own is None or is_settled or default.score is None or default.score < least_default_score(strictness):
            return default
        return replace(check(own), by_own_verifier=True)

    def timeline(
        self, source: Source | Analysis, *, channel: int | None = None, progress: Progress = silent
    ) -> Timeline:
        """Tell who spoke when, always by the robust method."""
        rest = portion(progress, ANALYSIS_SHARE, 1)
        analysis = self.analyse(source, channel=channel, progress=portion(progress, 0, ANALYSIS_SHARE))
        return name_turns(analysis, self.gallery(ROBUST).voiceprints(rest), self.threshold(), progress=rest)

    def analyse(
        self, source: Source | Analysis, *, channel: int | None = None, progress: Progress = silent
    ) -> Analysis:
        """Read and analyse with the library's settings."""
        return analysis_of(source, self._current()[0].analysis, channel, progress)

    def prepare(self, *, progress: Progress = silent) -> None:
        """Load the models now, so that the first answer comes as quickly as the later ones."""
        gallery = self.gallery(self._current()[0].method)
        if gallery.method.calibrated:
            gallery.voiceprints(progress)
        else:
            gallery.mixtures(Band.WIDE, progress)

    def threshold(self) -> float:
        """The log-likelihood ratio that a name needs in this library."""
        settings, speakers = self._current()
        return settings.strictness.threshold(speakers)

    def gallery(self, method: Method) -> Gallery:
        self._current()
        with self._lock:
            if method not in self._galleries:
                self._galleries[method] = gallery_of(self.library, method, self._settings.analysis)
            return self._galleries[method]

    def _current(self) -> tuple[Settings, int]:
        """The library's settings and number of speakers. Any change to it drops the loaded models."""
        with self._lock:
            if (revision := self.library.revision()) != self._revision:
                self._settings, self._speakers = self.library.settings(), len(self.library.speakers())
                self._revision, self._galleries = revision, {}
            return self._settings, self._speakers

    def _holders(self, analysis: Analysis) -> tuple[str, ...]:
        return tuple(self.library.holders(analysis.recording))
