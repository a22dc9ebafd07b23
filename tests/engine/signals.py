"""Sounds for tests, changed without the engine's own simulations."""

import numpy as np
import scipy.signal

from engine import Recording, read_recording

RATE = 16000


def samples_of(file):
    return read_recording(file).resampled(RATE).samples


def telephone(samples):
    """300 to 3400 Hz, at 8 kHz, in 8-bit mu-law."""
    band = scipy.signal.sosfilt(scipy.signal.butter(4, [300, 3400], "band", fs=RATE, output="sos"), samples)
    line = scipy.signal.resample_poly(band, 1, 2)
    line /= abs(line).max()
    levels = np.round(127 * np.log1p(255 * abs(line)) / np.log(256)) / 127
    return Recording((0.5 * np.sign(line) * (256**levels - 1) / 255).astype("f"), 8000)


def in_noise(samples, snr_db):
    noise = scipy.signal.lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=len(samples)))
    return Recording((samples + noise / noise.std() * samples.std() / 10 ** (snr_db / 20)).astype("f"), RATE)
