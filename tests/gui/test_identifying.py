import csv
import shutil

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.audio.files import read_recording


def test_a_typed_file_name_is_identified_with_the_evidence(demo_user, demo):
    user = demo_user
    user.bar.path.setText(f'"{demo / "identify/june-1.opus"}"')
    QTest.keyClick(user.bar.path, Qt.Key.Key_Return)
    user.settle()
    assert user.headline == "June"
    assert user.window.windowTitle() == "June - SpeakerID"
    assert [row.text for row in user.identify.ranking.rows] == list(user.session.identifying.answer.judgement.scores)
    assert len(user.identify.ranking.rows) == 3
    assert "threshold" in user.identify.threshold.text()
    assert user.plots.pitch.usual_band.isVisible()
    assert [line.value() for line in user.plots.waveform.lines] == list(user.session.viewer.analysis.endpoints)


def test_a_stranger_gets_no_name_and_can_become_a_speaker(demo_user, demo):
    user = demo_user
    user.drop(demo / "identify/stranger-2.opus")
    assert user.headline == "Nobody I know"
    assert "threshold" in user.identify.threshold.text()
    assert not user.identify.add_named_button.isVisible()
    user.will_type("Vera")
    user.click(user.identify.add_button)
    assert user.headline == "Vera"
    assert "This very recording is enrolled for Vera" in user.identify.enrolled_note.text()


def test_one_click_adds_the_recording_to_the_speaker_named(demo_user, demo):
    demo_user.drop(demo / "identify/carlo-1.opus")
    demo_user.click(demo_user.identify.add_named_button)
    assert demo_user.session.library.find("Carlo").recordings == 5
    assert not demo_user.identify.add_named_button.isVisible()


@pytest.mark.parametrize("seconds", [0, 0.001, 2])
def test_silence_of_any_length_is_too_little_speech(demo_user, tmp_path, seconds):
    soundfile.write(tmp_path / "silence.wav", np.zeros(round(seconds * 16000)), 16000)
    demo_user.drop(tmp_path / "silence.wav")
    assert demo_user.headline == "Too little speech"


def test_verify_accepts_and_rejects(demo_user, demo):
    user = demo_user
    user.drop(demo / "identify/carlo-2.opus")
    user.pick(user.identify.question, "Carlo")
    assert user.headline == "Yes, this is Carlo"
    user.pick(user.identify.question, "Allison")
    assert user.headline == "No, this is not Allison"


def test_strictness_moves_the_threshold(demo_user, demo):
    user = demo_user
    user.drop(demo / "identify/allison-1.opus")
    before = user.session.identifying.answer.judgement.threshold
    user.will(lambda dialog: (user.pick(dialog.strictness, "Strict"), dialog.accept()))
    user.menu("Edit", "Settings")
    assert user.session.identifying.answer.judgement.threshold > before
    assert "(strict)" in user.identify.threshold.text()


def test_a_conversation_shows_the_lane_and_an_unknown_stretch_can_be_named(virtual_microphone, demo_user, demo):
    user = demo_user
    user.drop(demo / "conversation.opus")
    assert user.headline == "Several voices"
    assert {row.text for row in user.identify.talk_times.rows} == {"Allison", "Carlo", "June", "unknown"}
    assert not user.identify.add_button.isEnabled()

    QTest.mouseClick(user.plots.stack.viewport(), Qt.MouseButton.LeftButton, pos=user.point_at(27, user.plots.lane))
    start, end = user.session.viewer.selection
    user.wait(lambda: user.plots.stack.playhead.isVisible() and start < user.session.player.playhead <= end)
    assert user.identify.add_button.text() == "Name this voice…"
    user.will_type("Vera")
    user.click(user.identify.add_button)
    assert user.session.viewer.turn_at(27).speaker == "Vera"


def test_identify_works_on_the_selection_and_keeps_the_lane(demo_user, demo):
    user = demo_user
    user.drop(demo / "conversation.opus")
    user.drag(16.3, 22.9)
    user.click(user.identify.identify_button)
    assert user.headline == "June"
    assert "selection" in user.identify.detail.text()
    assert user.plots.lane.visible


def test_each_party_of_a_call_is_identified_by_channel(demo_user, demo, tmp_path):
    left, right = (read_recording(demo / f"identify/{name}-2.opus") for name in ("june", "carlo"))
    soundfile.write(
        tmp_path / "call.wav", np.column_stack([left.samples[: len(right.samples)], right.samples]), right.rate
    )
    demo_user.drop(tmp_path / "call.wav")
    for channel, name in (("Channel 1", "June"), ("Channel 2", "Carlo")):
        demo_user.pick(demo_user.plots.channel, channel)
        assert demo_user.headline == name


def test_a_late_result_for_another_recording_is_dropped(demo_user, demo):
    demo_user.session.viewer.show(demo / "conversation.opus")
    demo_user.wait(lambda: demo_user.session.viewer.analysis)
    demo_user.session.viewer.show(demo / "identify/june-2.opus")
    demo_user.settle()
    assert demo_user.headline == "June"
    assert not demo_user.plots.lane.visible


def test_a_folder_fills_a_table_that_sorts_opens_and_exports(demo_user, demo, tmp_path):
    user, table = demo_user, demo_user.window.workbench.batch_table
    folder = shutil.copytree(demo / "identify", tmp_path / "calls")
    (folder / "broken.mp3").write_text("not sound")
    table.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    user.drop(folder)
    rows = user.session.batch.rows
    assert [row.path for row in rows] == sorted(folder.iterdir(), reverse=True)
    assert "broken.mp3" in user.notice

    table.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    expected = ["Allison"] * 3 + ["Cannot be read"] + ["Carlo"] * 3 + ["June"] * 3 + ["Nobody I know"] * 3
    assert [row.cells[1] for row in rows] == expected
    user.click_row(table.table, 5)
    assert user.headline == "Carlo"
    assert user.plots.name.text() == rows[5].path.name

    user.will_choose(tmp_path / "results.csv")
    user.click(table.export_button)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 13


def test_a_file_that_is_no_sound_is_reported_in_place(demo_user, tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    demo_user.drop(tmp_path / "notes.wav")
    assert "notes.wav" in demo_user.notice


def test_files_on_the_command_line_are_identified(open_window, trained_demo_library, demo, tmp_path):
    user = open_window(shutil.copy(trained_demo_library, tmp_path), demo / "identify/allison-2.opus")
    assert user.headline == "Allison"
