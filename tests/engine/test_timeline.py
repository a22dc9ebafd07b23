"""Several voices in one recording, and in a live stream."""

import gc
import tracemalloc
from itertools import groupby

import numpy as np
import pytest

from engine import Library, Listener, Recogniser, Recording, Segment, analyse, read_recording
from engine.models.robust.speech import speech_seconds
from engine.tasks.listen import SpeechMeter
from tests.engine.signals import RATE, samples_of, telephone

TURNS = [("Allison", 0), ("Carlo", 8.1), ("June", 16.2), (None, 23.4), ("Carlo", 30.3), ("Allison", 36.4)]


@pytest.fixture
def recogniser(enrolled):
    with Library(enrolled) as library:
        yield Recogniser(library)


@pytest.fixture(scope="module")
def conversation(demo):
    return read_recording(demo / "conversation.opus")


def changes(timeline):
    return [(name, next(turns).segment.start) for name, turns in groupby(timeline.turns, lambda turn: turn.speaker)]


def about(turns, seconds):
    return [(name, pytest.approx(start, abs=seconds)) for name, start in turns]


def test_identify_gives_the_turns_of_a_conversation_and_no_name(recogniser, conversation):
    found = recogniser.identify(conversation)
    assert (found.verdict.speaker, found.verdict.reason) == (None, "several voices")
    assert changes(found.timeline) == about(TURNS, 0.5)
    assert found.timeline.talk_seconds["Carlo"] == pytest.approx(13.4, abs=1)


def test_one_voice_is_not_taken_for_several(recogniser, demo):
    for name in ("Allison", "Carlo", "June"):
        files = [*demo.glob(f"enrol/{name}/*"), *demo.glob(f"identify/{name.lower()}-*")]
        speech = np.concatenate([samples_of(file) for file in sorted(files)])
        for recording in (Recording(speech, RATE), telephone(speech)):
            assert recogniser.identify(recording).verdict.speaker == name


def test_a_change_of_speaker_without_a_pause_is_found(recogniser, conversation):
    parts = [conversation.cut(Segment(*times)).resampled(RATE).samples for times in ((9, 14.3), (17, 22))]
    timeline = recogniser.timeline(Recording(np.concatenate(parts), RATE, start_seconds=100))
    assert changes(timeline) == about([("Carlo", 100), ("June", 105.3)], 0.25)


def test_a_long_recording_is_named_throughout(recogniser, conversation):
    samples, seconds = np.tile(conversation.resampled(RATE).samples, 9), conversation.seconds
    talk = recogniser.timeline(Recording(samples, RATE)).talk_seconds
    assert talk["June"] == pytest.approx(9 * 6.8, rel=0.1)
    assert sum(talk.values()) == pytest.approx(9 * seconds, rel=0.1)


def test_with_nobody_enrolled_all_speech_is_unknown(conversation, tmp_path):
    with Library(tmp_path / "empty") as library:
        assert list(Recogniser(library).timeline(conversation).talk_seconds) == [None]
        assert Recogniser(library).timeline(Recording(np.zeros(RATE, "f"), RATE)).turns == ()


def listen(listener, samples, rate):
    answers = (listener.feed(samples[start : start + rate // 4]) for start in range(0, len(samples), rate // 4))
    return [heard for heard in answers if heard]


def test_listening_follows_each_speaker_within_two_seconds_without_flicker(recogniser, conversation):
    samples = np.pad(conversation.samples, (0, 3 * conversation.rate))
    answers = listen(Listener(recogniser, conversation.rate), samples, conversation.rate)
    named = [(name, next(run).time) for name, run in groupby(answers, lambda heard: heard.speaker) if name]
    assert named == about([(name, start + 1.2) for name, start in TURNS if name], 1.2)
    assert {(heard.speaking, heard.speaker) for heard in answers if 25.6 < heard.time < 30} == {(True, None)}
    assert not answers[-1].speaking
    np.testing.assert_allclose(np.diff(np.concatenate([heard.times for heard in answers])), 0.01, atol=1e-6)


def test_listening_keeps_no_more_as_time_goes_on(recogniser, conversation):
    listener, kept = Listener(recogniser, conversation.rate), []
    tracemalloc.start()
    for _ in range(3):
        listen(listener, conversation.samples[: 15 * conversation.rate], conversation.rate)
        gc.collect()
        kept.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert kept[2] - kept[1] < 50_000


def test_the_meter_counts_what_enrolment_will(conversation):
    meter, step = SpeechMeter(conversation.rate), conversation.rate // 10
    counts = [meter.feed(conversation.samples[start : start + step]) for start in range(0, 200 * step, step)]
    assert counts == sorted(counts)
    assert counts[-1] == pytest.approx(speech_seconds(analyse(conversation.cut(Segment(0, 20)))), rel=0.1)
