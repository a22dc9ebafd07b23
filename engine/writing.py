"""Writing a file without risk to the one that it replaces."""

import os
import sqlite3
import stat
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from engine.errors import SpeakerIdError

LIBRARY_APPLICATION_ID = int.from_bytes(b"SpID")
"""SQLite's mark of the program that a file belongs to."""


def is_library(path: Path) -> bool:
    """Whether this is a SpeakerID library, even a torn one. Nothing is changed or locked."""
    if not path.is_file():
        return False
    # SQLite looks for us, because closing a file ourselves would drop the locks that SQLite holds on it.
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as file:
        file.execute("PRAGMA writable_schema = ON")  # Tolerates a file that is shorter than its header says.
        return file.execute("PRAGMA application_id").fetchone()[0] == LIBRARY_APPLICATION_ID
    return False


def known_suffix(path: str | Path, suffixes: Collection[str]) -> str:
    """The path's suffix in lower case, which must be one of `suffixes`."""
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise SpeakerIdError(f"Cannot write {path}: end the name with one of {', '.join(suffixes)}.")
    return suffix


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: str | Path, *, private: bool = False) -> Iterator[Path]:
    """Give an empty draft to write, which takes the place of `path` only once it is whole. Libraries are refused."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}{Path(path).suffix}")
    try:
        if is_library(target):
            raise SpeakerIdError(f"{path} is a speaker library and will not be overwritten. Choose another name.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SpeakerIdError(f"Cannot write {path}: it is read-only or not an ordinary file.")
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        try:
            if target.exists() and not private:
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SpeakerIdError(f"Cannot write {path}: {error.strerror or error}.") from error
