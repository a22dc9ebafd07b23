import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from engine.audio.files import read_recording, write_recording
from engine.audio.recording import Recording, Segment
from engine.errors import Cancelled, SpeakerIdError
from engine.library.library import Library
from engine.library.settings import Settings
from engine.models.methods import METHODS
from engine.progress import silent
from engine.tasks.evaluation import study as study_module
from engine.tasks.evaluation.inputs import gather
from engine.tasks.evaluation.report import Report
from engine.tasks.evaluation.splits import split
from engine.tasks.evaluation.study import methods_to_compare, run_study
from engine.tasks.recogniser import Recogniser

NAMES = ("Allison", "Carlo", "June")
QUICK = [METHODS["lpcc"]]


def folder_of(root, **speakers):
    for name, files in speakers.items():
        (root / name).mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, root / name / file.name)
    return root


@pytest.fixture
def takes(demo):
    return {name: sorted((demo / "enrol" / name).iterdir()) for name in NAMES}


@pytest.fixture
def new_speech(demo, tmp_path):
    return folder_of(tmp_path / "new", **{name: demo.glob(f"identify/{name.lower()}-*") for name in NAMES})


def held_out_files(divided):
    return sorted(Path(take.origin.name).name for take in divided.takes if take.fold is not None)


def test_no_model_is_tested_on_audio_that_it_was_trained_on(takes, tmp_path, monkeypatch):
    """Watches what really reaches training and scoring, for whole recordings and for stretches of one."""
    folder = folder_of(tmp_path / "voices", Allison=takes["Allison"], Carlo=takes["Carlo"][:2], June=takes["June"][:1])
    real_train, real_scores, heard = study_module.train, study_module.Gallery.scores, {}

    def train(method, analyses, band, **options):
        return real_train(method, analyses, band, **options) | {"audio": [each.recording for each in analyses]}

    def scores(gallery, analysis):
        clip, models = analysis.recording, gallery._source(analysis.band, silent).values()
        overlaps = any(
            audio.name == clip.name and min(audio.span.end, clip.span.end) - max(audio.span.start, clip.span.start) > 0
            for model in models
            for audio in model["audio"]
        )
        found = real_scores(gallery, analysis)
        heard[np.float32(found["Allison"])] = overlaps
        return found

    monkeypatch.setattr(study_module, "train", train)
    monkeypatch.setattr(study_module.Gallery, "scores", scores)
    study = run_study(gather(folder), QUICK)
    (result,) = study.results
    assert not any(heard[score] for score in result.scores[:, 0])
    assert sum(heard.values()) == result.trained_on.accuracy.clips == result.held_out.accuracy.clips
    assert all(each.clips for each in result.held_out.by_speaker)
    assert any("June" in sentence and "flatters" in sentence for sentence in Report.of(study).cautions)


def test_a_file_in_both_folders_is_not_tested_whatever_its_name_or_speaker(demo, takes, new_speech):
    expected = sorted(file.name for file in new_speech.glob("*/*"))
    shutil.copyfile(takes["Carlo"][0], new_speech / "Carlo/copy.opus")
    shutil.copyfile(takes["June"][1], new_speech / "Allison/misfiled.opus")
    divided = split(gather(demo / "enrol", [new_speech]), silent)
    assert held_out_files(divided) == expected
    assert sorted(Path(name).name for name in divided.repeats) == ["copy.opus", "misfiled.opus"]


def test_an_excerpt_or_a_converted_copy_of_training_audio_is_not_tested(demo, takes, new_speech):
    expected = sorted(file.name for file in new_speech.glob("*/*"))
    for name in NAMES:
        excerpt = read_recording(takes[name][0]).cut(Segment(1.2345, 5))
        write_recording(new_speech / name / "excerpt.wav", replace(excerpt, samples=0.3 * excerpt.samples))
        write_recording(new_speech / name / "converted.flac", read_recording(takes[name][1]).resampled(22050))
    assert held_out_files(split(gather(demo / "enrol", [new_speech]), silent)) == expected


