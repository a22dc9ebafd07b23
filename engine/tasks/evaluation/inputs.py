"""The voices to evaluate: a library or a folder of speakers, and perhaps other folders to test on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.audio.files import read_recording
from engine.audio.folders import speaker_folders
from engine.audio.recording import Recording
from engine.errors import SpeakerIdError
from engine.library.library import Library
from engine.library.names import name_key
from engine.library.settings import Settings
from engine.progress import Progress
from engine.tasks.verifiers import library_state
from engine.text import printable


@dataclass(frozen=True, eq=False)
class Origin:
    """Where one recording is kept. It is read whenever it is needed, so that a large study fits in memory."""

    speaker: str
    name: str
    read: Callable[[Progress], Recording]
    for_testing: bool = False


@dataclass(frozen=True)
class Inputs:
    origins: tuple[Origin, ...]
    settings: Settings
    library_state: str | None
    """None when the training speech is not a library's."""

    @property
    def has_test_set(self) -> bool:
        return any(origin.for_testing for origin in self.origins)


def gather(training: Library | Path, test_folders: Sequence[Path] = ()) -> Inputs:
    """A library brings its own settings, and a folder has the defaults. Names match in any case."""
    spellings: dict[str, str] = {}

    def spelled(name: str) -> str:
        return spellings.setdefault(name_key(name), printable(name))

    def in_folder(folder: Path, *, for_testing: bool) -> list[Origin]:
        if not (speakers := speaker_folders(folder)):
            raise SpeakerIdError(f"{printable(str(folder))} has no sub-folder with sound files. Give each speaker one.")
        return [
            Origin(spelled(name), printable(str(file)), partial(_read_file, file), for_testing)
            for name, files in speakers.items()
            for file in files
        ]

    if isinstance(training, Library):
        state, settings = library_state(training), training.settings()
        origins = [
            Origin(spelled(speaker.name), stored.name, partial(_read_stored, training, stored.id))
            for speaker in training.speakers()
            for stored in training.recordings(speaker.name)
        ]
    else:
        state, settings, origins = None, Settings(), in_folder(training, for_testing=False)
    origins += [origin for folder in test_folders for origin in in_folder(folder, for_testing=True)]
    return Inputs(tuple(origins), settings, state)


def _read_file(path: Path, progress: Progress) -> Recording:
    return read_recording(path, progress=progress)


def _read_stored(library: Library, recording_id: int, progress: Progress) -> Recording:
    return library.audio(recording_id)
