import shutil

import numpy as np
import soundfile

from engine.audio.files import read_recording


def test_a_newcomer_reaches_a_name_with_one_click(user):
    user.click(user.window.workbench.welcome.demo_button)
    assert user.speakers == ["Allison", "Carlo", "June"]
    assert user.headline == "Carlo"
    assert user.plots.isVisible()


def test_files_are_trained_under_the_name_typed(user, demo):
    user.will_choose(*sorted((demo / "enrol/June").iterdir()))
    user.menu("File", "Open Recordings")
    assert len(user.train.takes.rows) == 4
    assert "enough" in user.train.speech_text.text()

    user.click(user.train.train_button)
    assert "needs a name" in user.train.name_problem.text()
    user.train.name.setText("June")
    user.click(user.train.train_button)
    assert user.speakers == ["June"]
    assert "4 recordings" in user.notice
    assert not user.train.takes.rows
    assert not user.train.name.text()


def test_a_folder_of_speakers_trains_them_all_and_lists_what_failed(user, demo, tmp_path):
    folder = shutil.copytree(demo / "enrol", tmp_path / "voices")
    (folder / "Carlo" / "broken.wav").write_text("not sound")
    user.will_answer("Train 3 Speakers")
    user.drop(folder)
    assert user.speakers == ["Allison", "Carlo", "June"]
    assert "broken.wav" in user.notice


def test_sub_folders_can_be_one_voice(user, demo, tmp_path):
    shutil.copytree(demo / "enrol/June", tmp_path / "June" / "2021")
    user.will_answer("One Voice")
    user.drop(tmp_path / "June")
    assert len(user.train.takes.rows) == 4
    assert not user.speakers


def test_advice_comes_before_training_and_follows_the_name(demo_user, demo, tmp_path):
    user = demo_user
    user.tab("Train")
    speech = read_recording(demo / "identify/carlo-1.opus")
    soundfile.write(tmp_path / "loud.wav", np.clip(20 * speech.samples, -1, 1), speech.rate)
    user.drop(tmp_path / "loud.wav")
    assert "distorted" in user.train.advice.text()
    user.click(user.train.remove_button)

    user.drop(demo / "identify/carlo-2.opus")
    assert "Carlo" in user.train.advice.text()
    user.train.name.setText("carlo")
    user.settle()
    assert not user.train.takes.rows[0].warning


def test_a_selection_is_enrolled_alone(user, demo):
    user.drop(demo / "conversation.opus")
    user.drag(8.2, 15.7)
    user.train.name.setText("Carlo")
    user.click(user.train.selection_button)
    [stored] = user.session.library.library.recordings("Carlo")
    assert 7.3 < stored.seconds < 7.7


def test_the_chosen_channel_is_the_one_enrolled(user, demo, tmp_path):
    left, right = (read_recording(demo / f"identify/{name}-2.opus") for name in ("june", "carlo"))
    call = np.column_stack([left.samples[: len(right.samples)], right.samples])
    soundfile.write(tmp_path / "call.wav", call, right.rate)
    user.drop(tmp_path / "call.wav")
    user.pick(user.plots.channel, "Channel 2")
    user.train.name.setText("Carlo")
    user.click(user.train.train_button)
    library = user.session.library.library
    [stored] = library.recordings("Carlo")
    assert np.allclose(library.audio(stored.id).samples, right.samples, atol=1e-3)


def test_a_paper_method_shows_its_learning_curve_and_names_the_closest(user, demo):
    def choose_mfcc(dialog):
        user.pick(dialog.method, "Mel cepstra")
        dialog.components.setValue(8)
        dialog.accept()

    user.will(choose_mfcc)
    user.menu("Edit", "Settings")
    assert user.session.library.library.settings().method.components == 8
    user.will_answer("Train 3")
    user.drop(demo / "enrol")
    curves = [item.getData()[1] for item in user.train.learning_chart.listDataItems()]
    assert user.train.learning_chart.isVisible()
    assert len(curves) == 3
    assert all(curve[-1] > curve[0] for curve in curves)

    user.tab("Identify")
    user.drop(demo / "identify/june-1.opus")
    assert user.headline == "June"
    assert "closest match" in user.identify.detail.text()


def test_the_demo_leaves_a_namesake_alone(user, demo):
    user.drop(demo / "identify/stranger-1.opus")
    user.train.name.setText("June")
    user.click(user.train.train_button)
    user.menu("Help", "Add the Demo")
    assert [speaker.recordings for speaker in user.session.library.speakers] == [4, 4, 1]


def test_cancel_and_close_during_training_leave_whole_speakers(open_window, demo, tmp_path):
    for stop in ("cancel", "close"):
        user = open_window(tmp_path / stop)
        user.session.training.enrol_folder(demo / "enrol")
        user.session.jobs.cancel() if stop == "cancel" else user.window.close()
        user.settle()
        speakers = open_window(tmp_path / stop).session.library.speakers
        assert len(speakers) < 3
        assert all(speaker.recordings == 4 for speaker in speakers)
