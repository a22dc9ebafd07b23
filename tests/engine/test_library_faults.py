"""No fault loses a voice, and nothing but a sound library of ours is ever opened."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import numpy as np
import pytest

from engine.errors import Cancelled, SpeakerIdError
from engine.library import database, stored_audio
from engine.library.exchange import export_speakers, import_speakers
from engine.library.library import Library
from engine.writing import write_text
from tests.engine.libraries import add, names, noise, start_python


@pytest.fixture
def path(tmp_path):
    with Library(tmp_path / "voices") as library:
        add(library, "Ana", 1, 2)
        add(library, "Bo", 3)
    return library.path


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def folder_contents(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


KILLER = """
import os, random, signal, time
library.close()
for turn in sys.stdin:
    reader, writer = os.pipe()
    if not (child := os.fork()):
        library = Library(sys.argv[1])
        for seed in range(int(turn) * 1000, int(turn) * 1000 + 999, 3):
            add(library, f"Voice {seed % 4}", seed, seed + 1, seed + 2)
            os.write(writer, b"%d " % seed)
    saved = os.read(reader, 99)
    time.sleep(random.Random(turn).uniform(0, 0.01))
    while int(turn) % 2 and not os.path.exists(sys.argv[1] + "-journal"):
        pass
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(writer)
    print((saved + os.read(reader, 9999)).decode(), flush=True)
    os.close(reader)
"""


def test_a_hundred_kills_lose_nothing(path):
    saved, kills_in_mid_transaction = {1, 2, 3}, 0
    with start_python(KILLER, path) as killer:
        for turn in range(1, 101):
            print(turn, file=killer.stdin, flush=True)
            saved |= {int(seed) + take for seed in killer.stdout.readline().split() for take in range(3)}
            kills_in_mid_transaction += path.with_name("voices-journal").exists()
            with Library(path, create=False) as library:
                assert saved <= {int(stored.name) for name in names(library) for stored in library.recordings(name)}
                assert all(speaker.recordings % 3 == 0 for speaker in library.speakers()[2:])
                assert set(library.models("key")) == set(names(library))
    assert kills_in_mid_transaction > 10
    with Library(path) as library:
        for stored in (stored for name in names(library) for stored in library.recordings(name)):
            np.testing.assert_allclose(library.audio(stored.id).samples, noise(int(stored.name)).samples, atol=1e-6)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("room_bytes", [-100_000, 0, 30_000])
def test_a_full_disk_leaves_the_library_as_it_was(path, room_bytes):
    code = """
import resource
from engine.errors import SpeakerIdError
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]), -1))
library.save_model(library.speaker("Ana"), "large", {"a": np.zeros(100_000)})
try:
    add(library, "Ana", 4, 5, 6)
except SpeakerIdError as error:
    print(error)
