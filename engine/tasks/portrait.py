"""What a speaker's voice looks like: their pitch, and their mixture among their frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis.analysis import Analysis
from engine.errors import SpeakerIdError
from engine.library.library import Library
from engine.models.mixture import Mixture
from engine.models.recognition import speaker_mixture
from engine.models.trained import Model
from engine.progress import Progress, silent
from engine.tasks.cache import stored_analyses

PITCH_KEY = "pitch/1"
USUAL_PERCENTILES = (10, 90)
SHOWN_FRAMES = 3000


@dataclass(frozen=True, eq=False)
class Portrait:
    f0_hz: np.ndarray
    """Of every voiced frame."""
    features: np.ndarray
    """(n, D): an even sample of the frames that the mixture describes."""
    feature_names: tuple[str, ...]
    mixture: Mixture


def portrait(library: Library, name: str, *, progress: Progress = silent) -> Portrait:
    """The speaker as the library's method sees them."""
    settings = library.settings()
    analyses = stored_analyses(library, name, settings.analysis, progress=progress)
    if (fitted := speaker_mixture(settings.method, analyses)) is None:
        raise SpeakerIdError(f"This method finds no speech in the recordings of {name}.")
    mixture, frames, feature_names = fitted
    return Portrait(_voiced_hz(analyses), frames[:: len(frames) // SHOWN_FRAMES + 1], feature_names, mixture)


def usual_pitch_hz(library: Library, name: str) -> tuple[float, float] | None:
    """The range that holds four fifths of the speaker's voiced frames."""
    speaker = library.speaker(name)
    if (model := library.models(PITCH_KEY).get(speaker.name)) is None:
        model = pitch_model(stored_analyses(library, name, library.settings().analysis))
        library.save_model(speaker, PITCH_KEY, model)
    return tuple(model["usual_hz"].tolist()) if model else None


def pitch_model(analyses: Sequence[Analysis]) -> Model:
    f0_hz = _voiced_hz(analyses)
    return {"usual_hz": np.percentile(f0_hz, USUAL_PERCENTILES)} if len(f0_hz) else {}


def _voiced_hz(analyses: Sequence[Analysis]) -> np.ndarray:
    f0_hz = np.concatenate([analysis.f0_hz for analysis in analyses])
    return f0_hz[~np.isnan(f0_hz)]
