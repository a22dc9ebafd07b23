import json
import os
import pty
import shutil
import subprocess
import sys
import termios

import numpy as np
import openpyxl
import pytest
import soundfile

from engine.audio.files import read_recording
from engine.cli.main import COMMANDS
from engine.models.methods import METHODS

COMMAND = [sys.executable, "-c", "from engine.cli.main import main; main()"]


@pytest.fixture
def clips(demo):
    return demo / "identify"


def enrolled_names(speakerid, *library):
    return {each["name"]: each["recordings"] for each in speakerid(*library, "speakers", "--json").objects}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_help(speakerid, command):
    assert f"\n  {command} " in speakerid("--help").stdout
    assert "Usage:" in speakerid(command, "--help").stdout


def test_train_then_identify(speakerid, demo, clips, tmp_path):
    library = "--library", tmp_path / "new/voices"
    assert "Allison" in speakerid(*library, "train", demo / "enrol").stdout
    speakerid(*library, "train", demo / "enrol")
    assert enrolled_names(speakerid, *library) == {"Allison": 4, "Carlo": 4, "June": 4}
    files = clips / "june-1.opus", clips / "stranger-1.opus"
    june, stranger = speakerid(*library, "identify", "--json", *files).objects
    assert (june["speaker"], june["reason"], set(june["scores"])) == ("June", None, {"Allison", "Carlo", "June"})
    assert (stranger["speaker"], stranger["reason"]) == (None, "stranger")
    assert speakerid(*library, "identify", "--json", files[0]).objects == [june]
    assert "Nobody I know" in speakerid(*library, "identify", *files).stdout


def test_advice_alone_is_no_failure(speakerid, clips):
    assert "Add more speech" in speakerid("train", "--name", "Carlo", clips / "carlo-1.opus").stderr


def test_files_that_belong_to_no_speaker_are_pointed_out(speakerid, clips, tmp_path):
    (tmp_path / "Carlo").mkdir()
    for name in "Carlo/a.opus", "loose.opus":
        shutil.copy(clips / "carlo-1.opus", tmp_path / name)
    assert "Left out 1 file in no speaker's sub-folder, such as loose.opus" in speakerid("train", tmp_path).stderr


def test_a_bad_file_does_not_stop_training(speakerid, clips, tmp_path):
    (tmp_path / "bad.wav").write_text("text")
    result = speakerid("train", "--name", "Carlo", tmp_path / "bad.wav", clips / "carlo-1.opus", status=1)
    assert "bad.wav" in result.stderr.splitlines()[-1]
    assert enrolled_names(speakerid) == {"Carlo": 1}


@pytest.mark.parametrize("command", [["identify"], ["verify", "carlo"], ["analyze"]])
def test_files_keep_their_spelling_and_failures_come_last(speakerid, enrolled, clips, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for folder in "full", "void":
        (tmp_path / folder).mkdir()
    odd = os.fsdecode(b"full/caf\xe9\x1b:1.opus")
    shutil.copy(clips / "carlo-1.opus", odd)
    result = speakerid(*command, "--json", "void", "absent.wav", f"./{odd}", "./full/", status=1)
    lines = [(line["file"], "error" in line) for line in result.objects]
    assert lines == [("void", True), ("absent.wav", True), (f"./{odd}", False), (f"./{odd}", False)]
    assert "absent.wav" in result.stderr.splitlines()[-1]
    assert "\x1b" not in speakerid(*command, odd).output


def test_verify_accepts_rejects_or_stays_undecided(speakerid, enrolled, clips, tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(8000), 8000)
    files = clips / "carlo-1.opus", clips / "stranger-1.opus", tmp_path / "silence.wav"
    lines = speakerid("verify", "--json", "CARLO", *files).objects
    assert [(line["claim"], line["decision"]) for line in lines] == [
        ("Carlo", decision) for decision in ("accept", "reject", "undecided")
    ]
    assert "Nobody called" in speakerid("verify", "Zed", files[0], status=1).stderr


def test_an_enrolled_recording_is_pointed_out(speakerid, enrolled, demo):
    assert "itself enrolled for June" in speakerid("identify", demo / "enrol/June/june-enrol-1.opus").stderr


def test_each_channel_can_be_identified(speakerid, enrolled, clips, tmp_path):
    sides = [read_recording(clips / f"{name}-1.opus").samples[:60000] for name in ("carlo", "june")]
    soundfile.write(tmp_path / "call.wav", np.column_stack(sides), 16000)
    lines = [speakerid("identify", "--json", "--channel", side, tmp_path / "call.wav").objects[0] for side in (1, 2)]
    assert [line["speaker"] for line in lines] == ["Carlo", "June"]


def test_identify_exports_its_results(speakerid, enrolled, clips, tmp_path):
    speakerid("identify", clips / "june-1.opus", "absent.wav", "--export", tmp_path / "a.xlsx", status=1)
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)
    assert [row[1:3] for row in rows[1:]] == [("June", "named"), (None, "error")]


