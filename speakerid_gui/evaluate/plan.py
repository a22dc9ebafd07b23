"""Choosing the voices, the methods and the numbers of components."""

from enum import IntEnum
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from engine.models.methods import METHODS
from engine.tasks.evaluation.study import USUAL_COMPONENTS
from speakerid_gui.dialogs.files import choose_folder
from speakerid_gui.widgets import button, combo_box, row


class Voices(IntEnum):
    LIBRARY = 0
    LIBRARY_AND_TEST_FOLDER = 1
    FOLDER = 2
    TWO_FOLDERS = 3


VOICES = ("This library", "This library and a test folder", "A folder of speakers", "Training and test folders")


class TickMenu(QMenu):
    """Stays open while things are ticked."""

    def __init__(self, parent: QWidget, titles: dict, *, ticked: bool) -> None:
        super().__init__(parent)
        self.choices = {value: QAction(title, self, checkable=True, checked=ticked) for value, title in titles.items()}
        self.addActions(list(self.choices.values()))

    @property
    def ticked(self) -> list:
        return [value for value, action in self.choices.items() if action.isChecked()]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


def menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    result = button(text, tip, role="menu")
    result.setMenu(menu)
    return result


class Plan(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.voices = combo_box("Voices", "What to train and test on. Folders are asked for when you evaluate.", 22)
        self.voices.addItems(VOICES)
        self.methods = TickMenu(self, {name: f"{name}: {each.title}" for name, each in METHODS.items()}, ticked=True)
        self.components = TickMenu(self, {count: f"{count} components" for count in USUAL_COMPONENTS}, ticked=False)
        self._methods_button = menu_button("", "The methods to compare", self.methods)
        tip = "The sizes of mixture to try for the papers' methods. With none ticked, each has its usual size."
        self._components_button = menu_button("", tip, self.components)
        self.setLayout(row(self.voices, self._methods_button, self._components_button))
        for signal in (self.voices.activated, self.methods.triggered, self.components.triggered):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def needs_library(self) -> bool:
        return self.voices.currentIndex() in (Voices.LIBRARY, Voices.LIBRARY_AND_TEST_FOLDER)

    @property
    def needs_folders(self) -> bool:
        return self.voices.currentIndex() != Voices.LIBRARY

    def ask_for_folders(self) -> tuple[Path | None, list[Path]] | None:
        """The folder to train on, unless it is the library, and those to test on. None if the user thinks again."""
        training = None
        if not self.needs_library and not (training := choose_folder(self, "The folder of speakers to train on")):
            return None
        if self.voices.currentIndex() in (Voices.LIBRARY, Voices.FOLDER):
            return training, []
        test = choose_folder(self, "The folder of speakers to test on")
        return (training, [test]) if test else None

    def _refresh(self) -> None:
        count = len(self.methods.ticked)
        self._methods_button.setText(f"Methods: {'all' if count == len(METHODS) else count}")
        self._components_button.setText(f"Components: {', '.join(map(str, self.components.ticked)) or 'usual'}")
        self.changed.emit()
