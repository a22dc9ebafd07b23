"""Simulated microphones, rooms, telephone lines and noise, for hearing one recording as it might have been made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis.frames import ANALYSIS_RATE

Random = np.random.Generator
RESPONSE_SIZE = 16384
RESPONSE_HZ = np.fft.rfftfreq(RESPONSE_SIZE, 1 / ANALYSIS_RATE).astype(np.float32)
_CURVE_HZ = 300 * (np.geomspace(1, 1 + 8000 / 300, 160) - 1)


@dataclass(frozen=True)
class Condition:
    """A kind of recording. Each use draws another microphone, room and noise of that kind."""

    colour_db: float = 0
    """How far the microphone's response strays from flat."""
    room: bool = False
    snr_db: tuple[float, float] | None = None
    hiss: bool = False
    """The noise is white, as from cheap electronics or a coarse codec."""

    def apply(
        self, samples: np.ndarray, rng: Random, *, telephone: bool = False, noises: Sequence[np.ndarray] = ()
    ) -> np.ndarray:
        """`samples` at 16 kHz as heard in this condition. Without recorded `noises`, the noise is synthetic."""
        size = _fast_size(len(samples) + (RESPONSE_SIZE // 2 if self.room else 512))
        hz = np.fft.rfftfreq(size, 1 / ANALYSIS_RATE).astype(np.float32)
        spectrum = np.fft.rfft(samples, size, norm="ortho")
        line = _line(hz, rng) if telephone else 1
        if self.room:
            spectrum *= np.fft.rfft(_room_response(rng), size, norm="ortho")
        if self.colour_db:
            spectrum *= _microphone(hz, self.colour_db, rng)
        if self.snr_db:
            snr_db, noise = rng.uniform(*self.snr_db), _white(hz, rng) if self.hiss else _noise(hz, noises, rng)
            power_ratio = np.vdot(spectrum, spectrum).real / len(samples) / (np.vdot(noise, noise).real / size + 1e-20)
            spectrum += noise * np.float32(np.sqrt(power_ratio) * 10 ** (-snr_db / 20))
        return np.fft.irfft(spectrum * line, size, norm="ortho")[: len(samples)]


AS_RECORDED = Condition()
OTHER_MICROPHONE = Condition(colour_db=3, snr_db=(20, 50), hiss=True)
HISSING = Condition(snr_db=(15, 30), hiss=True)
NOISY = Condition(colour_db=2, snr_db=(3, 20))
ROOM = Condition(colour_db=3, room=True, snr_db=(12, 35))


def _fast_size(least: int) -> int:
    return min(base << ((least - 1) // base).bit_length() for base in (8, 9, 10, 12, 15))


def _curve(hz: np.ndarray, spread_db: float, rng: Random) -> np.ndarray:
    """A random smooth gain, in which broad tilts are larger than narrow resonances."""
    ripples = np.arange(1, 33)
    shapes = np.cos(np.outer(np.linspace(0, np.pi, len(_CURVE_HZ)), ripples) + rng.uniform(0, 2 * np.pi, len(ripples)))
    curve_db = shapes @ (spread_db * rng.standard_normal(len(ripples)) / ripples**0.65)
    return np.interp(hz, _CURVE_HZ, 10 ** (curve_db / 20)).astype(np.float32)


def _band_pass(hz: np.ndarray, low_hz: float, low_order: int, high_hz: float, high_order: int) -> np.ndarray:
    """The gain of Butterworth filters at both ends."""
    below = (np.float32(low_hz) / np.maximum(hz, 20)) ** np.float32(2 * low_order)
    return 1 / np.sqrt(1 + below + (hz / np.float32(high_hz)) ** np.float32(2 * high_order))


def _microphone(hz: np.ndarray, colour_db: float, rng: Random) -> np.ndarray:
    return _curve(hz, colour_db, rng) * _band_pass(hz, 25 * 10 ** rng.random(), 2, rng.uniform(6000, 12000), 8)


def _line(hz: np.ndarray, rng: Random) -> np.ndarray:
    return _band_pass(hz, rng.uniform(150, 380), rng.choice([2, 4, 6]), rng.uniform(3200, 3900), 16)


def _room_response(rng: Random) -> np.ndarray:
    """The direct sound, a few early echoes, and a tail whose treble dies first."""
    seconds = np.arange(RESPONSE_SIZE, dtype=np.float32) / ANALYSIS_RATE
    reverberation_seconds = 0.12 * 8 ** rng.random()
    hiss = rng.standard_normal(RESPONSE_SIZE, np.float32)
    bass = np.fft.irfft(np.fft.rfft(hiss, norm="ortho") / (1 + (RESPONSE_HZ / 2500) ** 2), norm="ortho")
    decay = np.exp(np.maximum(-6.9 * seconds / reverberation_seconds, -20))
    response = bass * decay + (hiss - bass) * decay ** rng.uniform(1, 2)
    response[: rng.integers(16, 160)] = 0
    response *= 10 ** (-rng.uniform(-3, 14) / 20) / np.linalg.norm(response)
    response[rng.integers(16, 400, 5)] += rng.normal(0, 0.2, 5)
    response[0] = 1
    return response


def _noise(hz: np.ndarray, noises: Sequence[np.ndarray], rng: Random) -> np.ndarray:
    """The spectrum of a stretch of recorded noise, or of steady noise between white and brown."""
    if len(noises) and rng.random() < 0.7:
        noise, size = noises[int(rng.integers(len(noises)))], 2 * (len(hz) - 1)
        stretch = noise.take(np.arange(size) + rng.integers(len(noise)), mode="wrap")
        return np.fft.rfft(stretch, norm="ortho") * _curve(hz, 3, rng)
    return _curve(hz, 5, rng) * (1 + hz / 150) ** np.float32(-rng.uniform(0, 1.2)) * _white(hz, rng)


def _white(hz: np.ndarray, rng: Random) -> np.ndarray:
    return rng.standard_normal(2 * len(hz), np.float32).view(np.complex64)