def test_timeline_prints_and_exports_rttm(speakerid, enrolled, demo, tmp_path):
    speakerid("rename", "Carlo", "Carlo F")
    printed = speakerid("timeline", "--rttm", demo / "conversation.opus", "--export", tmp_path / "a.rttm").stdout
    assert {"Allison", "Carlo_F", "June"} <= {line.split()[7] for line in printed.splitlines()}
    assert (tmp_path / "a.rttm").read_text() == printed
    assert "Talk time" in speakerid("timeline", demo / "conversation.opus").stdout
    assert len(speakerid("timeline", "--json", demo / "conversation.opus").objects) == len(printed.splitlines())


def test_analyze_reports_speech_and_silence(speakerid, clips, tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(8000), 8000)
    files = clips / "carlo-1.opus", tmp_path / "silence.wav"
    speech, silence = speakerid("analyze", "--json", "--pitch-ceiling", 300, *files).objects
    assert 0 <= speech["endpoints"][0] <= speech["voiced"][0][0] < speech["endpoints"][1] <= speech["duration"]
    assert len(speech["pitch"]["time"]) == len(speech["pitch"]["hz"])
    assert 100 < max(filter(None, speech["pitch"]["hz"])) <= 310
    assert (silence["duration"], silence["endpoints"], silence["voiced"]) == (1, None, [])
    assert " Hz" in speakerid("analyze", *files).stdout


@pytest.mark.parametrize("command", ["analyze", "timeline"])
def test_an_export_never_replaces_its_source(speakerid, clips, tmp_path, command):
    source = shutil.copy(clips / "carlo-1.opus", tmp_path / "a.wav")
    speakerid(command, source, "--export", source, status=2)
    assert source.read_bytes() == (clips / "carlo-1.opus").read_bytes()


@pytest.mark.parametrize("method", METHODS)
def test_changing_the_method_retrains_everybody(speakerid, enrolled, clips, method):
    speakerid("train", "--method", method, "--name", "June", clips / "june-2.opus")
    assert speakerid("settings", "--json").objects[0]["method"] == method
    assert speakerid("identify", "--json", clips / "carlo-1.opus").objects[0]["speaker"] == "Carlo"


def test_settings_are_kept_until_reset(speakerid):
    defaults = speakerid("settings", "--json").objects[0]
    speakerid("settings", "--method", "mfcc", "--components", 4, "--covariance", "full", "--normalisation", "rasta")
    speakerid("settings", "--strictness", "strict", "--pitch-floor", 80, "--noise-reduction")
    assert speakerid("settings", "--json").objects[0] == defaults | {
        "method": "mfcc",
        "components": 4,
        "covariance": "full",
        "normalisation": "rasta",
        "strictness": "strict",
        "pitch_floor_hz": 80,
        "noise_reduction": True,
    }
    assert speakerid("settings", "--reset", "--json").objects[0] == defaults


