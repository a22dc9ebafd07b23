import csv
import json
import stat
import subprocess
import sys

import numpy as np
import openpyxl
import parselmouth
import pytest
from parselmouth.praat import call
from pyannote.database.util import load_rttm

from engine.analysis.analysis import analyse
from engine.audio.files import read_recording
from engine.audio.recording import Recording, Segment
from engine.errors import SpeakerIdError
from engine.models.decision import decide
from engine.models.turns import Timeline, Turn
from engine.tasks.export import export_analysis
from engine.tasks.sources import Failure
from engine.tasks.tables import Table, results_table, write_tables

TIMELINE = Timeline(
    (Turn(Segment(10.0, 12.5), 'Zoë "Z" 声'), Turn(Segment(12.5, 14.0), None), Turn(Segment(15.0, 20.0), "Bo"))
)
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "{=1+1}", "<r><t>x</t></r>", "https://example.org", "007"]


@pytest.fixture(scope="module")
def analysis(demo):
    """Of a selection, so that times of the selection would differ from those of the file."""
    return analyse(read_recording(demo / "conversation.opus").cut(Segment(10, 20)))


def intervals(grid, tier):
    numbers = range(1, call(grid, "Get number of intervals", tier) + 1)
    facts = ("start time", "end time", "label")
    every = [tuple(call(grid, f"Get {fact} of interval", tier, number) for fact in facts) for number in numbers]
    return [interval for interval in every if interval[2]]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_praat_opens_the_textgrid(tmp_path, analysis):
    export_analysis(tmp_path / "a.TextGrid", analysis, TIMELINE)
    grid = parselmouth.read(str(tmp_path / "a.TextGrid"))
    assert intervals(grid, 1) == [(10, 12.5, 'Zoë "Z" 声'), (12.5, 14, "unknown"), (15, 20, "Bo")]
    np.testing.assert_allclose(intervals(grid, 2)[0][:2], analysis.endpoints, atol=1e-6)
    np.testing.assert_allclose([each[:2] for each in intervals(grid, 3)], analysis.voiced, atol=1e-6)


@pytest.mark.parametrize("length", [0, 16000])
def test_silence_gives_an_empty_textgrid_and_no_voiced_audio(tmp_path, length):
    silence = analyse(Recording(np.zeros(length, np.float32), 16000))
    export_analysis(tmp_path / "a.TextGrid", silence)
    assert intervals(parselmouth.read(str(tmp_path / "a.TextGrid")), 2) == []
    with pytest.raises(SpeakerIdError, match="no voiced speech"):
        export_analysis(tmp_path / "a.wav", silence)


def test_pyannote_loads_the_rttm(tmp_path, analysis):
    export_analysis(tmp_path / "a.rttm", analysis, TIMELINE)
    tracks = load_rttm(tmp_path / "a.rttm")["conversation"].itertracks(yield_label=True)
    turns = [(segment.start, segment.end, label) for segment, _, label in tracks]
    assert turns == [(10, 12.5, 'Zoë_"Z"_声'), (12.5, 14, "unknown"), (15, 20, "Bo")]


def test_without_a_timeline_the_rttm_has_endpoints_and_voiced_segments(tmp_path, analysis):
    export_analysis(tmp_path / "a.rttm", analysis)
    annotation = load_rttm(tmp_path / "a.rttm")["conversation"]
    assert [len(annotation.label_timeline(label)) for label in ("speech", "voiced")] == [1, len(analysis.voiced)]


def test_audacity_labels_are_in_order_of_time(tmp_path, analysis):
    export_analysis(tmp_path / "a.txt", analysis, TIMELINE)
    labels = [line.split("\t") for line in (tmp_path / "a.txt").read_text("utf-8").splitlines()]
    assert ["15.000000", "20.000000", "Bo"] in labels
    assert len(labels) == 4 + len(analysis.voiced)
    assert labels == sorted(labels, key=lambda label: float(label[0]))


