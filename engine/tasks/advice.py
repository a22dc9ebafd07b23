"""What is wrong with a recording that is to be enrolled, and what to do about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.analysis.analysis import Analysis
from engine.library.library import Library
from engine.models.decision import LEAST_SCORED_SECONDS, Strictness, decide
from engine.models.methods import ROBUST
from engine.models.robust.diarisation import has_several_voices
from engine.models.robust.scoring import VoiceprintGallery, mutual_scores
from engine.models.robust.speech import speech_seconds
from engine.progress import Progress, silent
from engine.tasks.cache import gallery_of

ENOUGH_SPEECH_SECONDS = 20
QUIET_DB = -45
NOISY_SNR_DB = 20
CLIPPED_SHARE = 0.002  # of the samples, flat at the peak
UNLIKE_SCORE = -1.0


class Concern(StrEnum):
    NO_VOICE = "no_voice"
    TOO_QUIET = "too_quiet"
    CLIPPED = "clipped"
    NOISY = "noisy"
    SEVERAL_VOICES = "several_voices"
    UNLIKE_SPEAKER = "unlike_speaker"
    LIKE_ANOTHER = "like_another"
    ALREADY_ADDED = "already_added"


@dataclass(frozen=True)
class Advice:
    kind: Concern
    source: str
    problem: str
    remedy: str


_QUALITY = {
    Concern.NO_VOICE: ("No voice was found.", "Check that the right microphone or file is chosen, and speak up."),
    Concern.TOO_QUIET: ("It is very quiet.", "Move closer to the microphone, or turn its level up."),
    Concern.CLIPPED: ("It is so loud that it is distorted.", "Move back from the microphone, or turn its level down."),
    Concern.NOISY: ("There is a lot of background noise.", "Find a quieter place, or move closer to the microphone."),
    Concern.SEVERAL_VOICES: ("More than one person seems to speak.", "Use only a part in which this person is alone."),
}


def review(
    library: Library, name: str | None, analysis: Analysis, *, progress: Progress = silent
) -> tuple[Advice, ...]:
    """Everything worth saying before the recording is added to `name`, who may be new or not chosen yet."""
    name = speaker.name if name and (speaker := library.find(name)) else name
    advice = [*quality_advice(analysis)]
    if holders := library.holders(analysis.recording):
        return (*advice, *(already_added(analysis, holder, name) for holder in holders))
    known = gallery_of(library, ROBUST, analysis.settings).voiceprints(progress)
    return (*advice, *identity_advice(known, name, analysis))


def quality_advice(analysis: Analysis) -> Iterator[Advice]:
    if speech_seconds(analysis) < LEAST_SCORED_SECONDS:
        found = {Concern.NO_VOICE: True}
    else:
        found = {
            Concern.TOO_QUIET: analysis.levels.peak_db < QUIET_DB,
            Concern.CLIPPED: _clipped_share(analysis) > CLIPPED_SHARE,
            Concern.NOISY: analysis.snr_db < NOISY_SNR_DB,
            Concern.SEVERAL_VOICES: has_several_voices(analysis),
        }
    return (Advice(kind, analysis.recording.name, *_QUALITY[kind]) for kind, present in found.items() if present)


def identity_advice(known: VoiceprintGallery, name: str | None, analysis: Analysis) -> Iterator[Advice]:
    if speech_seconds(analysis) < LEAST_SCORED_SECONDS:
        return
    scores, source = known.scores(analysis), analysis.recording.name
    if name in scores and scores[name] < UNLIKE_SCORE:
        yield _unlike(name, analysis)
    other = decide(scores, speech_seconds(analysis), Strictness.STRICT.threshold(len(scores))).speaker
    if other not in (None, name):
        problem = f"It sounds like {other}, who is already enrolled."
        yield Advice(Concern.LIKE_ANOTHER, source, problem, f"If it is the same person, keep it under {other}.")


def odd_ones_out(name: str, takes: Sequence[Analysis]) -> Iterator[Advice]:
    """For a new speaker, whose recordings have only each other to be compared with."""
    if len(takes) < 2:
        return iter(())
    ratios = mutual_scores(takes)
    np.fill_diagonal(ratios, -np.inf)
    return (_unlike(name, take) for take, row in zip(takes, ratios, strict=True) if row.max() < UNLIKE_SCORE)


def _unlike(name: str | None, analysis: Analysis) -> Advice:
    problem = f"It does not sound like {name}'s other recordings."
    remedy = "Listen to it, and leave it out if it is someone else."
    return Advice(Concern.UNLIKE_SPEAKER, analysis.recording.name, problem, remedy)


def already_added(analysis: Analysis, holder: str, name: str | None) -> Advice:
    remedy = "It is not added again." if holder == name else "One recording should belong to one speaker."
    return Advice(Concern.ALREADY_ADDED, analysis.recording.name, f"{holder} already has this recording.", remedy)


def _clipped_share(analysis: Analysis) -> float:
    samples, ceiling = analysis.recording.samples, 0.99 * analysis.recording.peak
    return (np.count_nonzero(samples > ceiling) + np.count_nonzero(samples < -ceiling)) / len(samples)
