"""The speech that a background model is trained on, and the speakers who are kept out of it."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from engine.analysis.analysis import Analysis, analyse
from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE
from engine.audio.recording import Recording
from engine.models.robust.conditions import AS_RECORDED, NOISY, OTHER_MICROPHONE, ROOM, Condition

Sittings = TypeVar("Sittings", bound=Sequence)
Corpus = Mapping[str, Sequence[np.ndarray]]
"""Each speaker's sittings, at 16 kHz."""

CONDITIONS = (AS_RECORDED, OTHER_MICROPHONE, NOISY, ROOM)
HELD_OUT_EVERY = 8
CLIP_SECONDS = 3.5


def hold_out(speakers: Mapping[str, Sittings]) -> tuple[dict[str, Sittings], dict[str, Sittings]]:
    """The speakers to train on, and those to calibrate on: every eighth, and as many again with several sittings.

    Only a change of sitting shows how far one person's score can fall.
    """
    names = sorted(speakers)
    regulars = [name for name in names if len(speakers[name]) > 1]
    held = {*names[::HELD_OUT_EVERY], *regulars[: len(names) // HELD_OUT_EVERY]}
    return {n: speakers[n] for n in names if n not in held}, {n: speakers[n] for n in names if n in held}


def clips_of(samples: np.ndarray) -> list[np.ndarray]:
    return np.array_split(samples, max(round(len(samples) / ANALYSIS_RATE / CLIP_SECONDS), 1))


def simulate(
    samples: np.ndarray, condition: Condition, band: Band, noises: Sequence[np.ndarray], seed: Sequence[int]
) -> Analysis:
    """Each clip has a seed of its own, so the result does not depend on which thread gets it."""
    heard = condition.apply(samples, np.random.default_rng(seed), telephone=band is Band.NARROW, noises=noises)
    return analyse(Recording(heard, ANALYSIS_RATE))