def test_the_pitch_has_the_files_times_and_gaps_where_unvoiced(tmp_path, analysis):
    export_analysis(tmp_path / "a.csv", analysis)
    pitch = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    assert pitch["time_seconds"][0] == 10
    np.testing.assert_allclose(pitch["pitch_hz"], analysis.f0_hz, atol=0.006)


def test_voiced_audio_is_the_voiced_segments_joined(tmp_path, analysis):
    export_analysis(tmp_path / "a.flac", analysis)
    voiced, first = read_recording(tmp_path / "a.flac"), analysis.recording.cut(analysis.voiced[0]).samples
    assert voiced.seconds == pytest.approx(sum(segment.seconds for segment in analysis.voiced), abs=0.01)
    np.testing.assert_allclose(voiced.samples[50 : len(first) - 50], first[50:-50], atol=1e-6)


def test_text_stays_text_in_a_workbook(tmp_path):
    write_tables(tmp_path / "a.xlsx", [Table("T", FORMULAS, [FORMULAS, [np.float32(-1.5), 2, None, np.nan]])])
    heading, text, numbers = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    for row in heading, text:
        assert [(cell.value, cell.data_type, cell.hyperlink) for cell in row] == [(f, "s", None) for f in FORMULAS]
    assert [cell.value for cell in numbers[:4]] == [-1.5, 2, None, None]


def test_any_title_gets_a_sheet_of_its_own(tmp_path):
    titles = ["a/b:c", "A?B*C", "x" * 40, "x" * 41, "'quoted'", "", "History"]
    write_tables(tmp_path / "a.xlsx", [Table(title, ["n"], [[n]]) for n, title in enumerate(titles)])
    assert [sheet["A2"].value for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")] == list(range(len(titles)))


def test_text_stays_text_in_csv_and_numbers_stay_numbers(tmp_path):
    write_tables(tmp_path / "a.csv", [Table("T", ["=a", "Zoë, b"], [[" @x", -1.5], ["a;=1+1", None]])])
    assert csv_rows(tmp_path / "a.csv") == [["'=a", "Zoë, b"], ["' @x", "-1.5"], ["a;'=1+1", ""]]


def test_several_tables_share_a_csv_under_their_titles(tmp_path):
    write_tables(tmp_path / "a.csv", [Table("=One", ["a"], [[1]]), Table("Two", ["b"], [[2]])])
    assert csv_rows(tmp_path / "a.csv") == [["'=One"], ["a"], ["1"], [], ["Two"], ["b"], ["2"]]


def test_results_have_every_score_and_every_failure(tmp_path):
    rows = [("a.wav", decide({"Bo": -4.0, "Ana": 9.0}, 3.0, 2.0)), ("b.wav", Failure("b.wav", "empty"))]
    write_tables(tmp_path / "a.json", [results_table(rows)])
    [table] = json.loads((tmp_path / "a.json").read_text())
    named, failed = (dict(zip(table["columns"], row, strict=True)) for row in table["rows"])
    assert (named["Speaker"], named["Score: Ana"], named["Score: Bo"]) == ("Ana", 9, -4)
    assert (failed["Speaker"], failed["Result"], failed["Detail"]) == (None, "error", "empty")


def test_a_replaced_file_keeps_its_permissions(tmp_path, analysis):
    (tmp_path / "a.csv").touch(0o600)
    export_analysis(tmp_path / "a.csv", analysis)
    assert stat.S_IMODE((tmp_path / "a.csv").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["a.TextGrid", "a.csv", "a.wav"])
def test_an_export_that_runs_out_of_room_spares_the_existing_file(tmp_path, demo, name):
    (tmp_path / name).write_text("earlier work")
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)); import engine.cli.main as m; m.main()"
    )
    command = [sys.executable, "-Bc", code, "analyze", demo / "conversation.opus", "--export", tmp_path / name]
    assert "Cannot write" in subprocess.run(command, capture_output=True, text=True).stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "earlier work"}
