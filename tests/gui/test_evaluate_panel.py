import shutil
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from engine.library.entries import Verifier
from engine.models.methods import METHODS
from engine.tasks.evaluation.per_speaker import Choice
from speakerid_gui.state.session import Mode

MARKUP = "<b>R&D<br>"


def panel_of(user, *methods):
    user.tab("Evaluate")
    panel = user.window.evaluate
    for name in set(METHODS) - set(methods or METHODS):
        panel.plan.methods.choices[name].trigger()
    return panel


def look_at(panel, view):
    tabs = panel.results.tabs
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(view.title))
    QApplication.processEvents()
    assert view.isVisible()
    return view


@pytest.fixture
def folders(demo, tmp_path):
    """To train and to test on. June has a name like markup, and one clip filed under it is really Carlo's."""
    shutil.copytree(demo / "enrol", tmp_path / "old")
    (tmp_path / "old/June").rename(tmp_path / "old" / MARKUP)
    for name, clip in ((MARKUP, "june-1"), (MARKUP, "carlo-1"), ("Allison", "allison-1")):
        (tmp_path / "new" / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(demo / f"identify/{clip}.opus", tmp_path / "new" / name)
    return tmp_path / "old", tmp_path / "new"


def evaluate_folders(user, folders):
    panel = panel_of(user, "lpcc")
    user.pick(panel.plan.voices, "Training and test")
    for folder in folders:
        user.will_choose(folder)
    user.click(panel.run_button)
    return panel


def test_one_click_evaluates_the_library_and_every_view_can_be_saved(demo_user, tmp_path):
    panel, path = panel_of(demo_user), demo_user.session.library.library.path
    before = path.read_bytes()
    demo_user.click(panel.run_button)
    assert "of 3 speakers" in panel.results.headline.text()
    assert [row[0] for row in panel.results.methods.table.table.rows] == list(METHODS)
    for number in range(panel.results.tabs.count()):
        panel.results.tabs.setCurrentIndex(number)
        demo_user.will_choose(tmp_path / f"{number}.png")
        panel.export_figure.trigger()
        demo_user.settle()
        assert panel.results.view.caption.text()
        assert QImage(str(tmp_path / f"{number}.png")).width() == 2 * panel.results.view.width()
    assert not panel.results.verifiers.apply_button.isEnabled()
    for action, sheet in ((panel.export_results, "Methods"), (panel.export_mixtures, "Carlo")):
        demo_user.will_choose(tmp_path / f"{sheet}.xlsx")
        action.trigger()
        demo_user.settle()
        assert sheet in openpyxl.load_workbook(tmp_path / f"{sheet}.xlsx")
    assert path.read_bytes() == before
    assert demo_user.window.size().toTuple() == (1280, 690)


def test_an_empty_library_says_what_to_do(user):
    panel = panel_of(user)
    assert not panel.run_button.isEnabled()
    assert "at least two speakers" in panel.invitation.text()


def test_cancel_leaves_the_panel_ready(demo_user):
    panel = panel_of(demo_user)
    demo_user.click(panel.run_button, settle=False)
    assert not panel.run_button.isEnabled()
    demo_user.session.jobs.cancel()
    demo_user.settle()
    assert panel.run_button.isEnabled()
    assert not panel.results.isVisible()


def test_clicking_a_mistake_opens_it_in_the_plots(user, folders):
    panel = evaluate_folders(user, folders)
    mistakes = look_at(panel, panel.results.confusions).mistakes
    assert [row[:2] for row in mistakes.table.rows] == [[MARKUP, "Carlo"]]
    user.click_row(mistakes, 0)
    assert user.session.mode is Mode.IDENTIFY
    assert user.session.viewer.shown.recording.name.startswith("carlo-1.opus")
    assert user.session.viewer.analysis is not None


def test_a_name_that_holds_markup_stays_text(user, folders):
    panel = evaluate_folders(user, folders)
    assert {each.textFormat() for each in panel.findChildren(QLabel) if MARKUP in each.text()} == {
        Qt.TextFormat.PlainText
    }
    chart = look_at(panel, panel.results.speakers).chart
    point = chart.mapFromScene(chart.getViewBox().mapViewToScene(QPointF(0, 20)))
    QApplication.sendEvent(chart.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, chart.mapToGlobal(point)))
    shown = QTextDocument()
    shown.setHtml(QToolTip.text())
    assert shown.toPlainText() == f"{MARKUP}: 50 % of 2 clips"


def test_verifiers_are_applied_shown_lapse_and_are_reset(demo_user):
    panel, library = panel_of(demo_user, "robust", "mfcc"), demo_user.session.library.library
    demo_user.click(panel.run_button)
    # Three speakers never give clear evidence, so the finding is put in by hand.
    report, clear = panel.results.report, Choice("Carlo", "clearly better", Verifier("mfcc", 0.5), is_clear=True)
    panel.results.show_report(replace(report, per_speaker=replace(report.per_speaker, choices=(clear,))))
    assert not panel.in_force.isVisible()
    demo_user.click(look_at(panel, panel.results.verifiers).apply_button)
    assert panel.in_force.isVisible()
    assert "Carlo (mfcc at 0.50)" in panel.in_force.text.text()
    assert not panel.results.outdated.isVisible()

    library.delete("June")
    demo_user.wait(lambda: "lapsed" in panel.in_force.text.text())
    assert panel.results.outdated.isVisible()
    demo_user.click(panel.results.verifiers.apply_button)
    assert "Evaluate it again" in demo_user.notice
    demo_user.click(panel.in_force.reset_button)
    assert not panel.in_force.isVisible()
    assert library.verifiers() == {}


def test_opening_another_library_clears_the_results(demo_user, tmp_path):
    panel = panel_of(demo_user, "lpcc")
    demo_user.click(panel.run_button)
    assert panel.export_results.isEnabled()
    demo_user.session.library.open(tmp_path / "other.speakerid", create=True)
    demo_user.settle()
    assert not panel.export_results.isEnabled()