def test_cross_validation_leaves_out_a_recording_that_is_part_of_another(takes, tmp_path):
    folder = folder_of(tmp_path / "voices", **takes)
    write_recording(folder / "June/a part.wav", read_recording(takes["June"][2]).cut(Segment(2.005, 6)))
    assert [Path(name).name for name in split(gather(folder), silent).repeats] == ["a part.wav"]


def test_testing_on_the_training_folder_is_refused(demo):
    with pytest.raises(SpeakerIdError, match="nothing to test on"):
        run_study(gather(demo / "enrol", [demo / "enrol"]), QUICK)


def test_one_speaker_is_refused(takes, tmp_path, speakerid):
    folder = folder_of(tmp_path / "voices", June=takes["June"][:2])
    assert "at least two speakers" in speakerid("evaluate", folder, status=1).stderr


def test_evaluating_leaves_the_library_byte_for_byte_as_it_was(enrolled, speakerid):
    def files():
        return {file.name: file.read_bytes() for file in Path(enrolled).parent.iterdir()}

    before = files()
    printed = speakerid("evaluate", "--per-speaker").stdout
    assert files() == before
    assert all(name in printed for name in (*METHODS, *NAMES, "Keep the default"))


@pytest.mark.parametrize("name", ["robust", "mfcc"])
def test_the_scores_are_those_of_identify_in_either_band(enrolled, new_speech, demo, name):
    write_recording(
        new_speech / "June/call.wav", read_recording(demo / "conversation.opus").resampled(8000).cut((1, 5))
    )
    with Library(enrolled) as library:
        library.save_settings(Settings(METHODS[name]))
        (result,) = run_study(gather(library, [new_speech]), [METHODS[name]]).results
        verdicts = [Recogniser(library).identify(clip.take.origin.name).verdict for clip in result.held_out.clips]
    assert len(verdicts) == 10
    assert np.allclose(result.scores, [[each.scores[name] for name in NAMES] for each in verdicts], atol=0.05)


def test_bad_files_silence_and_strangers_are_accounted_for(demo, new_speech, speakerid):
    (new_speech / "Carlo/broken.wav").write_text("not sound")
    write_recording(new_speech / "Carlo/silence.wav", Recording(np.zeros(32000, np.float32), 16000))
    (new_speech / "June").rename(new_speech / "JUNE")
    folder_of(new_speech, Zed=demo.glob("identify/stranger-*"))
    arguments = demo / "enrol", "--test", new_speech, "--method", "robust", "--json"
    summary, method, *_, failure = speakerid("evaluate", *arguments, status=1).objects
    assert method["new_speech"]["clips"] == 10
    assert method["speakers"] == {"Allison": 1, "Carlo": 0.75, "June": 1}
    assert summary["cautions"] == ["Not trained, and so counted as strangers: Zed."]
    assert failure["file"].endswith("broken.wav")


def test_the_summary_says_who_is_confused_and_who_needs_more_speech(takes, demo, tmp_path):
    training = folder_of(tmp_path / "old", Allison=takes["Allison"], Carlo=takes["Carlo"], June=takes["June"][:1])
    test = folder_of(tmp_path / "new", Carlo=demo.glob("identify/carlo-*"), Allison=[])
    shutil.copyfile(takes["June"][3], test / "Allison/really June.opus")
    report = Report.of(run_study(gather(training, [test]), QUICK))
    assert report.headline.startswith("Fairly reliable")
    assert "75\u00a0% of 4 new clips" in report.headline
    assert report.findings[1:] == [
        "Most often mistaken: Allison for June (1).",
        "Often missed, so add speech from another sitting: Allison.",
        "Under 20\u00a0s of speech, so add more: June.",
    ]
    assert report.cautions == ["There was nothing to test June on."]


