"""Calibration trials among the speakers who were held out of training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE, HOP_SECONDS
from engine.audio.recording import Recording
from engine.models.decision import LEAST_SCORED_SECONDS
from engine.models.robust.calibration import Trials
from engine.models.robust.conditions import AS_RECORDED
from engine.models.robust.corpus import CONDITIONS, Corpus, simulate
from engine.models.robust.detector import Detector
from engine.models.robust.observations import Observations, observe
from engine.models.robust.scoring import heard_voices
from engine.models.robust.voiceprint import enrolled_voice
from engine.models.robust.voices import Encoder, Voices
from engine.parallel import parallel_map
from engine.progress import Progress

TEST_SECONDS = (0.7, 1.5, 2, 3, 3, 5, 12)
ENROLLED_SECONDS = (5, 10, 40, 40)
ENROLLED_SHARE = 0.6  # of a speaker's only sitting


class _Round(NamedTuple):
    """One enrolment of a speaker, and tests from their other speech."""

    speaker: str
    enrolled: Voices
    tests: Voices
    snr_db: np.ndarray


def calibration_terms(
    speakers: Corpus,
    band: Band,
    detector: Detector,
    encoder: Encoder,
    noises: Sequence[np.ndarray],
    seed: int,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """The terms of the trials with the same speaker on both sides, and of those with different speakers."""

    def speech(analysis: Analysis) -> Observations:
        heard = observe(analysis, band)
        heard = heard[detector.is_speech(heard)]
        return heard if HOP_SECONDS * len(heard) >= LEAST_SCORED_SECONDS else heard[:0]

    def play(numbered: tuple[int, tuple[str, np.ndarray, np.ndarray]]) -> _Round | None:
        number, (speaker, enrolment, rest) = numbered
        rng = np.random.default_rng([seed, number])
        enrolment = _excerpt(enrolment, rng.choice(ENROLLED_SECONDS), rng)
        analysis = analyse(Recording(enrolment, ANALYSIS_RATE))
        if number % 2:  # in the narrow band, half are enrolled from calls
            analysis = simulate(enrolment, AS_RECORDED, band, noises, [seed, number])
        tests = [
            simulate(_excerpt(rest, seconds, rng), condition, band, noises, rng.integers(1 << 32, size=1).tolist())
            for seconds in TEST_SECONDS
            for condition in (AS_RECORDED, CONDITIONS[rng.integers(1, len(CONDITIONS))])
        ]
        heard = [(spoken, test.snr_db) for test in tests if len(spoken := speech(test))]
        if not heard or not len(enrolled := speech(analysis)):
            return None
        groups, snr_db = zip(*heard, strict=True)
        voice = enrolled_voice(encoder, [(analysis, enrolled)], band)
        return _Round(speaker, voice, heard_voices(encoder, groups), np.array(snr_db, np.float32))

    plan = [(speaker, *pair) for speaker, sittings in speakers.items() for pair in _pairs(sittings)]
    rounds = []
    for done, played in enumerate(parallel_map(play, enumerate(plan))):
        progress(done / len(plan), "Calibrating")
        rounds += [played] if played else []

    enrolled, names = Voices.joined([each.enrolled for each in rounds]), np.array([each.speaker for each in rounds])
    # Strangers from another corpus are too easy: users' strangers share their language and microphone.
    corpora = np.array([name.partition("-")[0] if "-" in name else "" for name in names])
    same, different = [], []
    for column, (speaker, _, tests, snr_db) in enumerate(rounds):
        terms = Trials(tests.against(enrolled), tests.seconds, snr_db, enrolled.seconds).terms()
        same.append(terms[:, column])
        different.append(terms[:, (names != speaker) & (corpora == corpora[column])].reshape(-1, terms.shape[-1]))
    return np.vstack(same), np.vstack(different)


def _pairs(sittings: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Audio to enrol from and audio to test on, which never overlap."""
    if len(sittings) == 1:
        cut = round(ENROLLED_SHARE * len(sittings[0]))
        return [(sittings[0][:cut], sittings[0][cut:])]
    return [(sittings[n], sittings[n - 1]) for n in range(min(len(sittings), 4))]


def _excerpt(samples: np.ndarray, seconds: float, rng: np.random.Generator) -> np.ndarray:
    length = min(round(seconds * ANALYSIS_RATE), len(samples))
    return samples[rng.integers(len(samples) - length + 1) :][:length]