"""
    with start_python(code, path, path.stat().st_size + room_bytes) as process:
        assert "disk is full" in process.stdout.read()
    with Library(path) as library:
        assert [library.audio(stored.id).name for stored in library.recordings("Ana")] == ["1", "2"]
        assert set(library.models("key")) == {"Ana", "Bo"}


def test_processes_create_and_fill_one_library_at_once(tmp_path):
    code = "for seed in range(20): add(library, f'Voice {seed % 2}', seed + int(sys.argv[2]))"
    processes = [start_python(code, tmp_path / "new", first) for first in (100, 200, 300)]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0, 0]
    with Library(tmp_path / "new") as library:
        assert [speaker.recordings for speaker in library.speakers()] == [30, 30]


def overwrite(path, start, content):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(content)


def foreign_database(path):
    """With a write-ahead log that any ordinary opening would fold in."""
    with closing(sqlite3.connect(path.with_name("other"))) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES (1)")
        for suffix in "", "-wal":
            shutil.copy(path.with_name(f"other{suffix}"), f"{path}{suffix}")


SPOILERS = {
    "text": (lambda path: path.write_text("Dear diary"), "not a SpeakerID library"),
    "foreign": (foreign_database, "not a SpeakerID library"),
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 2; CREATE TABLE more (x)"), "newer release"),
    "truncated": (lambda path: os.truncate(path, 60_000), "damaged"),
    "catalogue": (lambda path: overwrite(path, 8192, b"\xff" * 4096), "damaged"),
    "middle": (lambda path: overwrite(path, 70_000, bytes(9000)), "damaged"),
    "trigger": (
        lambda path: run_sql(path, "CREATE TRIGGER t AFTER UPDATE ON library BEGIN DELETE FROM speakers; END"),
        "damaged",
    ),
    "endless view": (
        lambda path: run_sql(
            path, "DROP TABLE library; CREATE VIEW library AS WITH r AS (SELECT 1 UNION ALL SELECT * FROM r) SELECT 1"
        ),
        "damaged",
    ),
    "rate": (lambda path: run_sql(path, "UPDATE recordings SET rate = 0"), "damaged"),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_a_file_that_is_not_a_sound_library_is_refused_and_left_untouched(path, kind):
    spoil, message = SPOILERS[kind]
    spoil(path)
    before = folder_contents(path)
    with pytest.raises(SpeakerIdError, match=message):
        Library(path)
    with Library() as own:
        with pytest.raises(SpeakerIdError, match=message):
            import_speakers(own, path)
        assert own.speakers() == []
    assert folder_contents(path) == before


def test_a_large_library_has_its_catalogue_checked(path, monkeypatch):
    monkeypatch.setattr(database, "CHECKED_WHOLE_BYTES", 0)
    Library(path).close()
    SPOILERS["catalogue"][0](path)
    with pytest.raises(SpeakerIdError, match="damaged"):
        Library(path)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE audio SET flac = (SELECT flac FROM audio WHERE recording_id = 3)",
        "UPDATE audio SET flac = substr(flac, 1, 9000)",
        "UPDATE audio SET flac = CAST('fLaC and nothing more' AS BLOB)",
        "UPDATE recordings SET samples = 1e15",
        "UPDATE speakers SET name = 'unknown' WHERE name = 'Bo'",
    ],
)
def test_forged_contents_are_not_imported(path, change):
    run_sql(path, change)
    with Library() as own:
        with pytest.raises(SpeakerIdError):
            import_speakers(own, path)
        assert own.speakers() == []


def test_imported_names_are_only_text_and_models_are_left_behind(path):
    run_sql(path, "UPDATE recordings SET name = '../../escape' || char(27)")
    before = folder_contents(path)
    with Library() as own:
        assert import_speakers(own, path) == ["Ana", "Bo"]
        assert (own.recordings("Bo")[0].name, own.models("key")) == ("../../escape\ufffd", {})
    assert folder_contents(path) == before


def test_a_missing_library_or_a_folder_gets_a_clear_error(tmp_path):
    with pytest.raises(SpeakerIdError, match="does not exist"):
        Library(tmp_path / "absent", create=False)
    with pytest.raises(SpeakerIdError, match="not a SpeakerID library"):
        Library(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_file_is_private_even_if_it_was_made_empty_by_others(path):
    empty = path.with_name("empty")
    empty.touch(0o644)
    with Library(empty), Library(path) as library:
        export_speakers(library, ["Ana"], path.with_name("exported"))
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}


def test_a_deleted_speaker_is_gone_from_the_disk(path):
    flac = stored_audio.encode(noise(7)).flac
    traces = [b"Zebedee", b"zebedee", *(flac[start : start + 32] for start in range(200, len(flac) - 32, 500))]
    with Library(path) as library:
        add(library, "Zebedee", 7)
        assert sum(trace in path.read_bytes() for trace in traces) > 0.9 * len(traces)
        library.delete("Zebedee")
        assert list(folder_contents(path)) == ["voices"]
        assert not any(trace in path.read_bytes() for trace in traces)


def test_an_export_holds_only_the_chosen_and_imports_once(path):
    with Library(path) as library, Library() as other:
        export_speakers(library, ["ana"], path.with_name("ana"))
        assert import_speakers(other, path.with_name("ana")) == import_speakers(other, path.with_name("ana")) == ["Ana"]
        assert [speaker.contents for speaker in other.speakers()] == [library.speaker("Ana").contents]


def test_an_imported_namesake_is_kept_apart(path):
    with Library() as own:
        add(own, "ANA", 50)
        assert import_speakers(own, path) == import_speakers(own, path) == ["Ana (2)", "Bo"]
        assert [speaker.recordings for speaker in own.speakers()] == [1, 2, 1]


def test_a_cancelled_export_leaves_nothing(path):
    def cancel_halfway(fraction, activity):
        if fraction:
            raise Cancelled

    with Library(path) as library, pytest.raises(Cancelled):
        export_speakers(library, ["Ana", "Bo"], path.with_name("both"), progress=cancel_halfway)
    assert list(folder_contents(path)) == ["voices"]


@pytest.mark.parametrize("is_torn", [False, True])
def test_no_export_overwrites_a_library(path, is_torn):
    if is_torn:
        os.truncate(path, 60_000)
    path.with_name("link.csv").symlink_to(path)
    before = folder_contents(path)
    for target in path, path.with_name("link.csv"):
        with pytest.raises(SpeakerIdError, match="is a speaker library"):
            write_text(target, "text")
    assert folder_contents(path) == before