def test_methods_and_components_multiply_and_effects_pair_like_with_like(demo, new_speech):
    inputs = gather(demo / "enrol", [new_speech])
    study = run_study(inputs, methods_to_compare(inputs, ["lpcc-voiced", "lpcc-voiced-cmn"], [16, 8]))
    assert [(effect.title, effect.before.label, effect.after.label) for effect in study.effects] == [
        ("CMN", "lpcc-voiced (8)", "lpcc-voiced-cmn (8)"),
        ("CMN", "lpcc-voiced (16)", "lpcc-voiced-cmn (16)"),
    ]
    assert not np.allclose(study.results[0].scores, study.results[1].scores)
    assert len(methods_to_compare(inputs, components=[8, 16, 32])) == 1 + 6 * 3


def test_more_methods_need_no_more_analyses(demo, monkeypatch):
    real, calls = study_module.analyse, []
    monkeypatch.setattr(study_module, "analyse", lambda *given, **options: calls.append(1) or real(*given, **options))
    run_study(gather(demo / "enrol"), QUICK)
    for_one = len(calls)
    run_study(gather(demo / "enrol"), [METHODS[name] for name in ("lpcc", "lpcc-voiced", "mfcc")])
    assert len(calls) == 2 * for_one


@pytest.mark.parametrize("activity", ["Reading", "Training", "Testing"])
def test_every_stage_can_be_cancelled(demo, activity):
    def progress(fraction, doing):
        assert 0 <= fraction <= 1
        if doing.startswith(activity):
            raise Cancelled

    with pytest.raises(Cancelled):
        run_study(gather(demo / "enrol"), QUICK, progress=progress)


def test_exports_keep_a_name_like_a_formula_as_text(takes, tmp_path, speakerid):
    folder = folder_of(tmp_path / "voices", **{"=1+1": takes["Carlo"][:2], "@June": takes["June"][:2]})
    exports = [word for suffix in ("xlsx", "csv", "json") for word in ("--export", tmp_path / f"out.{suffix}")]
    speakerid("evaluate", folder, "--method", "lpcc", "--method", "robust", *exports)
    workbook = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert not any(cell.data_type == "f" for sheet in workbook for row in sheet.rows for cell in row)
    assert [cell.value for cell in workbook["Speakers"]["A"]] == ["Speaker", "=1+1", "@June"]
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text()
    tables = {table["title"]: table for table in json.loads((tmp_path / "out.json").read_text())}
    assert list(tables) == workbook.sheetnames
    assert sum(sum(row[1:]) for row in tables["Confusions lpcc"]["rows"]) == len(tables["Clips"]["rows"])


@pytest.mark.parametrize("method", ["robust", "lpcc-voiced-cmn"])
def test_the_figures_agree_with_the_scoring_tool(shared, tmp_path, speakerid, method):
    bench, small = shared / "speech/bench", tmp_path / "bench"
    for part in ("enroll", "test/room"):
        names = sorted(each.name for each in (bench / "test/room").iterdir())[:5]
        folder_of(small / part, **{name: (bench / part / name).iterdir() for name in names})
    command = f"{sys.executable} -c 'from engine.cli.main import main; main()'"
    arguments = [small, "--command", command, "--method", method, "--only", "identification", "--json"]
    theirs = json.loads(subprocess.check_output([sys.executable, shared / "tools/score.py", *arguments]))["room"]
    ours = speakerid("evaluate", small / "enroll", "--test", small / "test/room", "--method", method, "--json").objects[
        1
    ]
    assert ours["new_speech"]["clips"] == theirs["clips"]
    assert 100 * ours["new_speech"]["share"] == pytest.approx(theirs["accuracy"], abs=0.051)
    assert 100 * ours["eer"] == pytest.approx(theirs["eer"], abs=0.051)
    assert ours["cllr"] == pytest.approx(theirs["cllr"], abs=0.001)
