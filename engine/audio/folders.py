"""Finding the sound files in folders as people keep them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.errors import SpeakerIdError

_SOUND = (
    "aac ac3 aif aifc aiff amr ape au awb caf dss flac g722 gsm m4a m4b m4r mka mp2 mp3 mpga oga ogg opus qcp qta rf64 "
    "snd sph spx w64 wav wave weba wma wv"
)
_VIDEO = "3g2 3ga 3gp 3gpp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv"
AUDIO_SUFFIXES = frozenset(f".{suffix}" for suffix in f"{_SOUND} {_VIDEO}".split())
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def audio_files(paths: Iterable[str | Path]) -> list[Path]:
    """Files as they are given, and the sound files at any depth in folders, in order of name.

    A folder that cannot be listed is returned as it is, so that reading it reports the cause.
    """
    return [file for path in map(Path, paths) for file in (_files_under(path) if _is_folder(path) else [path])]


def speaker_folders(folder: str | Path) -> dict[str, list[Path]]:
    """The sound files of each sub-folder that has any, by the sub-folder's name."""
    folder = Path(folder)
    try:
        children = _visible_children(folder)
    except OSError as error:
        raise SpeakerIdError(f"Cannot open the folder {folder}: {str(error.strerror).lower()}.") from error
    above = (folder.resolve(), *folder.resolve().parents)
    found = {child.name: _files_under(child, above) for child in children if _is_folder(child)}
    return {name: files for name, files in found.items() if files}


def typed_path(text: str) -> Path:
    """The path that somebody typed or pasted, perhaps with `~`, or in quotes."""
    if not os.path.lexists(text):
        text = text.strip()
        if len(text) > 1 and text[0] + text[-1] in ('""', "''", "\u201c\u201d", "\u2018\u2019"):
            text = text[1:-1]
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on a name like "~take.wav")


def _files_under(top: Path, barred: Iterable[Path] = ()) -> list[Path]:
    # A link that leads above the top must not give one speaker everybody's recordings.
    return list(_search(top, {*top.resolve().parents, *barred}))


def _search(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    try:
        children = _visible_children(folder)
    except OSError:
        yield folder
        return
    for child in children:
        if _is_folder(child):
            yield from _search(child, seen)
        elif child.suffix.lower() in AUDIO_SUFFIXES and not _is_special(child):
            yield child


def _visible_children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name[0] != "." and path.name not in _SYSTEM_FOLDERS)


# Unlike Path's methods, os.path's never raise: what cannot be examined is reported when it is read.
def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def _is_special(path: Path) -> bool:
    """A pipe or a device, which reading would wait on for ever."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113
