import numpy as np
import pytest

from engine import Library, Recording, analyse, enrol, read_recording
from engine.tasks.advice import Concern, review
from engine.tasks.portrait import portrait, usual_pitch_hz
from tests.engine.signals import RATE, in_noise, samples_of


@pytest.fixture
def library(enrolled):
    with Library(enrolled) as library:
        yield library


def concerns(library, name, recording):
    return [advice.kind for advice in review(library, name, analyse(recording))]


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda samples: Recording(samples, RATE), []),
        (lambda samples: Recording(samples / 200, RATE), [Concern.TOO_QUIET]),
        (lambda samples: Recording((8 * samples).clip(-1, 1), RATE), [Concern.CLIPPED]),
        (lambda samples: in_noise(samples, 10), [Concern.NOISY]),
        (lambda samples: Recording(0 * samples, RATE), [Concern.NO_VOICE]),
    ],
)
def test_each_fault_of_a_recording_is_named(library, demo, spoil, expected):
    assert concerns(library, "june", spoil(samples_of(demo / "identify/june-1.opus"))) == expected


def test_advice_on_whose_voice_it_is(library, demo):
    june = read_recording(demo / "identify/june-1.opus")
    carlo = read_recording(demo / "identify/carlo-3.opus")
    assert concerns(library, "June", carlo) == [Concern.UNLIKE_SPEAKER, Concern.LIKE_ANOTHER]
    assert concerns(library, "Newcomer", june) == [Concern.LIKE_ANOTHER]
    assert concerns(library, "Newcomer", read_recording(demo / "identify/stranger-1.opus")) == []
    assert Concern.SEVERAL_VOICES in concerns(library, None, read_recording(demo / "conversation.opus"))


def test_a_recording_is_added_once(library, demo):
    clip = demo / "identify/june-1.opus"
    first, second = enrol(library, "June", [clip, clip]), enrol(library, "JUNE ", [clip])
    assert (first.added, second.added, second.speaker) == (1, 0, "June")
    assert [advice.kind for advice in first.advice + second.advice] == [Concern.ALREADY_ADDED] * 2


def test_a_portrait_shows_the_speakers_pitch_and_mixture(library):
    drawn = portrait(library, "Carlo")
    low, high = usual_pitch_hz(library, "Carlo")
    assert np.mean((drawn.f0_hz >= low) & (drawn.f0_hz <= high)) == pytest.approx(0.8, abs=0.02)
    assert drawn.features.shape[1] == len(drawn.feature_names) == drawn.mixture.means.shape[1]
    other = portrait(library, "June").mixture
    assert drawn.mixture.log_likelihoods(drawn.features).mean() > other.log_likelihoods(drawn.features).mean()


def test_a_new_speakers_recording_of_someone_else_is_pointed_out(library, demo):
    clips = [demo / f"identify/{name}.opus" for name in ("stranger-1", "stranger-2", "carlo-3")]
    advice = enrol(library, "Newcomer", clips).advice
    assert [each.source for each in advice if each.kind is Concern.UNLIKE_SPEAKER] == ["carlo-3.opus"]
