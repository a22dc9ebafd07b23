import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.analysis.analysis import AnalysisSettings
from engine.audio.files import read_recording
from engine.audio.recording import Recording
from engine.errors import SpeakerIdError
from engine.library import stored_audio
from engine.library.entries import Verifier
from engine.library.library import Library
from engine.library.names import clean_name
from engine.library.settings import Settings
from engine.library.stored_arrays import pack, unpack
from engine.models.decision import Strictness
from engine.models.methods import METHODS
from engine.models.mixture import Covariance
from engine.paths import default_library_path
from tests.engine.libraries import MODEL, add, names, noise


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "voices") as opened:
        add(opened, "Ana", 1, 2)
        add(opened, "Bo", 3)
        yield opened


def test_the_default_library_is_in_the_data_folder():
    with Library() as library:
        assert library.path == default_library_path()
        assert (library.speakers(), library.settings()) == ([], Settings())


def test_everything_is_there_after_reopening(library):
    chosen = Settings(
        replace(METHODS["mfcc"], components=8, covariance=Covariance.FULL),
        Strictness.STRICT,
        AnalysisSettings(70, 400, noise_reduction=True),
    )
    library.save_settings(chosen)
    library.set_verifier("bo", Verifier("mfcc", 1.5))
    with Library(library.path, create=False) as again:
        assert [(s.name, s.recordings, s.speech_seconds) for s in again.speakers()] == [
            ("Ana", 2, 0.5),
            ("Bo", 1, 0.25),
        ]
        assert [(r.name, r.seconds, r.rate) for r in again.recordings("Ana")] == [("1", 0.5, 16000), ("2", 0.5, 16000)]
        assert again.settings() == chosen
        assert again.verifiers() == {"Bo": Verifier("mfcc", 1.5)}
        np.testing.assert_equal(again.models("key"), {"Ana": MODEL, "Bo": MODEL})


@settings(derandomize=True, deadline=None, database=None)
@given(
    level=st.sampled_from([0, 1e-40, 1e-9, 1e-4, 0.5, 1, 1 - 2**-24, 1.3, 16]),
    rate=st.sampled_from([1000, 8000, 11025, 44100, 88201, 192000, 768000]),
    length=st.integers(1, 5000),
)
def test_stored_sound_keeps_24_bits_at_any_level_and_rate(level, rate, length):
    samples = noise(length).samples[:length]
    original = Recording(samples / np.abs(samples).max() * np.float32(level), rate)
    copy = stored_audio.decode(stored_audio.encode(original), "")
    assert (copy.rate, copy.samples.dtype) == (rate, np.float32)
    np.testing.assert_allclose(copy.samples, original.samples, rtol=0, atol=max(level * 2**-22, 1e-37))
    assert stored_audio.digest(copy) == stored_audio.digest(original)


def test_16_bit_sound_is_stored_exactly_and_no_larger():
    original = Recording(np.random.default_rng(0).integers(-32768, 32768, 50000).astype(np.float32) / 32768, 16000)
    original.samples[0] = -1
    stored = stored_audio.encode(original)
    np.testing.assert_array_equal(stored_audio.decode(stored, "").samples, original.samples)
    assert len(stored.flac) < 2.1 * 50000


def test_an_enrolled_recording_is_known_again(library, demo):
    path = demo / "identify/carlo-1.opus"
    library.add("Carlo", [(read_recording(path), 3.0)], {}, based_on=None)
    assert library.holders(read_recording(path)) == ["Carlo"]
    assert library.holders(library.audio(library.recordings("Carlo")[0].id)) == ["Carlo"]
    assert library.holders(noise(99)) == []


def test_adding_the_same_sound_again_changes_nothing(library):
    before = library.speakers()
    library.add("ANA", [(noise(1), 0.25)], {"key": {"other": np.zeros(1)}}, based_on=before[0].contents)
    assert library.speakers() == before
    np.testing.assert_equal(library.models("key")["Ana"], MODEL)


