import os
import socket
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.audio import decoding
from engine.audio.files import LONGEST_HOURS, AudioFileError, read_recording, write_recording
from engine.audio.recording import Recording
from engine.errors import Cancelled, SpeakerIdError


def tone(hz=440, seconds=1.0, rate=16000, level=0.5):
    return (level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def strongest_hz(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def saved(path, samples, rate=16000, subtype="FLOAT"):
    soundfile.write(path, samples, rate, subtype)
    return path


def encoded(path, codec, rate, pieces, layout="mono", **options):
    """Encode (start in seconds, samples) pieces with FFmpeg."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout, **options)
        for start, samples in pieces:
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(start * rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def likeness(recording, original):
    """The peak of the normalised cross-correlation, whatever the codec's delay and polarity."""
    a, b = (r.resampled(8000).samples for r in (recording, original))
    a, b = a - a.mean(), b - b.mean()
    products = np.fft.irfft(np.fft.rfft(a, 1 << 17) * np.fft.rfft(b, 1 << 17).conj())
    return np.abs(products).max() / np.linalg.norm(a) / np.linalg.norm(b)


def test_every_format_is_read_whole(shared):
    original = read_recording(shared / "formats/whole/pcm16.wav")
    for path in (shared / "formats/whole").iterdir():
        recording = read_recording(path)
        assert recording.seconds == pytest.approx(5, abs=0.15), path.name
        assert recording.samples.dtype == np.float32
        assert likeness(recording, original) > (0.6 if path.suffix == ".amr" else 0.85), path.name


def test_a_file_cut_short_gives_the_part_that_is_there(shared):
    seconds = [read_recording(path).seconds for path in (shared / "formats/cut-short").iterdir()]
    assert 2.9 < min(seconds) <= max(seconds) < 3.6


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty.wav", "is empty"),
        ("no-index.m4a", "index is missing"),
        ("silent-film.mp4", "no sound track"),
        ("text.wav", "not audio"),
        ("absent.wav", "no such file"),
    ],
)
def test_what_is_not_audio_is_named_with_the_cause(shared, name, cause):
    with pytest.raises(AudioFileError, match=f"{name}.*{cause}"):
        read_recording(shared / "formats/not-audio" / name)


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
def test_every_sample_type_has_full_scale_at_one(tmp_path, subtype):
    recording = read_recording(saved(tmp_path / "a.wav", tone(), subtype=subtype))
    np.testing.assert_allclose(recording.samples, tone(), atol=0.01)


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, 1), (1, 0), (0, 0, 1, 0, 0, 0), (1, -1) * 4, (0,) * 9 + (1,)])
def test_silent_and_inverted_channels_cost_no_level(tmp_path, gains):
    recording = read_recording(saved(tmp_path / "a.wav", np.outer(tone(seconds=25), gains)))
    np.testing.assert_allclose(np.abs(recording.samples), np.abs(tone(seconds=25)), atol=1e-6)
    assert recording.source_channels == len(gains)


def test_surround_sound_from_a_planar_codec_is_read(tmp_path):
    recording = read_recording(encoded(tmp_path / "a.m4a", "aac", 48000, [(0, tone(rate=48000))], layout="7.1"))
    assert recording.source_channels == 8
    assert strongest_hz(recording.samples, 48000) == pytest.approx(440, abs=2)


def test_either_party_of_a_call_can_be_picked_and_the_mix_has_both(tmp_path):
    quiet = np.zeros(16000 * 30)
    call = saved(tmp_path / "call.wav", np.c_[np.r_[tone(300), quiet], np.r_[quiet, tone(700)]])
    assert [round(strongest_hz(read_recording(call, channel=c).samples, 16000)) for c in (0, 1)] == [300, 700]
    mix = read_recording(call).samples
    assert mix[:16000].max() == pytest.approx(mix[-16000:].max(), rel=0.01)
    with pytest.raises(AudioFileError, match="no channel 3, only 2"):
        read_recording(call, channel=2)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    samples = tone()
    samples[[10, 20, 30, 40]] = np.nan, np.inf, -np.inf, 3e38
    read = read_recording(saved(tmp_path / "a.wav", samples)).samples
    samples[[10, 20, 30, 40]] = 0
    np.testing.assert_array_equal(read, samples)


def test_floats_on_an_integer_scale_are_brought_to_full_scale(tmp_path):
    assert read_recording(saved(tmp_path / "a.wav", tone(level=20000))).peak == 1


@pytest.mark.parametrize("length", [0, 1, 2, 100])
def test_the_shortest_files_are_read(tmp_path, length):
    assert len(read_recording(saved(tmp_path / "a.wav", np.zeros((length, 2)), subtype="PCM_16")).samples) == length


def test_rate_and_channels_may_change_in_mid_stream(tmp_path):
    first = encoded(tmp_path / "1.mp3", "libmp3lame", 44100, [(0, tone(300, 2, 44100))])
    second = encoded(tmp_path / "2.mp3", "libmp3lame", 22050, [(0, tone(700, 2, 22050))], layout="stereo")
    (tmp_path / "joined.mp3").write_bytes(first.read_bytes() + second.read_bytes())
    recording = read_recording(tmp_path / "joined.mp3")
    assert recording.seconds == pytest.approx(4, abs=0.2)
    assert strongest_hz(recording.samples[:44100], recording.rate) == pytest.approx(300, abs=2)
    assert strongest_hz(recording.samples[-44100:], recording.rate) == pytest.approx(700, abs=2)


