"""What the library promises, seen through training and recognition."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from engine.errors import Cancelled
from engine.library.entries import Verifier
from engine.library.library import Library
from engine.models.decision import Strictness
from engine.tasks.enrol import enrol_folder
from engine.tasks.recogniser import Recogniser
from tests.engine.libraries import names

FORMAT_1 = Path(__file__).parent / "fixtures/format-1.speakerid"
TELEPHONE_CODECS = {"alaw.wav", "mulaw.wav", "gsm.wav", "phone.amr"}
WATCHED = """
import os, sys
def watch(event, details):
    if event.startswith(("socket.", "tempfile.")) or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
        print("WATCHED", event, details[0], file=sys.stderr)
sys.addaudithook(watch)
from engine.cli.main import main
main()
"""


def model_keys(path):
    with closing(sqlite3.connect(path)) as connection:
        return [key for (key,) in connection.execute("SELECT key FROM models")]


def test_a_format_1_library_opens_whole(tmp_path, demo):
    with Library(shutil.copy(FORMAT_1, tmp_path), create=False) as library:
        assert names(library) == ["Carlo", "June"]
        stored = [each for name in names(library) for each in library.recordings(name)]
        assert [(each.rate, library.audio(each.id).seconds) for each in stored] == [(16000, 5), (8000, 3), (16000, 5)]
        assert library.settings().strictness is Strictness.LENIENT
        assert library.verifiers() == {"June": Verifier("mfcc", 1.5)}
        assert next(iter(Recogniser(library).identify(demo / "identify/june-1.opus").verdict.scores)) == "June"


def test_models_of_another_background_model_are_rebuilt_from_the_recordings(enrolled, demo):
    clip, keys = demo / "identify/carlo-1.opus", model_keys(enrolled)
    with Library() as library:
        before = Recogniser(library).identify(clip).verdict
    with closing(sqlite3.connect(enrolled)) as connection, connection:
        connection.execute("UPDATE models SET key = key || '-older'")
    with Library() as library:
        after = Recogniser(library).identify(clip).verdict
    assert after.speaker == "Carlo"
    assert after.scores == pytest.approx(before.scores, abs=0.05)
    assert sum(key in keys for key in model_keys(enrolled)) >= 3


def test_a_read_only_library_identifies_even_if_its_models_must_be_rebuilt(enrolled, demo):
    with Library() as library:
        library.keep_models([])
    enrolled.chmod(0o400)
    before = enrolled.read_bytes()
    as_ordinary_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    command = [*as_ordinary_user, sys.executable, "-c", "from engine.cli.main import main; main()"]
    assert "very likely" in subprocess.check_output([*command, "identify", demo / "identify/june-1.opus"], text=True)
    assert "is read-only" in subprocess.run([*command, "rename", "June", "J"], capture_output=True, text=True).stderr
    assert enrolled.read_bytes() == before


@pytest.mark.parametrize("stop_at", [0, 0.3, 0.6])
def test_cancelled_training_leaves_each_speaker_whole_or_absent(demo, stop_at):
    def cancel(fraction, activity):
        if fraction >= stop_at:
            raise Cancelled

    with Library() as library:
        with pytest.raises(Cancelled):
            enrol_folder(library, demo / "enrol", progress=cancel)
        assert {speaker.recordings for speaker in library.speakers()} <= {4}
        enrol_folder(library, demo / "enrol")
        assert [speaker.recordings for speaker in library.speakers()] == [4, 4, 4]


def test_no_socket_is_opened_and_nothing_but_the_library_is_written(tmp_path, demo):
    folders = dict.fromkeys(("HOME", "TMPDIR", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"), str(tmp_path))
    for arguments in ("train", demo / "enrol"), ("identify", demo / "identify"), ("delete", "--yes", "June"):
        command = [sys.executable, "-Bc", WATCHED, *arguments]
        done = subprocess.run(command, env=os.environ | folders, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0
        watched = [line for line in done.stderr.splitlines() if line.startswith("WATCHED")]
        assert [line for line in watched if not line.endswith(("library.speakerid", os.devnull))] == []
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == ["library.speakerid"]


def test_every_format_gives_the_right_speaker(shared):
    with Library() as library:
        enrol_folder(library, shared / "speech/bench/enroll")
        recogniser = Recogniser(library)
        verdicts = {path.name: recogniser.identify(path).verdict for path in (shared / "formats/whole").iterdir()}
    assert {name for name, verdict in verdicts.items() if next(iter(verdict.scores)) != "1988"} == set()
    assert {name for name, verdict in verdicts.items() if verdict.speaker != "1988"} - TELEPHONE_CODECS == set()