def test_a_model_is_never_kept_for_recordings_that_it_has_not_seen(library):
    stale = library.speaker("Ana")
    add(library, "Ana", 4)
    library.add("Ana", [(noise(5), 0.25)], {"key": MODEL}, based_on=stale.contents)
    library.save_model(stale, "key", MODEL)
    assert list(library.models("key")) == ["Bo"]
    library.save_model(library.speaker("Ana"), "key", MODEL)
    assert set(library.models("key")) == {"Ana", "Bo"}


def test_models_under_other_keys_can_be_dropped(library):
    library.save_model(library.speaker("Bo"), "new", MODEL)
    library.keep_models(["new"])
    assert (library.models("key"), list(library.models("new"))) == ({}, ["Bo"])


@pytest.mark.parametrize(
    "body",
    [
        pickle.dumps(print),
        b'[["a", "O", [1]]]\n' + bytes(8),
        b'[["a", "<f8", [1000000000000]]]\n',
        b'[["a", "<f8", [1000000000000, 1000000000000]]]\n',
        b"7\n",
    ],
)
def test_a_model_is_only_ever_numbers(body):
    assert unpack(zlib.crc32(body).to_bytes(4) + body) is None


def test_a_damaged_model_counts_as_missing():
    assert unpack(pack(MODEL)[:-1] + b"x") is None


@pytest.mark.parametrize(
    ("first", "second"),
    [("Zoë", " ZOE\u0308 "), ("Straße", "STRASSE"), ("Ann Lee", "ann\u00a0 lee"), ("علي", "\u202bعلي\u202c")],
)
def test_names_that_differ_in_case_spacing_or_form_are_one_speaker(library, first, second):
    add(library, first, 10)
    add(library, second, 11)
    assert (library.speaker(second).name, library.speaker(second).recordings) == (first, 2)


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "Unknown ", "x" * 300])
def test_names_that_cannot_be_used_are_refused(name):
    with pytest.raises(SpeakerIdError):
        clean_name(name)


def test_any_other_text_is_a_name_of_its_own(library):
    odd = ["'; DROP TABLE speakers; --", "声: <b>", "Jos\udce9", "Jos\udce8", "a\x1b[2Jb", "Zoe", "Zoë"]
    for seed, name in enumerate(odd):
        add(library, name, seed)
    assert len({library.speaker(name).id for name in odd}) == len(odd)
    assert all(name.isprintable() for name in names(library))


def test_renaming_keeps_the_model_and_refuses_a_name_in_use(library):
    library.rename("ana", "ANA")
    with pytest.raises(SpeakerIdError, match="enrolled already"):
        library.rename("Bo", "ana")
    assert set(library.models("key")) == {"ANA", "Bo"}


def test_merging_joins_the_recordings_once_each(library):
    add(library, "Bo", 2)
    with pytest.raises(SpeakerIdError, match="different"):
        library.merge("Bo", "bo")
    library.merge("Bo", "Ana")
    assert names(library) == ["Ana"]
    assert [stored.name for stored in library.recordings("Ana")] == ["1", "2", "3"]
    assert library.models("key") == {}


def test_a_speaker_goes_with_their_last_recording(library):
    first, second = library.recordings("Ana")
    library.remove_recording(first.id)
    assert (library.recordings("Ana"), list(library.models("key"))) == ([second], ["Bo"])
    library.remove_recording(second.id)
    assert names(library) == ["Bo"]
    with pytest.raises(SpeakerIdError, match="no recording"):
        library.audio(second.id)


def test_ids_are_not_used_again(library):
    old = library.speaker("Bo")
    library.delete("Bo")
    add(library, "Bo", 3)
    assert library.speaker("Bo").id != old.id


def test_the_revision_follows_everybodys_changes_but_not_the_cache(library):
    with Library(library.path) as other:
        start = library.revision()
        other.save_model(other.speaker("Bo"), "new", MODEL)
        assert library.revision() == start
        other.rename("Bo", "Bob")
        assert library.revision() != start


def test_threads_share_one_library(library):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: add(library, f"Voice {seed % 3}", seed), range(10, 40)))
    assert [speaker.recordings for speaker in library.speakers()] == [2, 1, 10, 10, 10]
