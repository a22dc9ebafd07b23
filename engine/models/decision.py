"""From scores to an answer."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.models.methods import Method

LEAST_SCORED_SECONDS = 0.3
LEAST_NAMED_SECONDS = 0.8
TIE_MARGIN = 1.0  # a name must be e times as likely as the next
PAPER_TIE_MARGIN = 2e-3  # what the order of the same recordings can change
VERY_LIKELY_MARGIN = 3.0
SOMEBODY_ELSE_MARGIN = 4.0
SMALL_LIBRARY = 250
UNRELATED_SCORE = -2.0  # the other speakers' median is seldom higher, unless they share the recording's channel


class Strictness(StrEnum):
    LENIENT = "lenient"
    BALANCED = "balanced"
    STRICT = "strict"

    def threshold(self, speakers: int = 1) -> float:
        """The log-likelihood ratio that a name needs. Each speaker is one more chance for a stranger to match.

        In a small library the greater risk is a stranger who shares the room, and that does not grow with its size.
        """
        return _LOG_ODDS[self] + math.log1p(speakers / SMALL_LIBRARY)


_LOG_ODDS = {Strictness.LENIENT: 2.0, Strictness.BALANCED: 3.4, Strictness.STRICT: 5.0}


class Outcome(StrEnum):
    NAMED = "named"
    CLOSEST = "closest"
    STRANGER = "stranger"
    TIE = "tie"
    SEVERAL_VOICES = "several_voices"
    TOO_LITTLE_SPEECH = "too_little_speech"


class Decision(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    UNDECIDED = "undecided"


_NO_NAME = {
    Outcome.STRANGER: "Nobody I know",
    Outcome.TIE: "Too close to call",
    Outcome.SEVERAL_VOICES: "Several voices",
    Outcome.TOO_LITTLE_SPEECH: "Too little speech",
}


@dataclass(frozen=True)
class Verdict:
    """Who is speaking."""

    outcome: Outcome
    scores: dict[str, float]
    """Every enrolled speaker, best first; empty when there is next to no speech."""
    threshold: float | None
    """None for the papers' methods, which only pick the closest."""
    speech_seconds: float

    @property
    def speaker(self) -> str | None:
        return None if self.outcome in _NO_NAME else next(iter(self.scores))

    @property
    def reason(self) -> str | None:
        """Why there is no name."""
        return self.outcome.replace("_", " ") if self.speaker is None else None

    @property
    def headline(self) -> str:
        return self.speaker or _NO_NAME[self.outcome]

    @property
    def detail(self) -> str:
        match self.outcome:
            case Outcome.NAMED:
                margin = max(self.scores.values()) - (self.threshold or 0)
                return "very likely" if margin >= VERY_LIKELY_MARGIN else "likely"
            case Outcome.CLOSEST:
                return "closest match"
            case Outcome.STRANGER:
                return "no enrolled voice is alike enough"
            case Outcome.TIE:
                return " or ".join(list(self.scores)[:2])
            case Outcome.SEVERAL_VOICES:
                return "more than one person speaks"
            case Outcome.TOO_LITTLE_SPEECH:
                return f"{self.speech_seconds:.1f} s"


@dataclass(frozen=True)
class Verification:
    """Whether the speaker is who they are claimed to be."""

    claim: str
    decision: Decision
    score: float | None
    """None when there is next to no speech."""
    threshold: float
    speech_seconds: float
    method: str
    obstacle: Outcome | None = None
    """What kept the score from deciding: too little speech, or several voices."""
    enrolled_as: tuple[str, ...] = ()
    """The speakers who have this very recording enrolled."""
    by_own_verifier: bool = False
    """Whether the method and threshold are the speaker's own, and not the default."""

    @property
    def headline(self) -> str:
        answers = {Decision.ACCEPT: "Yes, this is", Decision.REJECT: "No, this is not"}
        return f"{answers.get(self.decision, 'Not sure that this is')} {self.claim}"

    @property
    def detail(self) -> str:
        if self.obstacle:
            return f"undecided: {_NO_NAME[self.obstacle].lower()}"
        detail = {Decision.ACCEPT: "accepted", Decision.REJECT: "rejected"}.get(self.decision, "undecided: say more")
        return f"{detail} (own verifier: {self.method})" if self.by_own_verifier else detail


def decide(
    scores: Mapping[str, float], speech_seconds: float, threshold: float | None, *, several_voices: bool = False
) -> Verdict:
    """Name the best speaker only if there is enough speech, and they pass the threshold and the runner-up."""
    ranked = dict(sorted(scores.items(), key=lambda item: -item[1]))
    best, second, *_ = *ranked.values(), -math.inf, -math.inf
    both_pass = threshold is not None and second >= threshold
    if threshold is not None:
        threshold += _shared_channel(list(ranked.values())[1:])
    if not ranked or speech_seconds < LEAST_NAMED_SECONDS:
        outcome = Outcome.TOO_LITTLE_SPEECH
    elif several_voices:
        outcome = Outcome.SEVERAL_VOICES
    elif threshold is None:
        outcome = Outcome.CLOSEST if best - second > PAPER_TIE_MARGIN else Outcome.TIE
    elif best < threshold:
        outcome = Outcome.TIE if both_pass else Outcome.STRANGER
    else:
        outcome = Outcome.NAMED if best - second > TIE_MARGIN else Outcome.TIE
    return Verdict(outcome, ranked, threshold, speech_seconds)


def decide_claim(
    claim: str,
    scores: Mapping[str, float],
    speech_seconds: float,
    threshold: float,
    method: Method,
    *,
    several_voices: bool = False,
    enrolled_as: tuple[str, ...] = (),
) -> Verification:
    """Accept above the threshold, and reject where the evidence is against. Between them, more speech is needed."""
    score, obstacle, decision = scores.get(claim), None, Decision.UNDECIDED
    rivals = [rival for name, rival in scores.items() if name != claim and method.calibrated]
    threshold += _shared_channel(rivals)
    if score is None or speech_seconds < LEAST_NAMED_SECONDS:
        obstacle = Outcome.TOO_LITTLE_SPEECH
    elif several_voices:
        obstacle = Outcome.SEVERAL_VOICES
    elif max(rivals, default=-math.inf) > max(score, 0) + SOMEBODY_ELSE_MARGIN:
        decision = Decision.REJECT
    elif score >= threshold:
        decision = Decision.ACCEPT
    elif score < 0:
        decision = Decision.REJECT
    return Verification(claim, decision, score, threshold, speech_seconds, method.name, obstacle, enrolled_as)


def _shared_channel(rivals: Sequence[float]) -> float:
    """What to add to a threshold. Where everybody matches a little, it is the room or the line that matches."""
    return max(statistics.median(rivals) - UNRELATED_SCORE, 0) if rivals else 0
