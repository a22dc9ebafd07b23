"""A steady answer to "who is speaking now?", from overlapping looks at the last few seconds."""

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.frames import HOP_SECONDS
from engine.models.decision import LEAST_SCORED_SECONDS, Verdict, decide
from engine.models.robust.scoring import VoiceprintGallery
from engine.models.robust.speech import speech_of

SILENCE_SECONDS = 1.2
LATEST_SECONDS = 1.5
STRANGER_SECONDS = 1.6  # of speech without a name, before it is put down to a stranger
TAKE_OVER_MARGIN = 0.7  # the latest speech is tested so often that it must pass a higher bar
DOUBT_SCORE, DOUBTS_TO_DROP = -1.0, 2
DOUBT_FALL = 5.0  # below the turn's usual score: in one room a stranger's may never get as low as DOUBT_SCORE
USUAL_SCORE_RATE = 0.15


class Tracker:
    """The whole turn gives a name, since more speech is surer. The latest speech takes it away, since it is quicker."""

    def __init__(self) -> None:
        self.speaking = False
        self.speaker: str | None = None
        self.scores: dict[str, float] = {}
        self._turn_start, self._doubts, self._usual_score = 0.0, 0, 0.0

    def update(self, analysis: Analysis, gallery: VoiceprintGallery, threshold: float) -> None:
        """`analysis` is of the last few seconds, up to now."""
        now, times = analysis.recording.span.end, analysis.times[speech_of(analysis).frames]
        if len(times) == 0 or now - times[-1] > SILENCE_SECONDS:
            self.speaking, self.scores = False, {}
            self._begin_turn(None, now - SILENCE_SECONDS)
            return
        turn = np.flatnonzero(times >= self._turn_start)
        latest = np.flatnonzero(times >= max(times[-1] - LATEST_SECONDS, self._turn_start))
        if HOP_SECONDS * len(latest) < LEAST_SCORED_SECONDS:
            return
        whole, recent = (
            decide(dict(zip(gallery.names, ratios.tolist(), strict=True)), HOP_SECONDS * len(rows), bar)
            for rows, ratios, bar in zip(
                (turn, latest),
                gallery.score_parts(analysis, [turn, latest]),
                (threshold, threshold + TAKE_OVER_MARGIN),
                strict=True,
            )
        )
        self.scores = whole.scores
        if recent.speaker not in (None, self.speaker) or self._has_left(whole, recent, threshold):
            self._begin_turn(recent.speaker, times[latest[0]])
            self.scores = recent.scores
        elif self.speaker is None:
            self.speaker = whole.speaker
        self.speaking |= self.speaker is not None or whole.speech_seconds >= STRANGER_SECONDS

    def _has_left(self, whole: Verdict, recent: Verdict, threshold: float) -> bool:
        if self.speaker is None:
            return False
        if self.speaker not in recent.scores:
            return True
        score = recent.scores[self.speaker]
        fallen = score < min(self._usual_score - DOUBT_FALL, threshold)
        doubtful = score < DOUBT_SCORE or fallen or max(score, whole.scores[self.speaker]) < threshold - 1
        self._doubts = self._doubts + 1 if doubtful else 0
        self._usual_score = max(score, self._usual_score + USUAL_SCORE_RATE * (score - self._usual_score))
        return self._doubts >= DOUBTS_TO_DROP

    def _begin_turn(self, speaker: str | None, start: float) -> None:
        self.speaker, self._turn_start, self._doubts, self._usual_score = speaker, start, 0, 0.0
