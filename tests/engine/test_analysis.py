"""Pitch, endpoints and band, on made-up signals whose answer is known and on real speech."""

import numpy as np
import parselmouth
import pytest
import scipy.signal

from engine import AnalysisSettings, Recording, Segment, SpeakerIdError, analyse, read_recording
from engine.analysis.band import Band
from engine.analysis.spectrogram import spectrogram_db
from tests.engine.signals import RATE, samples_of, telephone


def buzz(f0_hz):
    """Harmonics that follow `f0_hz` sample by sample, between seconds of faint hiss."""
    phase = 2 * np.pi * np.cumsum(f0_hz) / RATE
    samples = np.pad(sum(np.sin(n * phase) / n for n in range(1, 9)), RATE)
    return Recording((0.2 * samples + np.random.default_rng(0).normal(0, 1e-3, len(samples))).astype("f"), RATE)


@pytest.mark.parametrize("hz", [62, 85, 130, 220, 330, 490])
def test_pitch_of_a_steady_voice(hz):
    analysis = analyse(buzz(np.full(RATE, hz)))
    np.testing.assert_allclose(analysis.f0_hz[105:195], hz, rtol=0.01)
    np.testing.assert_allclose(analysis.voiced, [[1, 2]], atol=0.03)


def test_pitch_follows_a_glide_across_blocks():
    glide = np.geomspace(70, 450, 22 * RATE)
    np.testing.assert_allclose(analyse(buzz(glide)).f0_hz[105:2295], glide[::160][5:2195], rtol=0.015)


def test_the_pitch_range_can_be_changed():
    for hz, settings in [(45, AnalysisSettings(40, 300)), (800, AnalysisSettings(200, 1000))]:
        assert np.nanmedian(analyse(buzz(np.full(RATE, hz)), settings).f0_hz) == pytest.approx(hz, rel=0.01)
    with pytest.raises(SpeakerIdError, match="pitch range"):
        AnalysisSettings(300, 100)


@pytest.mark.parametrize("voices", ["low men", "children", "telephone"])
def test_pitch_agrees_with_praat_on_other_voices(shared, voices):
    pattern = "speechocean-*/*" if voices == "children" else "librispeech-*/*"
    ours, praats = [], []
    for file in sorted(shared.glob(f"speech/background/{pattern}"))[:100]:
        samples = samples_of(file)[: 5 * RATE]
        heard = telephone(samples).resampled(RATE).samples if voices == "telephone" else samples
        # Praat hears the whole band, so that it is a fair judge of the telephone too.
        track = parselmouth.Sound(samples.astype(float), RATE).to_pitch_ac(0.01, 60, pitch_ceiling=500)
        praat = track.selected_array["frequency"]
        median = np.median(praat[praat > 0])
        if {"low men": median < 105, "children": median > 240, "telephone": True}[voices]:
            ours.append(np.nan_to_num(analyse(Recording(heard, RATE)).f0_hz[np.round(track.xs() * 100).astype(int)]))
            praats.append(praat)
    files, ours, praats = len(ours), np.concatenate(ours), np.concatenate(praats)
    both = (ours > 0) & (praats > 0)
    gross, voicing = np.mean(abs(ours - praats)[both] > 0.2 * praats[both]), np.mean((ours > 0) != (praats > 0))
    print(f"{voices}: {files} files, gross {gross:.1%}, voicing {voicing:.1%}")
    assert files >= 8
    assert gross < 0.035
    assert voicing < 0.13


def test_endpoints_in_noise_after_a_click(shared):
    rng, close = np.random.default_rng(0), []
    steady = [samples_of(shared / f"speech/noise/{name}.opus") for name in ("boiler", "rain-1-17367-A")]
    for number, file in enumerate(sorted(shared.glob("speech/bench/test/*-sitting/*/*"))[::3]):
        clip = samples_of(file)
        # The speech is cut to begin and end within 25 dB of its loudest 20 ms, so that its true ends are known.
        power = scipy.signal.convolve(clip**2, np.ones(320), "same")
        first, last = np.flatnonzero(power > power.max() / 10**2.5)[[0, -1]]
        speech, lead = clip[first:last], rng.integers(RATE, 2 * RATE)
        signal = np.pad(speech, (lead, RATE))
        noise = [rng.normal(size=len(signal)), *(np.resize(each, len(signal)) for each in steady)][number % 3]
        signal += noise / noise.std() * speech.std() / 10
        signal[rng.integers(RATE // 10, lead - RATE // 4) :][:60] += 2 * abs(speech).max() * rng.uniform(-1, 1, 60)

        analysis, truth = analyse(Recording(signal, RATE)), np.array([lead, lead + len(speech)]) / RATE
        close.append(abs(analysis.endpoints - truth).max() <= 0.15)
        assert truth[0] - 0.03 <= analysis.voiced[0].start
        assert analysis.voiced[-1].end <= truth[1] + 0.03
    print(f"{np.mean(close):.1%} of {len(close)} clips")
    assert np.mean(close) >= 0.95


def test_steady_sound_and_silence_have_no_endpoints():
    hiss = np.random.default_rng(0).normal(0, 0.1, 3 * RATE).astype("f")
    for samples in (hiss, 0 * hiss, np.pad(hiss, RATE), np.sin(np.arange(3 * RATE, dtype="f") / 20), hiss[:0]):
        analysis = analyse(Recording(samples, RATE))
        assert (analysis.endpoints, analysis.voiced) == (None, ())


def test_a_selection_keeps_the_times_of_its_file(demo):
    whole = read_recording(demo / "conversation.opus")
    part = analyse(whole.cut(Segment(8, 16)))
    np.testing.assert_allclose(part.endpoints, [8.1, 15.8], atol=0.15)
    assert np.nanmedian(abs(part.f0_hz - analyse(whole).f0_hz[800:1601])) < 0.1


def test_a_call_is_narrow_at_whatever_rate_it_was_saved(demo):
    for file in sorted(demo.glob("identify/*")):
        wide = samples_of(file)
        call = telephone(wide)
        saved = call.resampled(44100)
        hissing = Recording(saved.samples + np.random.default_rng(0).normal(0, 2e-4, len(saved.samples)), 44100)
        assert analyse(Recording(wide, RATE)).band is Band.WIDE
        assert [analyse(each).band for each in (call, saved, hissing)] == [Band.NARROW] * 3


def test_the_spectrogram_shows_a_tone_where_it_is():
    tone = Recording(np.pad(np.sin(2 * np.pi * 2000 * np.arange(RATE) / RATE), (RATE, 0)).astype("f"), RATE, "", 10)
    levels = spectrogram_db(analyse(tone), Segment(10, 12), 100)
    assert levels.shape == (100, 257)
    assert (levels[52:98].argmax(axis=1) == 64).all()
    assert levels[:48, 64].max() < -80
