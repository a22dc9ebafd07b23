"""The window with a microphone, through the real PortAudio."""

from itertools import groupby

import pytest

from engine.audio.files import read_recording
from engine.audio.microphone import MUTED
from engine.audio.recording import Segment
from speakerid_gui.state import listening


def test_record_train_and_identify(virtual_microphone, user, demo):
    for name in ("Carlo", "June"):
        user.train.name.setText(name)
        user.start_recording()
        assert user.window.workbench.reading.isVisible()
        user.say(virtual_microphone, read_recording(demo / f"enrol/{name}/{name.lower()}-enrol-2.opus"))
        user.wait(lambda: user.train.speech_meter.value() > 25)
        assert user.window.workbench.live_view.waveform.curve.getData()[1].max() > 0.2
        user.click(user.bar.record_button)
        user.click(user.train.train_button)
    assert user.speakers == ["Carlo", "June"]

    user.tab("Identify")
    user.start_recording()
    user.say(virtual_microphone, read_recording(demo / "identify/carlo-3.opus"))
    user.click(user.bar.record_button)
    user.click(user.identify.identify_button)
    assert user.headline == "Carlo"
    assert not user.identify.enrolled_note.isVisible()

    user.drop(demo / "identify/june-1.opus")
    user.bar.takes_button.menu().actions()[0].trigger()
    user.settle()
    assert user.headline == "Carlo"
    assert user.window.close()


def test_listening_follows_two_voices_and_a_stranger(virtual_microphone, demo_user, demo):
    user, shown = demo_user, []
    revision = user.session.library.library.revision()
    user.session.listening.changed.connect(lambda: shown.append(user.headline))
    user.start_recording(user.bar.listen_button)
    user.say(
        virtual_microphone,
        *(read_recording(demo / f"identify/{name}-2.opus") for name in ("allison", "carlo", "stranger")),
    )
    user.wait(lambda: user.headline == "Listening…")
    names = [name for name, _ in groupby(each for each in shown if each not in ("Listening…", "Nobody I know"))]
    assert names == ["Allison", "Carlo"]
    assert [name for name, _ in groupby(shown)][-2:] == ["Nobody I know", "Listening…"]
    assert {turn.speaker for turn in user.session.listening.history} == {"Allison", "Carlo", None}

    user.click(user.bar.listen_button)
    assert not user.session.identifying.takes
    assert user.session.library.library.revision() == revision


def test_listening_holds_only_the_latest_audio_and_keeps_it_on_request(virtual_microphone, demo_user, monkeypatch):
    monkeypatch.setattr(listening, "KEPT_SECONDS", 0.5)
    demo_user.start_recording(demo_user.bar.listen_button)
    demo_user.record_for(1)
    demo_user.click(demo_user.identify.keep_button)
    assert [take.seconds for take in demo_user.session.identifying.takes] == [0.5]


@pytest.mark.parametrize(("fault", "repair"), [("unplug", "plug_in"), ("freeze", "thaw")])
def test_a_fault_in_mid_recording_keeps_the_take(virtual_microphone, user, demo, fault, repair):
    user.start_recording()
    user.say(virtual_microphone, read_recording(demo / "identify/carlo-1.opus").cut(Segment(0, 1.5)))
    getattr(virtual_microphone, fault)()
    user.wait(lambda: "have been kept" in user.notice)
    user.settle()
    [take] = user.session.takes.all
    assert take.source.peak > 0.1
    assert user.bar.record_button.text() == "Record"

    getattr(virtual_microphone, repair)()
    user.click(user.bar.scan_button)
    assert "Found 1 microphone" in user.notice
    user.start_recording()


def test_the_window_closes_while_the_sound_server_is_frozen(virtual_microphone, demo_user):
    demo_user.start_recording()
    virtual_microphone.freeze()
    demo_user.click(demo_user.bar.scan_button, settle=False)
    assert demo_user.window.close()


def test_a_take_in_train_is_never_discarded_without_asking(virtual_microphone, user, tmp_path):
    user.start_recording()
    user.wait(lambda: MUTED in user.notice)
    user.will_answer("Cancel")
    assert not user.window.close()
    user.settle()
    user.will_answer("Cancel")
    user.click(user.train.remove_button)
    user.tab("Identify")
    user.tab("Train")
    user.will_choose(tmp_path / "another")
    user.menu("File", "New Library")
    user.train.name.setText("Nobody")
    user.click(user.train.train_button)  # Silence cannot be enrolled.
    assert len(user.train.takes.rows) == 1

    user.will_answer("Discard")
    user.click(user.train.remove_button)
    assert not user.train.takes.rows


def test_without_portaudio_files_work_and_it_says_what_to_do(without_portaudio, demo_user, demo):
    assert "libportaudio2" in demo_user.window.workbench.welcome.device_problem.text()
    demo_user.click(demo_user.bar.record_button)
    demo_user.wait(lambda: "libportaudio2" in demo_user.notice)
    demo_user.drop(demo / "identify/june-1.opus")
    assert demo_user.headline == "June"


def test_the_microphone_is_remembered(virtual_microphone, user, open_window, tmp_path):
    user.bar.devices.setCurrentIndex(1)
    user.bar.devices.activated.emit(1)
    assert open_window(tmp_path / "other").bar.devices.currentIndex() == 1
