"""Drives the real window as a person would, answering its real dialogs."""

from collections import deque

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

PATIENCE_MS = 300_000
LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        bench = window.workbench
        self.bar, self.plots, self.train, self.identify = (
            bench.source_bar,
            bench.signal_view,
            bench.train,
            bench.identify,
        )
        self.asked = []
        """The text of every message box that was answered."""
        self.replies = deque()
        self.unexpected = self._refuse
        self._watcher = QTimer(window, interval=5)
        self._watcher.timeout.connect(self._watch_for_dialog)
        self._watcher.start()
        self._answering = set()

    @property
    def notice(self):
        bar = self.window.notice_bar
        return f"{bar.text.text()}\n{bar.details.toPlainText()}" if bar.isVisible() else ""

    @property
    def headline(self):
        return self.identify.headline.text()

    @property
    def speakers(self):
        return [row.text for row in self.window.speakers.list.rows]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        self.wait(lambda: self.session.jobs.idle)
        QApplication.processEvents()

    def click(self, widget, *, settle=True):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT)
        if settle:
            self.settle()

    def click_row(self, view, number):
        index = view.model().index(number, 0)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.settle()

    def pick(self, combo_box, text):
        index = combo_box.findText(text, Qt.MatchFlag.MatchContains)
        assert index >= 0
        combo_box.setCurrentIndex(index)
        combo_box.activated.emit(index)
        self.settle()

    def tab(self, title):
        tabs = self.window.tabs
        index = [tabs.tabText(index) for index in range(tabs.count())].index(title)
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
        self.settle()

    def menu(self, *titles):
        """Choose from the menu bar, by the beginnings of the titles."""
        menu = self.window.menuBar()
        for title in titles:
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(title))
            assert action.isEnabled()
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()
        self.settle()

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.settle()

    def drop(self, *paths, settle=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        if settle:
            self.settle()

    def point_at(self, time, plot=None):
        return QPoint(
            round(self.plots.stack.x_at(time)), round((plot or self.plots.waveform).box.geometry().center().y())
        )

    def drag(self, start, end, button=LEFT):
        """Drag across the plots, between two times."""
        surface, first, last = self.plots.stack.viewport(), self.point_at(start), self.point_at(end)
        QTest.mousePress(surface, button, pos=first)
        QTest.mouseMove(surface, last)
        QTest.mouseRelease(surface, button, pos=last)

    def start_recording(self, button=None):
        self.click(button or self.bar.record_button, settle=False)
        self.wait(lambda: self.session.recorder.microphone.seconds)

    def say(self, microphone, *recordings):
        """Speak into the virtual microphone, and wait until the window has heard it all."""
        speaking = microphone.speak(np.concatenate([each.samples for each in recordings]), recordings[0].rate)
        self.wait(lambda: speaking.poll() is not None)
        self.record_for(0.4)

    def record_for(self, seconds):
        microphone = self.session.recorder.microphone
        until = microphone.seconds + seconds
        self.wait(lambda: microphone.seconds >= until or microphone is not self.session.recorder.microphone)

    def will(self, reply):
        """Queue a function that deals with the next dialog."""
        self.replies.append(reply)

    def will_answer(self, text):
        self.will(lambda box: next(each for each in box.buttons() if text in each.text().replace("&", "")).click())

    def will_type(self, text):
        self.will(lambda dialog: self.type_and_accept(dialog, text))

    def will_choose(self, *paths):
        self.will(lambda dialog: self.choose(dialog, *paths))

    @staticmethod
    def type_and_accept(dialog, text):
        field = dialog.findChild(QLineEdit)
        field.setText(text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    @staticmethod
    def choose(dialog, *paths):
        assert isinstance(dialog, QFileDialog)
        text = str(paths[0]) if len(paths) == 1 else " ".join(f'"{path}"' for path in paths)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(text)
        dialog.accept()

    def _watch_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog not in self._answering:
            self._answering.add(dialog)
            # From another timer, because answering one dialog may open the next, and a timer never interrupts itself.
            QTimer.singleShot(0, dialog, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.asked.append(f"{dialog.text()}\n{dialog.informativeText()}")
        try:
            (self.replies.popleft() if self.replies else self.unexpected)(dialog)
        finally:
            self._answering.discard(dialog)

    def _refuse(self, dialog):
        dialog.done(0)
        raise AssertionError(f"Unexpected dialog: {dialog.windowTitle()} {self.asked[-1:]}")
