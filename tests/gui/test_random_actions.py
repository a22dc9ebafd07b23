"""No order of clicks may raise an exception, hang, or leave a thread behind."""

import random
import time

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QSpinBox,
)

from engine.audio.files import read_recording, write_recording
from engine.audio.recording import Segment

ACTIONS = 2500
NAMES = ["Ana", "ana ", "Carlo", "June", "unknown", "", "<b>x</b>", "=1+1", "名前 & co", "W" * 300]
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Tab, Qt.Key.Key_Space]


class Monkey:
    """Uses only what a person could: whatever is visible and enabled. Its files all lie in one folder."""

    def __init__(self, user, microphone, folder, seed):
        self.user, self.microphone, self.folder, self.random = user, microphone, folder, random.Random(seed)
        self.window = user.window
        self.sounds = [folder / "sounds", *sorted((folder / "sounds").rglob("*"))]
        self.speech = read_recording(folder / "sounds/conversation.wav")
        self.speaking = None
        user.unexpected = self.answer

    def act(self):
        weights = {
            self.click: 25,
            self.menu: 22,
            self.row: 10,
            self.combo_box: 5,
            self.type: 6,
            self.drop: 9,
            self.tab: 6,
            self.drag: 8,
            self.key: 3,
            self.speak: 1,
            self.pause: 3,
            self.resize: 1,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        QApplication.processEvents()

    def any(self, kind, within=None):
        """None or one of the usable widgets of a kind."""
        usable = [each for each in (within or self.window).findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.sample(usable, min(len(usable), 1))

    def click(self):
        for button in self.any(QAbstractButton):
            if menu := getattr(button, "menu", lambda: None)():
                self.menu(menu)
            else:
                button.click()

    def menu(self, menu=None):
        usable = [each for each in (menu or self.window.menuBar()).actions() if each.isEnabled() and each.text()]
        for action in self.random.sample(usable, min(len(usable), 1)):
            if action.menu():
                action.menu().aboutToShow.emit()
                self.menu(action.menu())
            elif action.text() != "&Quit":
                action.trigger()

    def row(self):
        for view in self.any(QAbstractItemView):
            click = (
                QTest.mouseClick if isinstance(view, QHeaderView) or self.random.random() < 0.8 else QTest.mouseDClick
            )
            click(view.viewport(), Qt.MouseButton.LeftButton, pos=self.point(view.width(), min(view.height(), 100)))

    def combo_box(self, within=None):
        for box in self.any(QComboBox, within):
            if box.count():
                box.setCurrentIndex(self.random.randrange(box.count()))
                box.activated.emit(box.currentIndex())

    def type(self):
        for field in self.any(QLineEdit):
            is_path = field is self.user.bar.path
            field.setText(
                str(self.random.choice([*self.sounds, "missing.wav"])) if is_path else self.random.choice(NAMES)
            )
            field.returnPressed.emit()

    def drop(self):
        self.user.drop(*self.random.sample(self.sounds, self.random.choice([1, 1, 1, 3])), settle=False)

    def tab(self):
        self.window.tabs.setCurrentIndex(self.random.randrange(self.window.tabs.count()))

    def drag(self):
        surface = self.user.plots.stack.viewport()
        if surface.isVisible():
            button = self.random.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton])
            start = self.point(surface.width(), surface.height())
            end = self.random.choice([start, self.point(surface.width() + 50, surface.height())])
            QTest.mousePress(surface, button, pos=start)
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, button, pos=end)

    def key(self):
        if self.user.plots.isVisible():
            modifier = self.random.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
            QTest.keyClick(self.user.plots.stack, self.random.choice(KEYS), modifier)

    def speak(self):
        if self.speaking is None or self.speaking.poll() is not None:
            self.speaking = self.microphone.speak(self.speech.samples, self.speech.rate)

    def pause(self):
        if self.user.session.recorder.microphone:
            self.user.record_for(0.3)
        else:
            until = time.monotonic() + 1
            self.user.wait(lambda: self.user.session.jobs.idle or time.monotonic() > until)

    def resize(self):
        self.window.resize(self.random.randint(600, 1500), self.random.randint(400, 900))

    def point(self, width, height):
        return QPoint(self.random.randint(1, max(width, 1)), self.random.randint(1, max(height, 1)))

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif self.random.random() < 0.3:
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            choices = [self.folder / name for name in ("a", "b", "c.odd")] if saving else self.sounds
            self.user.choose(dialog, self.random.choice([*choices, *sorted(self.folder.glob("*.speakerid"))]))
        elif dialog.findChild(QSpinBox):
            self.combo_box(dialog)
            for box in self.any(QSpinBox, dialog):
                box.setValue(self.random.choice([1, 4, 90, 300]) if box.suffix() else self.random.randint(1, 8))
            dialog.accept()
        else:
            self.user.type_and_accept(dialog, self.random.choice(NAMES))


@pytest.fixture
def sounds(demo, tmp_path):
    """Short clips, so that the time goes into the window rather than the engine, and some odd files."""
    folder = tmp_path / "sounds"
    for name in ("Allison", "Carlo", "June"):
        (folder / name).mkdir(parents=True)
        for number in (1, 2):
            clip = read_recording(demo / f"identify/{name.lower()}-{number}.opus").cut(Segment(0, 2))
            write_recording(folder / name / f"{number}.wav", clip)
    write_recording(folder / "conversation.wav", read_recording(demo / "conversation.opus").cut(Segment(3, 13)))
    (folder / "empty folder").mkdir()
    (folder / "text.wav").write_text("not sound")
    noise = np.random.default_rng(0).normal(0, 0.1, (8000, 2))
    for name, samples in {"nothing": noise[:0], "blip": noise[:3], "stereo noise": noise, "silence": 0 * noise}.items():
        soundfile.write(folder / f"{name}.wav", samples, 8000)
    return folder


def test_thousands_of_random_actions(virtual_microphone, user, sounds):
    user.will_answer("Train 3")
    user.drop(sounds)
    monkey = Monkey(user, virtual_microphone, sounds.parent, seed=1)
    for _ in range(ACTIONS):
        monkey.act()
    user.session.recorder.stop()
    user.settle()
    user.wait(lambda: user.session.library.speakers == user.session.library.library.speakers())
