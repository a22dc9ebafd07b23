import numpy as np
import parselmouth
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.audio.files import read_recording
from engine.audio.recording import Segment
from speakerid_gui.state.envelope import Envelope


@pytest.fixture
def viewing(demo_user, demo):
    demo_user.drop(demo / "conversation.opus")
    return demo_user


@pytest.mark.parametrize("span", [Segment(10, 1010), Segment(400, 600), Segment(509.9, 510.3), Segment(509.99, 510.01)])
def test_an_outline_is_small_and_never_loses_a_click(span):
    samples = np.zeros(8_000_000, np.float32)
    samples[4_000_000] = 0.9
    times, values = Envelope(samples, 8000, 10).outline(span, 500)
    assert len(times) <= 2 * 502
    assert values.max() == np.float32(0.9)
    assert times[values.argmax()] == pytest.approx(510, abs=1.5 * span.seconds / 500)


def test_the_wheel_zooms_about_the_pointer_and_every_plot_follows(viewing):
    stack, point = viewing.plots.stack, QPointF(viewing.point_at(30))
    buttons, keys, phase = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        stack.viewport(), QWheelEvent(point, point, QPoint(), QPoint(0, 720), buttons, keys, phase, False)
    )
    assert stack.span.seconds < 10
    assert stack.time_at(point.x()) == pytest.approx(30, abs=0.1)

    before = stack.span.start
    viewing.drag(30, 28, Qt.MouseButton.RightButton)
    assert stack.span.start == pytest.approx(before + 2, abs=0.05)
    assert all(plot.box.viewRange()[0] == pytest.approx(stack.span) for plot in stack.plots if plot.visible)
    picture = viewing.plots.spectrogram.image
    viewing.wait(lambda: 0 < picture.mapRectToParent(picture.boundingRect()).width() < 20)
    viewing.press("Ctrl+0")
    assert stack.span == viewing.session.viewer.shown.recording.span


def test_the_read_out_gives_time_pitch_and_level(viewing):
    longest = max(viewing.session.viewer.analysis.voiced, key=lambda segment: segment.seconds)
    QTest.mouseMove(
        viewing.window.windowHandle(), viewing.plots.stack.mapTo(viewing.window, viewing.point_at(sum(longest) / 2))
    )
    assert all(word in viewing.plots.readout.text() for word in ("Time", "Hz", "dB"))


def test_the_keyboard_selects(viewing):
    for key, modifier in (
        (Qt.Key.Key_Right, Qt.KeyboardModifier.NoModifier),
        (Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier),
    ):
        QTest.keyClick(viewing.plots.stack, key, modifier)
    step = viewing.plots.stack.span.seconds / 50
    assert viewing.session.viewer.selection == pytest.approx((step, 2 * step))


def test_plots_can_be_shown_and_hidden_and_that_is_remembered(viewing, open_window, tmp_path):
    viewing.menu("View", "Plots", "MFCC")
    viewing.menu("View", "Plots", "Spectrogram")
    viewing.wait(lambda: viewing.plots.cepstra[0].image.image is not None)
    assert not viewing.plots.spectrogram.box.isVisible()
    later = open_window(tmp_path / "other").plots
    assert later.cepstra[0].visible
    assert not later.spectrogram.visible


def test_space_plays_the_selection_with_a_moving_playhead(virtual_microphone, viewing):
    overheard, positions = virtual_microphone.overhear(), []
    viewing.session.player.moved.connect(lambda: positions.append(viewing.session.player.playhead))
    viewing.drag(9, 11)
    viewing.press("Space")
    viewing.wait(lambda: None in positions)
    assert positions[:-1] == sorted(positions[:-1])
    assert 8.9 < positions[0] < positions[-2] < 11.1
    viewing.wait(lambda: np.abs(overheard()).max(initial=0) > 0.1)


def test_every_export_writes_its_file(viewing, tmp_path):
    viewing.drag(8, 16)
    for title, name in {
        "Labels as RTTM": "turns",
        "Labels as a Praat": "grid",
        "Labels for Audacity": "labels",
        "Pitch": "pitch",
        "Plots": "plots",
        "Recording": "whole.flac",
        "Selection": "part",
        "Voiced": "voiced",
    }.items():
        viewing.will_choose(tmp_path / name)
        viewing.menu("File", "Export", title)
        assert "Saved" in viewing.notice
    assert "Carlo" in (tmp_path / "turns.rttm").read_text()
    assert "June" in (tmp_path / "labels.txt").read_text()
    assert parselmouth.read(str(tmp_path / "grid.TextGrid")).xmax == pytest.approx(43.08, abs=0.05)
    assert len((tmp_path / "pitch.csv").read_text().splitlines()) > 4000
    whole, part, voiced = (read_recording(tmp_path / name).seconds for name in ("whole.flac", "part.wav", "voiced.wav"))
    assert part == pytest.approx(8, abs=0.2)
    assert part < voiced < whole
    image = QImage(str(tmp_path / "plots.png"))
    assert image.size() == 2 * viewing.plots.stack.size()
    assert len({image.pixel(x, image.height() // 2) for x in range(image.width())}) > 20
