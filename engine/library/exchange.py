"""Moving speakers between libraries. The file that carries them is a library too."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from engine.audio.recording import Recording
from engine.library.library import Library
from engine.library.names import LONGEST_NAME, clean_name
from engine.progress import Progress, silent
from engine.writing import replacing

Takes = list[tuple[Recording, float]]


def export_speakers(library: Library, names: Iterable[str], path: str | Path, *, progress: Progress = silent) -> None:
    """Write a new private library with the named speakers' recordings, and nothing of anybody else."""
    speakers = [library.speaker(name) for name in names]
    with replacing(path, private=True) as draft, Library(draft) as exported:
        for done, speaker in enumerate(speakers):
            progress(done / len(speakers), f"Exporting {speaker.name}")
            exported.add(speaker.name, _takes(library, speaker.name), {}, based_on=None)


def import_speakers(library: Library, path: str | Path, *, progress: Progress = silent) -> list[str]:
    """Copy every speaker from the file, and return the names that they now have.

    Only names and sound are taken, and both are checked; models are trained afresh when they are needed.
    """
    names = []
    with Library(path, create=False, read_only=True) as source:
        speakers = [(speaker.name, clean_name(speaker.name)) for speaker in source.speakers() if speaker.recordings]
        for done, (stored_name, name) in enumerate(speakers):
            progress(done / len(speakers), f"Importing {name}")
            takes = _takes(source, stored_name)
            names.append(_name_on_arrival(library, name, takes))
            library.add(names[-1], takes, {}, based_on=None)
    return names


def _takes(library: Library, name: str) -> Takes:
    return [(library.audio(stored.id), stored.speech_seconds) for stored in library.recordings(name)]


def _name_on_arrival(library: Library, name: str, takes: Takes) -> str:
    """Namesakes are one person only if they share a recording. Merging two later is easy; parting them is not."""
    holders = {holder for recording, _ in takes for holder in library.holders(recording)}
    candidate, numbers = name, count(2)
    while (namesake := library.find(candidate)) and namesake.name not in holders:
        candidate = f"{name[: LONGEST_NAME - 8]} ({next(numbers)})"
    return namesake.name if namesake else candidate
