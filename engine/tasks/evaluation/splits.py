"""Dividing the recordings into what trains and what tests, so that no audio does both in one fold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.analysis.analysis import analyse
from engine.analysis.band import Band
from engine.analysis.frames import HOP_SECONDS
from engine.audio.recording import Recording, Segment
from engine.errors import Cancelled, SpeakerIdError
from engine.library.stored_audio import digest
from engine.models.decision import LEAST_NAMED_SECONDS, LEAST_SCORED_SECONDS
from engine.models.robust.speech import speech_in
from engine.models.robust.voices import spread_out
from engine.parallel import parallel_map
from engine.progress import Progress, at
from engine.tasks.evaluation.inputs import Inputs, Origin
from engine.tasks.evaluation.overlap import outline, overlapping_pairs
from engine.tasks.sources import Failure

FOLDS = 3
PHRASE_SECONDS = 3  # as in the paper
MOST_PHRASES = 30  # of one take, so that one long recording does not outweigh the rest
LEAST_STRETCH_SECONDS = 1.5


@dataclass(frozen=True, eq=False)
class Take:
    """What is held out as one: a whole recording, or a stretch of a speaker's only one."""

    origin: Origin
    span: Segment
    phrases: tuple[Segment, ...]
    """The parts that are identified, each on its own."""
    speech_seconds: float
    fold: int | None
    """It is tested in this fold and trains in every other. None for a take that only trains."""
    is_stretch: bool = False

    @property
    def speaker(self) -> str:
        return self.origin.speaker


@dataclass(frozen=True)
class Clip:
    """One phrase to identify."""

    take: Take
    span: Segment

    def read(self, progress: Progress) -> Recording:
        return self.take.origin.read(progress).cut(self.span)


@dataclass(frozen=True)
class Split:
    speakers: tuple[str, ...]
    """Those who are trained. Anybody else in a test folder is a stranger."""
    takes: tuple[Take, ...]
    folds: int
    repeats: tuple[str, ...]
    """The recordings that were left out because their audio is in another."""
    failures: tuple[Failure, ...]
    wide_share: float
    """Of the recordings, which foretells how much of the work is in the wide band."""

    def fold_trained_on(self, take: Take) -> int | None:
        return next((fold for fold in range(self.folds) if fold != take.fold), None)


@dataclass(frozen=True, eq=False)
class _Surveyed:
    origin: Origin
    span: Segment
    band: Band
    speech_times: np.ndarray
    digest: str
    outline: np.ndarray


def split(inputs: Inputs, progress: Progress) -> Split:
    """Test on the test set if there is one, and otherwise cross-validate."""
    surveyed, failures = _survey(inputs, progress)
    repeats = _repeats(surveyed, inputs.has_test_set)
    kept = [each for each in surveyed if each not in repeats]
    training = _by_speaker([each for each in kept if not each.origin.for_testing])
    why = "".join(f" {failure.message}" for failure in failures[:1])
    if len(training) < 2:
        raise SpeakerIdError(f"Evaluating needs the speech of at least two speakers.{why}")

    if inputs.has_test_set:
        takes = [_whole(each, 0 if each.origin.for_testing else None) for each in kept]
        need = "The test folder needs new recordings, in sub-folders that are named after the trained speakers."
    else:
        takes = [take for recordings in training.values() for take in _cross_validation(recordings)]
        need = "Give a speaker a second recording, or a longer one."
    folds = [take.fold for take in takes if take.fold is not None and take.speaker in training]
    if not folds:
        raise SpeakerIdError(f"There is nothing to test on. {need}{why}")
    repeated = tuple(each.origin.name for each in surveyed if each in repeats)
    wide_share = sum(each.band is Band.WIDE for each in kept) / len(kept)
    return Split(tuple(training), tuple(takes), max(folds) + 1, repeated, tuple(failures), wide_share)


def _survey(inputs: Inputs, progress: Progress) -> tuple[list[_Surveyed], list[Failure]]:
    def listen(numbered: tuple[int, Origin]) -> _Surveyed | Failure:
        done, origin = numbered
        step = at(progress, done / len(inputs.origins), f"Reading {origin.speaker}")
        try:
            recording = origin.read(step)
        except Cancelled:
            raise
        except SpeakerIdError as error:
            return Failure(origin.name, str(error))
        analysis = analyse(recording, inputs.settings.analysis, progress=step)
        times = analysis.times[speech_in(analysis, analysis.band).frames]
        if HOP_SECONDS * len(times) < LEAST_SCORED_SECONDS and not origin.for_testing:
            return Failure(origin.name, f"{origin.name} has no speech to learn from.")
        return _Surveyed(origin, recording.span, analysis.band, times, digest(recording), outline(analysis))

    heard = list(parallel_map(listen, enumerate(inputs.origins)))
    return [each for each in heard if isinstance(each, _Surveyed)], [e for e in heard if isinstance(e, Failure)]


def _repeats(surveyed: Sequence[_Surveyed], has_test_set: bool) -> set[_Surveyed]:
    """Copies, whoever has them; and of two recordings of a speaker that overlap, the test or else the shorter."""
    originals: dict[str, _Surveyed] = {}
    repeats = {each for each in surveyed if originals.setdefault(each.digest, each) is not each}
    for recordings in _by_speaker(list(originals.values())).values():
        recordings.sort(key=lambda each: (each.origin.for_testing, -each.span.seconds))
        for pair in overlapping_pairs([each.outline for each in recordings]):
            kept, repeat = recordings[min(pair)], recordings[max(pair)]
            if not has_test_set or kept.origin.for_testing != repeat.origin.for_testing:
                repeats.add(repeat)
    return repeats


def _by_speaker(surveyed: Sequence[_Surveyed]) -> dict[str, list[_Surveyed]]:
    groups = defaultdict(list)
    for each in surveyed:
        groups[each.origin.speaker].append(each)
    return dict(groups)


def _cross_validation(recordings: Sequence[_Surveyed]) -> list[Take]:
    if len(recordings) > 1:
        return [_whole(each, number % FOLDS) for number, each in enumerate(recordings)]
    (only,) = recordings
    count = min(int(HOP_SECONDS * len(only.speech_times) / LEAST_STRETCH_SECONDS), FOLDS)
    if count < 2:
        return [_whole(only, None)]
    shares = np.array_split(only.speech_times, count)
    edges = [only.span.start, *(float(times[0]) for times in shares[1:]), only.span.end]
    return [
        Take(only.origin, span, _phrases(span, times), HOP_SECONDS * len(times), fold, is_stretch=True)
        for fold, (span, times) in enumerate(zip(map(Segment._make, pairwise(edges)), shares, strict=True))
    ]


def _whole(recording: _Surveyed, fold: int | None) -> Take:
    """A file in a test folder is heard whole, as Identify would hear it."""
    span, times = recording.span, recording.speech_times
    phrases = (span,) if recording.origin.for_testing else _phrases(span, times)
    return Take(recording.origin, span, phrases, HOP_SECONDS * len(times), fold)


def _phrases(span: Segment, speech_times: np.ndarray) -> tuple[Segment, ...]:
    """Equal parts of the span, without those that hold too little speech for a name."""
    edges = np.linspace(*span, max(round(span.seconds / PHRASE_SECONDS), 1) + 1)
    spoken = HOP_SECONDS * np.histogram(speech_times, edges)[0] >= LEAST_NAMED_SECONDS
    phrases = [Segment(*pair) for pair, wanted in zip(pairwise(edges.tolist()), spoken, strict=True) if wanted]
    return tuple(spread_out(phrases, MOST_PHRASES)) or (span,)
