import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QHelpEvent, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QProgressBar,
    QToolTip,
)

from speakerid_gui.crashes import CrashReporter, log_path
from speakerid_gui.theme import DARK, LIGHT
from speakerid_gui.window import MainWindow
from speakerid_gui.wording import clock, duration

MARKUP = "<h1>R&D</h1><img src=x>"


def plain(markup):
    document = QTextDocument()
    document.setHtml(markup)
    return document.toPlainText()


def test_a_name_that_holds_markup_stays_text(demo_user, demo):
    user = demo_user
    user.click_row(user.window.speakers.list, 1)
    user.will_type(MARKUP)
    user.menu("Edit", "Selected", "Rename")
    user.drop(demo / "identify/carlo-1.opus")
    assert user.headline == MARKUP
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText
        for each in user.window.findChildren(QLabel)
        if MARKUP in each.text()
    )
    assert "R&&D" in user.identify.add_named_button.text()
    assert MARKUP in user.plots.pitch.caption.textItem.toPlainText()
    surface, point = user.window.speakers.list.viewport(), QPoint(50, 10)
    QApplication.sendEvent(surface, QHelpEvent(QEvent.Type.ToolTip, point, surface.mapToGlobal(point)))
    assert plain(QToolTip.text()) == MARKUP

    def check(box):
        formats = {each.textFormat() for each in box.findChildren(QLabel) if MARKUP in each.text()}
        box.reject()
        assert formats == {Qt.TextFormat.PlainText}

    user.click_row(user.window.speakers.list, 0)
    user.will_type(MARKUP + " too")
    user.will(check)
    user.menu("Edit", "Selected", "Merge")


def test_a_long_name_does_not_stretch_the_window(demo_user, demo):
    demo_user.click_row(demo_user.window.speakers.list, 1)
    demo_user.will_type("W" * 255)
    demo_user.menu("Edit", "Selected", "Rename")
    demo_user.drop(demo / "identify")
    demo_user.click_row(demo_user.window.workbench.batch_table.table, 3)
    demo_user.click(demo_user.identify.add_named_button)
    demo_user.click(demo_user.identify.timeline_button)
    assert demo_user.window.size().toTuple() == (1280, 690)


def test_every_control_has_a_name_for_screen_readers(demo_user):
    for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QProgressBar):
        for control in demo_user.window.centralWidget().findChildren(kind):
            is_part_of_qt = control.window() is not demo_user.window or isinstance(
                control.parent(), QAbstractItemView | QLineEdit
            )
            is_part_of_qt |= control.parent() is demo_user.window.tabs
            assert is_part_of_qt or control.accessibleName() or control.text(), control


def test_no_shortcut_is_used_twice(user):
    keys = [key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 20


def test_appearance_and_geometry_are_remembered(user):
    assert user.window.palette().window().color().name() == LIGHT.window
    user.menu("View", "Appearance", "Dark")
    assert user.plots.stack.backgroundBrush().color().name() == DARK.surface
    user.window.resize(1280, 611)
    user.window.close()
    later = MainWindow()
    assert later.palette().window().color().name() == DARK.window
    assert later.height() == 611
    later.close()
    later.deleteLater()


@pytest.mark.parametrize("where", ["worker", "slot"])
def test_an_unexpected_exception_is_logged_and_shown_and_the_program_carries_on(demo_user, demo, monkeypatch, where):
    reporter = CrashReporter(demo_user.window)
    monkeypatch.setattr(sys, "excepthook", reporter.report)
    if where == "worker":
        demo_user.session.jobs.run(lambda progress: 1 / 0)
    else:
        QTimer.singleShot(0, lambda: 1 / 0)
    demo_user.wait(reporter.dialog.isVisible)
    assert "ZeroDivisionError" in log_path().read_text()
    assert str(log_path()) in reporter.dialog.informativeText()
    demo_user.drop(demo / "identify/june-1.opus")
    assert demo_user.headline == "June"


def test_the_program_starts_without_its_heavy_modules_and_quits(tmp_path):
    script = (
        "import sys; from speakerid_gui.main import launch\n"
        "application, window = launch(None, [])\n"
        "window.session.library.changed.connect(window.close)\n"
        "application.exec()\n"
        "print(window.session.library.library.path.name, *{'scipy', 'av', 'sounddevice'} & sys.modules.keys())"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True)
    assert ended.stdout.split() == ["library.speakerid"]
    assert "leaked" not in ended.stderr


def test_times_read_naturally():
    assert [duration(s) for s in (0.44, 9.96, 119.6, 3599, 4000)] == [
        "0.4 s",
        "10 s",
        "2 min",
        "1 h 0 min",
        "1 h 7 min",
    ]
    assert [clock(59.999, 2), clock(65.25, 1), clock(3723)] == ["1:00.00", "1:05.2", "1:02:03"]
