"""Training a background model from folders of speech and of other sounds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.analysis.band import Band
from engine.analysis.frames import ANALYSIS_RATE
from engine.audio.files import AudioFileError, read_recording
from engine.audio.folders import audio_files, speaker_folders
from engine.errors import SpeakerIdError
from engine.models.robust.background import save_background
from engine.models.robust.training import train_background
from engine.progress import Progress, portion, silent
from engine.tasks.sources import Failure, each_source

LEAST_SPEAKERS = 24
LEAST_FILE_SECONDS = 1
LONGEST_FILE_SECONDS = 120  # more of one sitting teaches little, and costs memory


def build_background(
    speech_folder: str | Path,
    noise_folder: str | Path,
    output: str | Path,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Failure]:
    """Write a background model to `output`, and return the files that could not be used."""
    folders, noise_files = speaker_folders(speech_folder), audio_files([noise_folder])
    speech_files = [file for files in folders.values() for file in files]
    sounds, failures = _read([*speech_files, *noise_files], portion(progress, 0, 0.1))
    corpus = {name: found for name, files in folders.items() if (found := [sounds[f] for f in files if f in sounds])}
    noises = [sounds[file] for file in noise_files if file in sounds]
    if len(corpus) < LEAST_SPEAKERS or not noises:
        raise SpeakerIdError(
            f"A background model needs at least {LEAST_SPEAKERS} speakers and some other sounds; "
            f"there are {len(corpus)} and {len(noises)}. It gets good with several hundred speakers."
        )
    shares = {Band.WIDE: portion(progress, 0.1, 0.55), Band.NARROW: portion(progress, 0.55, 1)}
    bands = {band: train_background(corpus, noises, band, seed=seed, progress=step) for band, step in shares.items()}
    save_background(output, bands)
    return failures


def _read(files: Sequence[Path], progress: Progress) -> tuple[dict[Path, np.ndarray], list[Failure]]:
    def read(file: Path, step: Progress) -> np.ndarray:
        recording = read_recording(file, progress=step)
        if recording.seconds < LEAST_FILE_SECONDS:
            raise AudioFileError(file, f"it is shorter than {LEAST_FILE_SECONDS} s")
        return recording.resampled(ANALYSIS_RATE).samples[: LONGEST_FILE_SECONDS * ANALYSIS_RATE].copy()

    results = dict(each_source(read, files, progress))
    sounds = {file: result for file, result in results.items() if not isinstance(result, Failure)}
    return sounds, [result for result in results.values() if isinstance(result, Failure)]
