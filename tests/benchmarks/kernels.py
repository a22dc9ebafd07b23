"""Pitch, MFCC and EM through the Python interface, beside Praat, librosa and scikit-learn."""

import warnings
from dataclasses import replace
from functools import partial

import librosa
import numpy as np
import parselmouth
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from engine import Recording, analyse
from engine.analysis.band import Band
from engine.analysis.features import Cepstra
from engine.analysis.pitch import track_pitch
from engine.models.em import fit_mixture
from engine.models.mixture import Covariance
from tests.benchmarks.inputs import RATE
from tests.benchmarks.timing import best_of_thread_settings, report

ITERATIONS = 20


def compare(work, ours, name, theirs, repeats):
    ours, theirs = (1000 * best_of_thread_settings(each, repeats) for each in (ours, theirs))
    report(work, ours, "ms", **{name: theirs})


def mel_cepstra(analysis):
    return replace(analysis).cepstra(Cepstra.MEL, Band.WIDE)  # a copy, which has none worked out yet


def measure(inputs):
    warnings.simplefilter("ignore", ConvergenceWarning)
    for seconds, repeats in ((3, 50), (600, 3)):
        samples = inputs.talk[: seconds * RATE]
        analysis, sound = analyse(Recording(samples, RATE)), parselmouth.Sound(samples.astype(float), RATE)
        pitch = partial(track_pitch, samples, np.zeros(len(analysis.power_db)), 60, 500)
        compare(f"pitch, {seconds} s", pitch, "Praat", partial(sound.to_pitch_ac, 0.01, 60, pitch_ceiling=500), repeats)
        theirs = partial(librosa.feature.mfcc, y=samples, sr=RATE, n_mfcc=21, n_mels=40, n_fft=512, hop_length=160)
        compare(f"MFCC, {seconds} s", partial(mel_cepstra, analysis), "librosa", theirs, repeats)

    for frames in (mel_cepstra(analysis)[:3000], mel_cepstra(analysis)):
        for covariance, components in ((Covariance.DIAGONAL, 32), (Covariance.FULL, 8)):
            ours = partial(fit_mixture, frames, components, covariance, iterations=ITERATIONS, tolerance=-np.inf)
            theirs = GaussianMixture(
                components, covariance_type=covariance[:4], max_iter=ITERATIONS, tol=0, reg_covar=1e-3, random_state=0
            )
            work = f"EM, {len(frames)} frames, {components} {covariance}"
            compare(work, ours, "scikit-learn", partial(theirs.fit, frames), 3)
