"""Training the background model of one band."""

from collections.abc import Iterator, Sequence

import numpy as np
import soxr

from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE
from engine.models.robust.background import Background
from engine.models.robust.calibration import Calibration
from engine.models.robust.compensation import Compensation
from engine.models.robust.corpus import CONDITIONS, Corpus, clips_of, hold_out, simulate
from engine.models.robust.detector import Detector
from engine.models.robust.observations import Observations, observe
from engine.models.robust.streams import CorrelationStream, ShapeStream
from engine.models.robust.trials import Examiner
from engine.models.robust.voices import Encoder, spread_out
from engine.parallel import parallel_map
from engine.progress import Progress, portion, silent

SHAPE_CLASSES = 64
CORRELATION_CLASSES = {Band.WIDE: 4, Band.NARROW: 8}
MIXTURE_PIECES = 4000
LEAST_PIECE_FRAMES = 30
BABBLES, BABBLE_VOICES = 60, 6
TUNES = 50
NOISE_SPEEDS = (0.8, 1, 1.25)


def train_background(
    corpus: Corpus, noises: Sequence[np.ndarray], band: Band, *, seed: int = 0, progress: Progress = silent
) -> Background:
    """From many speakers, and recorded `noises` without speech, all at 16 kHz."""
    rng = np.random.default_rng(seed)
    training, held_out = hold_out(corpus)
    sittings = [(number, sitting) for number, name in enumerate(training) for sitting in training[name]]
    masking = [*noises, *_babbles([sitting for _, sitting in sittings], rng)]

    clips = [(speaker, clip) for speaker, sitting in sittings for clip in clips_of(sitting)]
    speakers, pieces = _hear(clips, band, masking, seed, portion(progress, 0, 0.55))
    sounds = [
        (0, clip)
        for noise in (*noises, *_tunes(rng))
        for speed in NOISE_SPEEDS
        for clip in clips_of(_at_speed(noise, speed))
    ]
    _, other_sounds = _hear(sounds, band, noises, seed, portion(progress, 0.55, 0.65))

    progress(0.65, "Fitting the mixtures")
    sample = spread_out([pieces[index] for index in rng.permutation(len(pieces))], MIXTURE_PIECES)
    detector = Detector.fit(sample, other_sounds, seed)
    shape = ShapeStream.fit(sample, SHAPE_CLASSES, seed)
    correlation = CorrelationStream.fit(sample, CORRELATION_CLASSES[band], seed)

    progress(0.7, "Learning what changes between recordings")
    compensations = (
        Compensation.fit(np.array([stream.supervector(piece) for piece in pieces]), speakers, rng)
        for stream in (shape, correlation)
    )
    encoder = Encoder(shape, correlation, *compensations)

    trials = Examiner(band, detector, encoder, masking, seed).trials(held_out, portion(progress, 0.75, 1))
    return Background(detector, encoder, Calibration.fit(trials))


def _hear(
    clips: Sequence[tuple[int, np.ndarray]], band: Band, noises: Sequence[np.ndarray], seed: int, progress: Progress
) -> tuple[np.ndarray, list[Observations]]:
    """Every labelled clip in every condition: the labels, and what is observed."""

    def versions(number: int) -> list[Observations]:
        return [
            observe(simulate(clips[number][1], condition, band, noises, [seed, number, version]), band)
            for version, condition in enumerate(CONDITIONS)
        ]

    labels, pieces = [], []
    for number, heard in enumerate(parallel_map(versions, range(len(clips)))):
        progress(number / len(clips), "Listening")
        usable = [piece for piece in heard if len(piece) >= LEAST_PIECE_FRAMES]
        pieces += usable
        labels += [clips[number][0]] * len(usable)
    return np.array(labels), pieces


def _babbles(sittings: Sequence[np.ndarray], rng: np.random.Generator) -> Iterator[np.ndarray]:
    for _ in range(BABBLES):
        voices = [np.resize(sittings[n], 10 * ANALYSIS_RATE) for n in rng.integers(len(sittings), size=BABBLE_VOICES)]
        yield np.sum([voice / (voice.std() + 1e-9) for voice in voices], axis=0)


def _tunes(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Beeps, ring tones and bare melodies, which have a voice's pitch and which noise collections lack."""
    for _ in range(TUNES):
        seconds = np.arange(round(rng.uniform(0.1, 0.8) * ANALYSIS_RATE)) / ANALYSIS_RATE
        envelope = np.exp(-rng.choice([0, 3, 12]) * seconds) * (seconds < rng.uniform(0.5, 1.1) * seconds[-1])
        harmonics = np.arange(1, rng.choice([2, 4, 7, 12]))[:, None]
        pitches_hz = 100 * 6 ** rng.random() * 2 ** (rng.choice([0, 1]) * rng.integers(12, size=20) / 12)
        notes = [(np.sin(2 * np.pi * hz * harmonics * seconds) / harmonics).sum(axis=0) for hz in pitches_hz]
        tune = np.resize(envelope * np.array(notes), 4 * ANALYSIS_RATE)
        yield (tune + rng.normal(0, 1e-3, len(tune))).astype(np.float32)


def _at_speed(samples: np.ndarray, speed: float) -> np.ndarray:
    return soxr.resample(samples, speed * ANALYSIS_RATE, ANALYSIS_RATE)
