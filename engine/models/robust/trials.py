"""Calibration trials among the speakers who were held out of training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE, HOP_SECONDS
from engine.audio.recording import Recording
from engine.models.decision import LEAST_SCORED_SECONDS
from engine.models.robust.calibration import Trials, terms
from engine.models.robust.conditions import Condition
from engine.models.robust.corpus import CONDITIONS, Corpus, simulate
from engine.models.robust.detector import Detector
from engine.models.robust.observations import Observations, observe
from engine.models.robust.voiceprint import enrolled_voice
from engine.models.robust.voices import Encoder, Voices
from engine.parallel import parallel_map
from engine.progress import Progress, portion

TEST_SECONDS = (0.7, 1.5, 3, 3, 6, 12)
ENROLLED_SECONDS = (6, 12, 40, 40)
ENROLLED_SHARE = 0.6  # of a speaker's only sitting
VENUES = (Condition(colour_db=3, room=True, snr_db=(18, 40)), Condition(colour_db=2, snr_db=(10, 25)))
SPEAKERS_PER_VENUE = 6
VENUE_SHARE = 0.05


class _Round(NamedTuple):
    """One enrolment of a speaker and their tests. The other speakers of the same `company` are their strangers."""

    speaker: str
    company: str
    enrolled: Voices
    tests: Voices


@dataclass(frozen=True)
class Examiner:
    """Runs trials with a model that is not calibrated yet."""

    band: Band
    detector: Detector
    encoder: Encoder
    noises: Sequence[np.ndarray]
    seed: int

    def trials(self, speakers: Corpus, progress: Progress) -> list[Trials]:
        """Everybody in changing conditions; then small groups who share one room and microphone."""
        apart = [(speaker, *pair) for speaker, sittings in speakers.items() for pair in _pairs(sittings)]
        together = [(speaker, *_pairs(sittings[:1])[0]) for speaker, sittings in speakers.items()]
        kinds = []
        for play, plan, share, step in (
            (self._apart, apart, 1 - VENUE_SHARE, portion(progress, 0, 0.7)),
            (self._together, together, VENUE_SHARE, portion(progress, 0.7, 1)),
        ):
            rounds = []
            for done, played in enumerate(parallel_map(play, enumerate(plan))):
                step(done / len(plan), "Calibrating")
                rounds += [played] if played else []
            kinds.append(_compare(rounds, share))
        return kinds

    def _apart(self, numbered: tuple[int, tuple[str, np.ndarray, np.ndarray]]) -> _Round | None:
        number, (speaker, enrolment, rest) = numbered
        rng = np.random.default_rng([self.seed, number])

        def hear(samples: np.ndarray, seconds: float, condition: Condition) -> Analysis:
            seed = rng.integers(1 << 32, size=1).tolist()
            return simulate(_excerpt(samples, seconds, rng), condition, self.band, self.noises, seed)

        seconds = rng.choice(ENROLLED_SECONDS)
        if number % 2:  # half are enrolled in any condition and, in the narrow band, from calls
            enrolled = hear(enrolment, seconds, CONDITIONS[number // 2 % len(CONDITIONS)])
        else:
            enrolled = analyse(Recording(_excerpt(enrolment, seconds, rng), ANALYSIS_RATE))
        tests = [
            hear(rest, seconds, CONDITIONS[choice])
            for seconds in TEST_SECONDS
            for choice in (0, int(rng.integers(1, len(CONDITIONS))))
        ]
        # Strangers from another corpus are too easy: users' strangers share their language and manner of speaking.
        return self._round(speaker, speaker.partition("-")[0] if "-" in speaker else "", enrolled, tests)

    def _together(self, numbered: tuple[int, tuple[str, np.ndarray, np.ndarray]]) -> _Round | None:
        number, (speaker, enrolment, rest) = numbered
        rng, venue = np.random.default_rng([self.seed, number]), number // SPEAKERS_PER_VENUE
        enrolled, *tests = (
            simulate(samples, VENUES[venue % len(VENUES)], self.band, self.noises, [self.seed, venue])
            for samples in (enrolment, *(_excerpt(rest, seconds, rng) for seconds in TEST_SECONDS))
        )
        return self._round(speaker, str(venue), enrolled, tests)

    def _round(self, speaker: str, company: str, enrolled: Analysis, tests: Sequence[Analysis]) -> _Round | None:
        heard = [(speech, test.snr_db) for test in tests if (speech := self._speech(test))]
        if not heard or not (speech := self._speech(enrolled)):
            return None
        voice = enrolled_voice(self.encoder, [(enrolled, speech)], self.band)
        return _Round(speaker, company, voice, self.encoder.hear(*zip(*heard, strict=True)))

    def _speech(self, analysis: Analysis) -> Observations | None:
        speech = self.detector.select(observe(analysis, self.band), analysis.snr_db)
        return speech if HOP_SECONDS * len(speech) >= LEAST_SCORED_SECONDS else None


def _compare(rounds: Sequence[_Round], share: float) -> Trials:
    enrolled = Voices.joined([each.enrolled for each in rounds])
    speakers, companies = np.array([(each.speaker, each.company) for each in rounds]).T
    same, different = [], []
    for column, (speaker, company, _, tests) in enumerate(rounds):
        table = terms(tests, enrolled)
        same.append(table[:, column])
        different.append(table[:, (speakers != speaker) & (companies == company)].reshape(-1, table.shape[-1]))
    return Trials(np.vstack(same), np.vstack(different), share)


def _pairs(sittings: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Audio to enrol from and audio to test on, which never overlap."""
    if len(sittings) == 1:
        cut = round(ENROLLED_SHARE * len(sittings[0]))
        return [(sittings[0][:cut], sittings[0][cut:])]
    return [(sittings[n], sittings[n - 1]) for n in range(min(len(sittings), 4))]


def _excerpt(samples: np.ndarray, seconds: float, rng: np.random.Generator) -> np.ndarray:
    length = min(round(seconds * ANALYSIS_RATE), len(samples))
    return samples[rng.integers(len(samples) - length + 1) :][:length]
