"""The features agree with independent implementations."""

import librosa
import numpy as np
import pytest
import scipy.linalg
import scipy.signal

from engine import AnalysisSettings, Recording, analyse, read_recording
from engine.analysis.band import Band
from engine.analysis.features import Cepstra, Normalisation, deltas, rasta
from engine.analysis.frames import frame_count, frames, power_spectra
from engine.analysis.lpc import levinson, lpc_cepstra
from engine.models.methods import METHODS


@pytest.fixture(scope="module")
def speech(demo):
    return analyse(read_recording(demo / "identify/carlo-1.opus"))


def test_mfcc_agrees_with_librosa(speech):
    low, high = Band.WIDE.value
    window = scipy.signal.get_window("hamming", 512, fftbins=False)
    power = librosa.feature.melspectrogram(
        y=speech.samples, sr=16000, n_fft=512, hop_length=160, window=window,
        n_mels=40, fmin=low, fmax=high, htk=True, norm=None,
    )  # fmt: skip
    expected = librosa.feature.mfcc(S=np.log(power), n_mfcc=21).T[:, 1:]
    inner = speech.active.copy()
    inner[:2] = inner[-2:] = False
    np.testing.assert_allclose(speech.cepstra(Cepstra.MEL, Band.WIDE)[inner], expected[inner], atol=2e-3)


def test_lpc_and_its_cepstra_agree_with_scipy(speech):
    framed = frames(speech.samples, range(frame_count(speech.samples)), 320)[speech.active][::10]
    for frame, cepstra in zip(framed, lpc_cepstra(power_spectra(framed), (0, 8000), 16), strict=True):
        windowed = frame * np.hamming(320)
        autocorrelation = scipy.signal.correlate(windowed, windowed)[319:336]
        predictor = scipy.linalg.solve_toeplitz(autocorrelation[:-1], autocorrelation[1:])
        np.testing.assert_allclose(levinson(autocorrelation[:, None])[:, 0], predictor, atol=1e-6)
        # A minimum-phase filter's cepstrum is twice its real cepstrum.
        _, response = scipy.signal.freqz(1, np.r_[1, -predictor], 8192, whole=True)
        np.testing.assert_allclose(cepstra, 2 * np.fft.ifft(np.log(np.abs(response))).real[1:17], atol=5e-3)


def test_deltas_agree_with_librosa(speech):
    cepstra = speech.cepstra(Cepstra.MEL, Band.WIDE)
    np.testing.assert_allclose(
        deltas(cepstra), librosa.feature.delta(cepstra, width=5, axis=0, mode="nearest"), atol=1e-4
    )


@pytest.mark.parametrize("normalisation", [Normalisation.CMN, Normalisation.RASTA])
def test_normalisation_removes_a_constant_colour(speech, normalisation):
    cepstra = speech.cepstra(Cepstra.LPC, Band.WIDE)
    plain = normalisation.select(cepstra, speech.active)
    np.testing.assert_allclose(normalisation.select(cepstra + 3, speech.active), plain, atol=1e-3)
    assert plain.std() > 0.5 * cepstra[speech.active].std(axis=0).mean()


def test_rasta_passes_syllables_and_stops_drift():
    seconds = np.arange(3000) / 100
    drift, syllables = rasta(np.sin(2 * np.pi * np.outer(seconds, [0.03, 4])))[1000:].std(axis=0) * np.sqrt(2)
    assert drift < 0.15
    assert syllables == pytest.approx(1, abs=0.1)


def test_pitch_keeps_its_mean_when_the_cepstra_lose_theirs(speech):
    means = METHODS["lpcc-voiced-cmn-pitch"].features(speech, Band.WIDE).mean(axis=0)
    np.testing.assert_allclose(means, [0] * 16 + [np.nanmean(np.log10(speech.f0_hz))], atol=1e-4)


def test_noise_reduction_brings_noisy_cepstra_nearer_to_the_clean_ones(speech):
    clean = np.pad(speech.samples, 8000)
    noisy = Recording(clean + np.random.default_rng(0).normal(0, clean.std() / 4, len(clean)).astype("f"), 16000)
    reference = analyse(Recording(clean, 16000))

    def distance(reduction):
        cepstra = analyse(noisy, AnalysisSettings(noise_reduction=reduction)).cepstra(Cepstra.LPC, Band.WIDE)
        return np.abs(cepstra - reference.cepstra(Cepstra.LPC, Band.WIDE))[~np.isnan(reference.f0_hz)].mean()

    assert distance(True) < 0.95 * distance(False)
