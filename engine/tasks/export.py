"""Exporting what was measured in one recording, in the format that the file's suffix asks for."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.analysis.analysis import Analysis
from engine.audio.files import WRITTEN_FORMATS, write_recording
from engine.errors import SpeakerIdError
from engine.models.turns import Timeline
from engine.tasks.labels import write_audacity_labels, write_rttm, write_textgrid
from engine.writing import known_suffix, write_text

FADE_SECONDS = 0.003
_LABEL_WRITERS = {".rttm": write_rttm, ".textgrid": write_textgrid, ".txt": write_audacity_labels}
ANALYSIS_SUFFIXES = (*_LABEL_WRITERS, ".csv", *WRITTEN_FORMATS)
ANALYSIS_FORMATS = (
    "labels (.rttm, .TextGrid, Audacity's .txt), the pitch (.csv) or the voiced parts (.wav, .flac, .aiff)"
)


def export_analysis(path: str | Path, analysis: Analysis, timeline: Timeline | None = None) -> None:
    """Write one of `ANALYSIS_FORMATS`."""
    suffix = known_suffix(path, ANALYSIS_SUFFIXES)
    if suffix in _LABEL_WRITERS:
        _LABEL_WRITERS[suffix](path, analysis, timeline)
    elif suffix == ".csv":
        write_pitch_csv(path, analysis)
    else:
        write_voiced_audio(path, analysis)


def write_pitch_csv(path: str | Path, analysis: Analysis) -> None:
    """A row for each frame; the pitch is empty where it is unvoiced."""
    frames = zip(analysis.times.tolist(), analysis.f0_hz.tolist(), strict=True)
    rows = (f"{time:.3f},{'' if math.isnan(hz) else f'{hz:.2f}'}\n" for time, hz in frames)
    write_text(path, "time_seconds,pitch_hz\n" + "".join(rows))


def write_voiced_audio(path: str | Path, analysis: Analysis) -> None:
    """The voiced segments one after another, each faded in and out so that the joins do not click."""
    recording = analysis.recording
    if not analysis.voiced:
        raise SpeakerIdError(f"{recording.name or 'The recording'} has no voiced speech to export.")
    pieces = [_faded(recording.cut(segment).samples, recording.rate) for segment in analysis.voiced]
    write_recording(path, replace(recording, samples=np.concatenate(pieces)))


def _faded(samples: np.ndarray, rate: int) -> np.ndarray:
    ramp = np.minimum(np.arange(len(samples), dtype=np.float32) / (FADE_SECONDS * rate), 1)
    return samples * ramp * ramp[::-1]
