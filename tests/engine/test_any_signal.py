"""Whatever the samples, the answer is finite or "too little speech"."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import METHODS, Library, Listener, Recogniser, Recording, enrol
from engine.analysis.spectrogram import spectrogram_db
from engine.models.decision import Outcome
from engine.paths import RESOURCES
from tests.engine.signals import samples_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@cache
def speech():
    return samples_of(RESOURCES / "demo/conversation.opus")


SOUNDS = {
    "speech": lambda n, rng: speech()[rng.integers(len(speech()) - n) :][:n],
    "clipped speech": lambda n, rng: np.sign(speech()[:n]),
    "silence": lambda n, rng: np.zeros(n),
    "offset": lambda n, rng: np.ones(n),
    "hiss": lambda n, rng: rng.normal(size=n),
    "hum": lambda n, rng: np.sin(np.arange(n) * rng.uniform(0.005, 0.2)),
    "clicks": lambda n, rng: rng.random(n) < 0.001,
    "highest tone": lambda n, rng: (-1.0) ** np.arange(n),
    "damaged": lambda n, rng: np.where(rng.random(n) < 0.01, rng.choice([np.nan, np.inf]), speech()[:n]),
}
stretches = st.tuples(
    st.sampled_from([*SOUNDS, "speech", "speech"]),
    st.integers(0, 400) | st.integers(0, 100_000),
    st.sampled_from([0, 0, 0, -1, -3, -8, -30, -44, 4, 30]),
)


@st.composite
def recordings(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    parts = [SOUNDS[kind](n, rng) * np.float64(10) ** level for kind, n, level in draw(st.lists(stretches, max_size=4))]
    rate = draw(st.sampled_from([16000, 16000, 16000, 4000, 8000, 11025, 44100, 192000]))
    return Recording(np.concatenate([[], *parts]).astype(np.float32), rate)


@pytest.fixture(scope="module")
def recogniser(trained_demo_library):
    with Library(trained_demo_library, read_only=True) as library:
        yield Recogniser(library)


@given(recordings())
@settings(max_examples=250, derandomize=True, deadline=None, database=None)
def test_any_signal_can_be_recognised_and_drawn(recogniser, recording):
    found = recogniser.identify(recording)
    analysis, span = found.analysis, recording.span
    assert found.verdict.scores or found.verdict.outcome is Outcome.TOO_LITTLE_SPEECH
    for method in METHODS.values():
        assert np.isfinite(list(recogniser.gallery(method).scores(analysis).values())).all()
    assert np.isfinite([*analysis.power_db, *analysis.thresholds_db, *spectrogram_db(analysis, span, 9).flat]).all()
    for segment in (*analysis.voiced, *(turn.segment for turn in recogniser.timeline(analysis).turns)):
        assert span.start <= segment.start <= segment.end <= span.end
    heard = Listener(recogniser, recording.rate).feed(recording.samples)
    assert heard is None or np.isfinite(list(heard.scores.values())).all()


@given(recordings())
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
def test_any_signal_is_enrolled_or_refused(tmp_path_factory, recording):
    with Library(tmp_path_factory.mktemp("any") / "library") as library:
        enrolment = enrol(library, "Someone", [recording])
        assert enrolment.added + len(enrolment.failures) == 1
        if enrolment.added:
            verdict = Recogniser(library).identify(Recording(speech()[:60_000], 16000)).verdict
            assert np.isfinite(verdict.scores["Someone"])
