"""The user's speakers, their recordings, and a cache of their trained models."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from engine.audio.recording import Recording
from engine.errors import SpeakerIdError
from engine.library import stored_audio
from engine.library.database import Database, LibraryError
from engine.library.entries import Speaker, StoredRecording, Verifier
from engine.library.names import clean_name, name_key
from engine.library.settings import Settings
from engine.library.stored_arrays import Arrays, pack, unpack
from engine.library.stored_audio import StoredAudio
from engine.parallel import parallel_map
from engine.paths import default_library_path
from engine.text import printable

_SPEAKERS = """
    SELECT speakers.id, speakers.name, count(recordings.id), total(speech_seconds), contents
    FROM speakers LEFT JOIN recordings ON speaker_id = speakers.id
"""


class Library:
    """One library file. Any thread, and several processes, may use it; each change is one transaction."""

    def __init__(self, path: str | Path | None = None, *, create: bool = True, read_only: bool = False) -> None:
        self.path = Path(path or default_library_path())
        self._database = Database(self.path, create=create, read_only=read_only)
        self._rows = self._database.rows
        self.read_only = self._database.read_only

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def revision(self) -> int:
        """Changes whenever anybody changes speakers, recordings or settings. Cheap enough to poll."""
        return self._rows("SELECT revision FROM library")[0][0]

    def settings(self) -> Settings:
        [(text,)] = self._rows("SELECT settings FROM library")
        try:
            return Settings.from_json(text) if text else Settings()
        except (ValueError, KeyError, TypeError, SpeakerIdError) as error:
            raise LibraryError(self.path, "has settings that this release does not know") from error

    def save_settings(self, settings: Settings) -> None:
        with self._change():
            self._rows("UPDATE library SET settings = ?", settings.to_json())

    def speakers(self) -> list[Speaker]:
        return [Speaker(*row) for row in self._rows(f"{_SPEAKERS} GROUP BY speakers.id ORDER BY name_key")]

    def find(self, name: str) -> Speaker | None:
        """The speaker of that name, in any case or Unicode form."""
        rows = self._rows(f"{_SPEAKERS} WHERE name_key = ? GROUP BY speakers.id", name_key(name))
        return Speaker(*rows[0]) if rows else None

    def speaker(self, name: str) -> Speaker:
        if (speaker := self.find(name)) is None:
            raise SpeakerIdError(f'Nobody called "{printable(name)}" is enrolled.')
        return speaker

    def recordings(self, name: str) -> list[StoredRecording]:
        """In the order in which they were added."""
        rows = self._rows(
            "SELECT id, name, 1.0 * samples / rate, speech_seconds, rate, added FROM recordings "
            "WHERE speaker_id = ? ORDER BY id",
            self.speaker(name).id,
        )
        return [
            StoredRecording(number, title, seconds, speech_seconds, rate, datetime.fromtimestamp(added).astimezone())
            for number, title, seconds, speech_seconds, rate, added in rows
        ]

    def audio(self, recording_id: int) -> Recording:
        name, *stored = self._recording_row("name, flac, exponent, samples, rate, digest", recording_id)
        try:
            return stored_audio.decode(StoredAudio(*stored), name)
        except ValueError as error:
            problem = f'is damaged: recording {recording_id}, "{name}", cannot be read. Remove it and add it again'
            raise LibraryError(self.path, problem) from error

    def holders(self, recording: Recording) -> list[str]:
        """The speakers who have this very sound enrolled."""
        alike = self._rows(
            "SELECT speakers.name, digest FROM recordings JOIN speakers ON speaker_id = speakers.id "
            "WHERE samples = ? ORDER BY name_key",
            len(recording.samples),
        )
        digest = stored_audio.digest(recording) if alike else None
        return [name for name, stored_digest in alike if stored_digest == digest]

    def add(
        self,
        name: str,
        takes: Sequence[tuple[Recording, float]],
        models: Mapping[str, Arrays],
        *,
        based_on: str | None,
    ) -> None:
        """Add recordings, each with its seconds of speech, to a new or known speaker. Repeats are passed over.

        `models` were trained on these takes and on the speaker's contents `based_on` (None for a new speaker).
        They are kept only if that is what the speaker now has.
        """
        name = clean_name(name)
        encoded = list(parallel_map(stored_audio.encode, [recording for recording, _ in takes]))
        if not encoded:
            return
        with self._change():
            before = self.find(name)
            speaker_id = before.id if before else self._insert("speakers", name=name, name_key=name_key(name))
            are_new = [
                self._add_recording(speaker_id, recording.name, speech_seconds, audio)
                for (recording, speech_seconds), audio in zip(takes, encoded, strict=True)
            ]
            self._update_contents(speaker_id)
            if all(are_new) and based_on == (before.contents if before else None):
                for key, arrays in models.items():
                    self._insert("models", speaker_id=speaker_id, key=key, arrays=pack(arrays))

    def remove_recording(self, recording_id: int) -> None:
        """A speaker goes with their last recording."""
        with self._change():
            (speaker_id,) = self._recording_row("speaker_id", recording_id)
            self._rows("DELETE FROM recordings WHERE id = ?", recording_id)
            self._update_contents(speaker_id)

    def rename(self, old: str, new: str) -> None:
        new = clean_name(new)
        with self._change():
            speaker, holder = self.speaker(old), self.find(new)
            if holder and holder.id != speaker.id:
                raise SpeakerIdError(f'"{holder.name}" is enrolled already. Merge the two if they are one person.')
            self._rows("UPDATE speakers SET name = ?, name_key = ? WHERE id = ?", new, name_key(new), speaker.id)

    def merge(self, source: str, into: str) -> None:
        """Give all of `source`'s recordings to `into`, and delete `source`."""
        with self._change():
            source_id, into_id = self.speaker(source).id, self.speaker(into).id
            if source_id == into_id:
                raise SpeakerIdError("Choose two different speakers to merge.")
            self._rows("UPDATE OR IGNORE recordings SET speaker_id = ? WHERE speaker_id = ?", into_id, source_id)
            self._rows("DELETE FROM speakers WHERE id = ?", source_id)
            self._update_contents(into_id)

    def delete(self, name: str) -> None:
        """Overwrite the speaker's name, recordings and models with zeros."""
        with self._change():
            self._rows("DELETE FROM speakers WHERE id = ?", self.speaker(name).id)

    def verifiers(self) -> dict[str, Verifier]:
        rows = self._rows(
            "SELECT name, verifier_method, verifier_threshold FROM speakers WHERE verifier_threshold NOT NULL"
        )
        return {name: Verifier(method, threshold) for name, method, threshold in rows}

    def set_verifier(self, name: str, verifier: Verifier | None) -> None:
        values = (verifier.method, float(verifier.threshold)) if verifier else (None, None)
        with self._change():
            query = "UPDATE speakers SET verifier_method = ?, verifier_threshold = ? WHERE id = ?"
            self._rows(query, *values, self.speaker(name).id)

    def models(self, key: str) -> dict[str, Arrays]:
        """The cached models under `key`, by speaker's name, for those who have one."""
        rows = self._rows("SELECT name, arrays FROM speakers JOIN models ON speaker_id = id WHERE key = ?", key)
        return {name: arrays for name, packed in rows if (arrays := unpack(packed)) is not None}

    def save_model(self, speaker: Speaker, key: str, arrays: Arrays) -> None:
        """Cache a model, unless the speaker has changed meanwhile. A read-only or full disk only costs the cache."""
        with suppress(LibraryError), self._database.transaction():
            query = "REPLACE INTO models SELECT id, ?, ? FROM speakers WHERE id = ? AND contents = ?"
            self._rows(query, key, pack(arrays), speaker.id, speaker.contents)

    def keep_models(self, keys: Iterable[str]) -> None:
        """Drop the cached models under every other key."""
        outdated = {key for (key,) in self._rows("SELECT DISTINCT key FROM models")} - set(keys)
        if outdated:
            with suppress(LibraryError), self._database.transaction():
                for key in outdated:
                    self._rows("DELETE FROM models WHERE key = ?", key)

    @contextmanager
    def _change(self) -> Iterator[None]:
        with self._database.transaction():
            yield
            self._rows("UPDATE library SET revision = revision + 1")

    def _insert(self, table: str, **values: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))}) RETURNING rowid"
        return self._rows(query, *values.values())[0][0]

    def _recording_row(self, columns: str, recording_id: int) -> tuple:
        rows = self._rows(
            f"SELECT {columns} FROM recordings JOIN audio ON recording_id = id WHERE id = ?", recording_id
        )
        if not rows:
            raise SpeakerIdError(f"The library has no recording number {recording_id}.")
        return rows[0]

    def _add_recording(self, speaker_id: int, name: str, speech_seconds: float, audio: StoredAudio) -> bool:
        if self._rows("SELECT 1 FROM recordings WHERE speaker_id = ? AND digest = ?", speaker_id, audio.digest):
            return False
        facts = audio._asdict()
        flac = facts.pop("flac")
        recording_id = self._insert(
            "recordings",
            speaker_id=speaker_id,
            name=printable(name),
            added=int(time.time()),
            speech_seconds=float(speech_seconds),
            **facts,
        )
        self._insert("audio", recording_id=recording_id, flac=flac)
        return True

    def _update_contents(self, speaker_id: int) -> None:
        digests = self._rows("SELECT digest FROM recordings WHERE speaker_id = ? ORDER BY id", speaker_id)
        contents = hashlib.sha256("".join(digest for (digest,) in digests).encode()).hexdigest()
        update = "UPDATE speakers SET contents = ? WHERE id = ? AND contents != ? RETURNING id"
        if not digests:
            self._rows("DELETE FROM speakers WHERE id = ?", speaker_id)
        elif self._rows(update, contents, speaker_id, contents):
            self._rows("DELETE FROM models WHERE speaker_id = ?", speaker_id)