def test_chained_ogg_streams_are_all_read(tmp_path, demo):
    parts = sorted((demo / "identify").glob("carlo-*"))
    (tmp_path / "chain.opus").write_bytes(b"".join(part.read_bytes() for part in parts))
    expected = sum(read_recording(part).seconds for part in parts)
    assert read_recording(tmp_path / "chain.opus").seconds == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(("name", "codec"), [("a.opus", "libopus"), ("a.webm", "libopus"), ("a.mp3", "libmp3lame")])
def test_runs_decoded_side_by_side_join_without_a_seam(tmp_path, monkeypatch, demo, name, codec):
    speech = read_recording(demo / "conversation.opus").samples
    path = encoded(tmp_path / name, codec, 16000, [(0, speech)], bit_rate=20000)
    monkeypatch.setattr(decoding, "RUN_PACKETS", 100)
    in_runs = read_recording(path).samples
    monkeypatch.setattr(decoding, "SHORT_MEMORY_CODECS", ())
    np.testing.assert_allclose(in_runs, read_recording(path).samples, atol=0.002)


def test_a_gap_in_the_timestamps_keeps_later_times_true(tmp_path):
    recording = read_recording(encoded(tmp_path / "a.mka", "pcm_f32le", 16000, [(0, tone()), (3, tone())]))
    np.testing.assert_array_equal(recording.samples, np.r_[tone(), np.zeros(32000), tone()])


@pytest.mark.parametrize("name", ["take:1.wav", "Žofie 声 'x' \"y\".wav", "%03d.wav", os.fsdecode(b"caf\xe9.wav")])
def test_any_file_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "a.wav", tone()).rename(name)
    recording = read_recording(name)
    assert recording.seconds == 1
    assert recording.name == name.replace("\udce9", "\ufffd")


def test_tags_in_an_old_encoding_do_no_harm(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 16000, 1) as file:
        file.title = "cafX"
        file.write(tone())
    (tmp_path / "a.wav").write_bytes((tmp_path / "a.wav").read_bytes().replace(b"cafX", b"caf\xe9"))
    assert read_recording(tmp_path / "a.wav").seconds == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:PORT/a.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_playlists_are_never_followed(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    encoded(tmp_path / "other.mp3", "libmp3lame", 16000, [(0, tone())])
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(text.replace("PORT", str(server.getsockname()[1])))
        with pytest.raises(AudioFileError):
            read_recording(name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_long_file_is_held_at_16_khz_whatever_its_header_says(tmp_path):
    path = saved(tmp_path / "a.flac", tone(seconds=620, rate=22050), 22050, "PCM_16")
    honest = read_recording(path)
    claim_samples(path, 0)
    for recording in honest, read_recording(path):
        assert (recording.rate, recording.seconds) == (16000, pytest.approx(620, abs=0.001))
        np.testing.assert_allclose(recording.samples[1000:-1000], tone(seconds=620)[1000:-1000], atol=0.001)


def claim_samples(flac, count):
    data = bytearray(flac.read_bytes())
    data[22:26] = struct.pack(">I", count)
    flac.write_bytes(data)


@pytest.mark.parametrize("claimed", [None, 0, 1000])
def test_past_the_limit_is_refused_without_decoding_it_all(tmp_path, claimed):
    path = saved(tmp_path / "a.flac", np.zeros(1000 * (LONGEST_HOURS * 3600 + 60), np.int16), 1000, "PCM_16")
    if claimed is not None:
        claim_samples(path, claimed)
    blocks = []
    with pytest.raises(AudioFileError, match=f"limit of {LONGEST_HOURS} hours"):
        read_recording(path, progress=lambda fraction, activity: blocks.append(fraction))
    assert len(blocks) < 70


def test_a_short_file_that_claims_days_is_read(tmp_path):
    path = saved(tmp_path / "a.flac", tone(), subtype="PCM_16")
    claim_samples(path, 2**32 - 1)
    assert read_recording(path).seconds == 1


def test_reading_can_be_cancelled(demo):
    def cancel(fraction, activity):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_recording(demo / "conversation.opus", progress=cancel)


@pytest.fixture(scope="module")
def intact_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("intact")
    codecs = {"wav": "pcm_f32le", "flac": "flac", "m4a": "aac", "webm": "libopus", "mp3": "libmp3lame", "ts": "mp2"}
    return [encoded(folder / f"a.{suffix}", codec, 16000, [(0, tone())]) for suffix, codec in codecs.items()]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(data=st.data(), damage=st.dictionaries(st.integers(-900, 900), st.integers(0, 255), max_size=12))
def test_a_damaged_file_gives_finite_sound_or_a_clear_error(intact_files, data, damage):
    intact = data.draw(st.sampled_from(intact_files))
    content = bytearray(intact.read_bytes())
    for position, value in damage.items():
        content[position] = value
    damaged = intact.with_stem("damaged")
    damaged.write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    try:
        samples = read_recording(damaged).samples
    except AudioFileError:
        return
    assert np.isfinite(samples).all()


@pytest.mark.parametrize("suffix", [".wav", ".FLAC", ".aiff"])
def test_written_sound_reads_back_unclipped(tmp_path, suffix):
    write_recording(tmp_path / f"a{suffix}", Recording(tone(level=2), 16000))
    np.testing.assert_allclose(read_recording(tmp_path / f"a{suffix}").samples, tone(level=1), atol=1e-6)


@pytest.mark.parametrize(("name", "message"), [("a.doc", r"\.wav"), ("absent/a.wav", "No such file")])
def test_a_name_that_cannot_be_written_gets_a_clear_error(tmp_path, name, message):
    with pytest.raises(SpeakerIdError, match=message):
        write_recording(tmp_path / name, Recording(tone(), 16000))
    assert not list(tmp_path.iterdir())