@pytest.mark.parametrize(
    "arguments",
    [
        "frobnicate",
        "identify",
        "identify --channel 0 a.wav",
        "identify --export a.doc a.wav",
        "train a.wav",
        "train --name unknown a.wav",
        "train --method best .",
        "settings --components 8",
        "settings --pitch-floor 600",
        "analyze --pitch-floor nan a.wav",
        "analyze --export a.csv a.wav b.wav",
        "timeline --rttm --json a.wav",
    ],
)
def test_wrong_usage_has_status_2(speakerid, arguments):
    assert "Error:" in speakerid(*arguments.split(), status=2).stderr


def test_a_missing_or_empty_library_is_explained_once(speakerid, clips, tmp_path):
    assert "does not exist" in speakerid("--library", tmp_path / "typo", "identify", clips, status=1).stderr
    assert not (tmp_path / "typo").exists()
    assert speakerid("identify", clips, status=1).stderr.count("Nobody is enrolled") == 1


@pytest.mark.parametrize(
    ("arguments", "afterwards"),
    [
        ("delete june", {"Allison": 4, "Carlo": 4}),
        ("merge june carlo", {"Allison": 4, "Carlo": 8}),
    ],
)
def test_what_cannot_be_undone_is_confirmed(speakerid, enrolled, arguments, afterwards):
    for answer in "n\n", "\n", "":
        speakerid(*arguments.split(), answer=answer, status=1)
    assert len(enrolled_names(speakerid)) == 3
    speakerid(*arguments.split(), answer="y\n")
    assert enrolled_names(speakerid) == afterwards


def test_recordings_are_listed_extracted_and_removed(speakerid, enrolled, demo, tmp_path):
    first = speakerid("recordings", "--json", "June").objects[0]
    assert first["name"] in speakerid("recordings", "June").stdout
    speakerid("extract", "June", first["number"], tmp_path / "a.wav")
    original = read_recording(demo / "enrol/June" / first["name"])
    np.testing.assert_allclose(read_recording(tmp_path / "a.wav").samples, original.samples, atol=1e-6)
    speakerid("remove", "--yes", "Carlo", first["number"], status=1)
    speakerid("remove", "June", first["number"], answer="n\n", status=1)
    speakerid("remove", "--yes", "June", first["number"])
    assert enrolled_names(speakerid) == {"Allison": 4, "Carlo": 4, "June": 3}


def test_speakers_move_to_another_library_and_are_recognised_there(speakerid, enrolled, clips, tmp_path):
    other = "--library", tmp_path / "other"
    speakerid("export", tmp_path / "two", "June", "carlo")
    speakerid("export", tmp_path / "two", status=1)
    speakerid(*other, "import", tmp_path / "two")
    assert enrolled_names(speakerid, *other) == {"Carlo": 4, "June": 4}
    assert speakerid(*other, "identify", "--json", clips / "june-1.opus").objects[0]["speaker"] == "June"


def test_progress_shows_on_a_terminal_and_stays_out_of_the_results(enrolled, clips):
    terminal, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))
    command = [*COMMAND, "identify", "--json", clips / "june-1.opus"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, stderr=device, check=True).stdout
    assert json.loads(printed)["speaker"] == "June"
    assert b"0% |" in os.read(terminal, 1000)
    os.close(terminal)
    os.close(device)


def test_a_closed_pipe_and_an_ascii_terminal_give_no_traceback(speakerid, enrolled, clips):
    speakerid("rename", "June", "声")
    ascii_only = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert b"\\u58f0" in subprocess.check_output([*COMMAND, "speakers"], env=ascii_only)
    with subprocess.Popen(
        [*COMMAND, "analyze", "--json", clips], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


def test_identifying_loads_nothing_that_it_does_not_need(enrolled, clips):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "identify", clips / "june-1.opus"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"PySide6", "scipy.signal", "sounddevice", "soundfile", "tqdm", "xlsxwriter"}
