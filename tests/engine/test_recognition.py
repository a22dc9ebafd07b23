"""Enrolling and recognising the demo voices through the public interface."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine import (
    METHODS,
    AnalysisSettings,
    Cancelled,
    Failure,
    Library,
    Recogniser,
    Recording,
    Segment,
    Settings,
    SpeakerIdError,
    Strictness,
    apply_settings,
    enrol,
    enrol_folder,
    read_recording,
)
from engine.analysis.features import Normalisation
from engine.models.decision import Decision, Outcome, decide
from engine.models.mixture import Covariance
from tests.engine.signals import RATE, in_noise, samples_of, telephone

NAMES = ("Allison", "Carlo", "June")


@pytest.fixture
def library(enrolled):
    with Library(enrolled) as library:
        yield library


@pytest.fixture
def recogniser(library):
    return Recogniser(library)


@pytest.fixture
def clips(demo):
    return lambda name: sorted(demo.glob(f"identify/{name.lower()}-*"))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_demo_voices_also_on_the_telephone(library, recogniser, clips, method):
    apply_settings(library, Settings(METHODS[method]))
    for name in NAMES:
        clip = clips(name)[1]
        verdict = recogniser.identify(clip).verdict
        assert (verdict.speaker, len(verdict.scores)) == (name, 3)
        assert (verdict.detail == "closest match") == (method != "robust")
        assert next(iter(recogniser.identify(telephone(samples_of(clip))).verdict.scores)) == name


def test_a_paper_method_takes_its_options(library, recogniser, clips):
    method = replace(METHODS["mfcc"], components=4, covariance=Covariance.FULL, normalisation=Normalisation.RASTA)
    apply_settings(library, Settings(method, analysis=AnalysisSettings(noise_reduction=True)))
    assert [recogniser.identify(clips(name)[0]).verdict.speaker for name in NAMES] == list(NAMES)
    curve = enrol(library, "Maxim", clips("stranger")).learning_curve
    assert curve[-1] > curve[0]


@pytest.mark.parametrize("method", ["robust", "lpcc"])
def test_a_speaker_enrolled_from_calls_is_found_among_wideband_ones(library, recogniser, clips, method):
    apply_settings(library, Settings(METHODS[method]))
    *calls, other = clips("stranger")
    enrol(library, "Caller", [telephone(samples_of(call)).resampled(44100) for call in calls])
    for heard in (other, telephone(samples_of(other))):
        verdict = recogniser.identify(heard).verdict
        assert next(iter(verdict.scores)) == "Caller"
        assert verdict.scores["Caller"] > (Strictness.BALANCED.threshold(4) if method == "robust" else 0)
    assert [recogniser.identify(clips(name)[0]).verdict.speaker for name in NAMES] == list(NAMES)


def test_a_stranger_gets_no_name(recogniser, clips):
    for clip in clips("stranger"):
        verdict = recogniser.identify(clip).verdict
        assert (verdict.speaker, verdict.reason, len(verdict.scores)) == (None, "stranger", 3)


def test_a_score_does_not_depend_on_who_else_is_enrolled(library, recogniser, clips):
    among_three = recogniser.identify(clips("June")[0]).verdict
    library.delete("Allison")
    library.delete("Carlo")
    alone = recogniser.identify(clips("June")[0]).verdict
    assert alone.scores == {"June": pytest.approx(among_three.scores["June"], abs=1e-4)}
    assert alone.threshold < among_three.threshold
    assert alone.speaker == "June"


def test_training_again_gives_the_same_scores(recogniser, demo, clips, tmp_path):
    with Library(tmp_path / "again") as again:
        enrol_folder(again, demo / "enrol")
        assert Recogniser(again).identify(clips("Carlo")[0]).verdict == recogniser.identify(clips("Carlo")[0]).verdict


@pytest.mark.parametrize("method", ["robust", "mfcc"])
def test_a_tie_names_nobody(library, recogniser, demo, clips, method):
    apply_settings(library, Settings(METHODS[method]))
    enrol(library, "Twin", sorted(demo.glob("enrol/June/*")))
    assert recogniser.identify(clips("June")[0]).verdict.outcome is Outcome.TIE


def test_short_or_noisy_speech_gets_a_more_cautious_score(recogniser, clips):
    whole = read_recording(clips("Carlo")[0])
    score = recogniser.identify(whole).verdict.scores["Carlo"]
    assert recogniser.identify(in_noise(samples_of(clips("Carlo")[0]), 5)).verdict.scores["Carlo"] < score
    short = recogniser.identify(whole.cut(Segment(0.2, 0.9))).verdict
    assert short.outcome is Outcome.TOO_LITTLE_SPEECH
    assert short.scores["Carlo"] < score / 2
    assert recogniser.identify(whole.cut(Segment(0.3, 0.5))).verdict.scores == {}


def test_silence_tones_and_tunes_are_not_speech(library, recogniser):
    seconds = np.arange(5 * RATE) / RATE
    notes = 196 * 2 ** (np.array([0, 4, 7, 12, 7, 4, 2, 5, 9, 0])[(2 * seconds).astype(int)] / 12)
    tune = sum(np.sin(2 * np.pi * n * notes * seconds) / n for n in range(1, 7)) * np.exp(-12 * (seconds % 0.5))
    beeps = np.sin(2 * np.pi * 425 * seconds) * (seconds % 1 < 0.5)
    for samples in (0 * seconds, np.sin(2 * np.pi * 150 * seconds), beeps, tune):
        sound = Recording((0.2 * samples + np.random.default_rng(0).normal(0, 1e-4, len(seconds))).astype("f"), RATE)
        assert recogniser.identify(sound).verdict.outcome is Outcome.TOO_LITTLE_SPEECH
        assert "no speech" in enrol(library, "Nobody", [sound]).failures[0].message
    assert library.find("Nobody") is None


def test_the_level_does_not_matter(recogniser, clips):
    clip = read_recording(clips("June")[0])
    scores = recogniser.identify(clip).verdict.scores
    for gain in (1e-4, 1e4):
        assert recogniser.identify(Recording(clip.samples * gain, clip.rate)).verdict.scores == pytest.approx(
            scores, abs=0.3
        )


def test_verify_accepts_rejects_or_cannot_tell(recogniser, clips, demo):
    assert recogniser.verify("june", clips("June")[0]).decision is Decision.ACCEPT
    assert recogniser.verify("Carlo", clips("stranger")[0]).decision is Decision.REJECT
    assert (
        recogniser.verify("June", read_recording(clips("June")[0]).cut(Segment(0, 0.6))).decision is Decision.UNDECIDED
    )
    assert recogniser.verify("Carlo", demo / "conversation.opus").decision is Decision.UNDECIDED
    with pytest.raises(SpeakerIdError, match="Nobody called"):
        recogniser.verify("Zed", clips("June")[0])


def test_verify_accepts_no_other_voice_from_the_same_studio(recogniser, clips):
    for speaker in (*NAMES, "stranger"):
        for clip, claim in product(clips(speaker), NAMES):
            decision = recogniser.verify(claim, clip).decision
            assert (decision is Decision.ACCEPT) == (claim == speaker), (clip.name, claim)
            assert decision is not Decision.UNDECIDED or speaker == "stranger"


def test_an_enrolled_recording_is_pointed_out(recogniser, demo, clips):
    assert recogniser.identify(next(demo.glob("enrol/Carlo/*"))).enrolled_as == ("Carlo",)
    assert recogniser.identify(clips("Carlo")[0]).enrolled_as == ()


def test_stricter_settings_and_more_speakers_ask_for_more_evidence():
    assert Strictness.LENIENT.threshold() < Strictness.BALANCED.threshold() < Strictness.STRICT.threshold()
    scores = {"Ana": Strictness.BALANCED.threshold(10), "Bo": -3.0}
    assert decide(scores, 3, Strictness.BALANCED.threshold(2)).speaker == "Ana"
    assert decide(scores, 3, Strictness.BALANCED.threshold(1000)).outcome is Outcome.STRANGER


def test_a_bad_file_does_not_stop_a_batch(recogniser, clips, tmp_path):
    (first, bad), (_, good) = recogniser.identify_all([tmp_path / "absent.wav", clips("June")[0]])
    assert isinstance(bad, Failure)
    assert first.name in bad.message
    assert good.verdict.speaker == "June"


def test_cancelling_leaves_the_speaker_as_they_were(library, clips):
    def cancel_late(fraction, activity):
        if fraction >= 0.6:
            raise Cancelled

    before = library.speakers()
    with pytest.raises(Cancelled):
        enrol(library, "June", clips("June"), progress=cancel_late)
    assert library.speakers() == before
