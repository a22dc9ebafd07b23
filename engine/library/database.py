"""The SQLite file under a library: opening it safely, transactions, and its faults in plain words."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import SpeakerIdError
from engine.library import schema
from engine.writing import LIBRARY_APPLICATION_ID, is_library

BUSY_SECONDS = 60
CHECKED_WHOLE_BYTES = 16_000_000
"""A larger file has only its catalogue checked on opening, so that opening stays quick."""

_DAMAGED = "is damaged. It has been left as it is; restore it from a backup, or start a new one"
_READ_ONLY = "is read-only, so it cannot be changed. Copy it to a place where you can write"
_FAULTS = {
    sqlite3.SQLITE_FULL: "could not be saved: the disk is full. Nothing that was in it is lost",
    sqlite3.SQLITE_IOERR: "could not be read or saved: the disk is full or failing",
    sqlite3.SQLITE_BUSY: "is held by another program. Try again when that has finished",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class LibraryError(SpeakerIdError):
    """A fault of the library file, as opposed to one of a name or a recording."""

    def __init__(self, path: Path, problem: str = _DAMAGED) -> None:
        super().__init__(f"The library {path} {problem}.")


class Database:
    """One connection, which threads take in turn."""

    def __init__(self, path: Path, *, create: bool, read_only: bool) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._plain_errors():
            real = Path(os.path.realpath(path))
            if create and not read_only and not real.exists():
                real.parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    real.touch(0o600, exist_ok=False)
            self._refuse_foreign(real)
            # The journal lives beside the file, so the folder must be writable too.
            self.read_only = read_only or not (os.access(real, os.W_OK) and os.access(real.parent, os.W_OK))
            uri = f"{real.as_uri()}?mode={'ro' if self.read_only else 'rw'}"
            self._sql = sqlite3.connect(uri, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._sql.close()

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self._lock, self._plain_errors():
            return self._sql.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside is saved, or nothing is."""
        if self.read_only:
            raise LibraryError(self.path, _READ_ONLY)
        with self._lock, self._plain_errors(), self._sql:
            self._sql.execute("BEGIN IMMEDIATE")
            yield

    def _refuse_foreign(self, real: Path) -> None:
        """Look before SQLite opens it in earnest, which could finish another program's journal."""
        if not real.exists():
            raise LibraryError(self.path, "does not exist")
        if not os.access(real, os.R_OK):
            raise LibraryError(self.path, "cannot be opened: you have no permission to read it")
        if not real.is_file() or (real.stat().st_size and not is_library(real)):
            raise SpeakerIdError(f"{self.path} is not a SpeakerID library, or is damaged. It has been left as it is.")

    def _prepare(self, create: bool) -> None:
        # SQLite's default journal is deleted at each commit; a write-ahead log would keep deleted audio about.
        for pragma in "trusted_schema = OFF", "secure_delete = ON", "foreign_keys = ON", "temp_store = MEMORY":
            self.rows(f"PRAGMA {pragma}")
        if self._pragma("page_count") == 0:
            if not create:
                raise LibraryError(self.path, "is an empty file")
            self._create_tables()
        if self._pragma("user_version") > schema.FORMAT_VERSION:
            raise LibraryError(self.path, "comes from a newer release. Update SpeakerID to open it")
        if not self._is_sound():
            raise LibraryError(self.path)

    def _create_tables(self) -> None:
        with self.transaction():
            if self._pragma("user_version"):  # Another process was quicker.
                return
            with suppress(PermissionError):  # Some file systems have no modes.
                self.path.chmod(0o600)
            for statement in schema.STATEMENTS:
                self.rows(statement)
            self.rows("INSERT INTO library VALUES (0, NULL)")
            self.rows(f"PRAGMA application_id = {LIBRARY_APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {schema.FORMAT_VERSION}")

    def _is_sound(self) -> bool:
        """Only our own tables, so no trigger or view of a stranger's can run, and those in good order."""
        found = self.rows("SELECT sql FROM sqlite_schema WHERE sql NOT NULL AND name != 'sqlite_sequence'")
        if {statement for (statement,) in found} != set(schema.STATEMENTS):
            return False
        is_small = self._pragma("page_count") * self._pragma("page_size") <= CHECKED_WHOLE_BYTES
        checks = ["quick_check"] if is_small else [f"quick_check({table})" for table in schema.CATALOGUE_TABLES]
        return all(self.rows(f"PRAGMA {check}") == [("ok",)] for check in checks) and not self.rows(
            schema.IMPOSSIBLE_VALUES
        )

    def _pragma(self, name: str) -> int:
        return self.rows(f"PRAGMA {name}")[0][0]

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise LibraryError(self.path, _FAULTS.get(primary_code, f"cannot be used: {error}")) from error
        except UnicodeDecodeError as error:
            raise LibraryError(self.path) from error
        except OSError as error:
            raise LibraryError(self.path, f"cannot be opened: {str(error.strerror).lower()}") from error
