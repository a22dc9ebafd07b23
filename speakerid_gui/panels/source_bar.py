"""Where sound comes from, for Train and Identify alike: the microphone, files, or an earlier take."""

import math
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from engine.audio.folders import typed_path
from speakerid_gui.dialogs.files import choose_audio, choose_folder
from speakerid_gui.state.session import Mode, Session
from speakerid_gui.state.training import DEMO
from speakerid_gui.theme import icon
from speakerid_gui.widgets import button, combo_box, describe, icon_button, meter, row, set_role
from speakerid_gui.wording import caption, duration

METER_RANGE_DB = 60
METER_FALL = 6
CLIPPING_PEAK = 0.99


class SourceBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, recorder = session, session.recorder
        self.record_button = button("Record", "Record from the microphone (Ctrl+R)", session.toggle_recording)
        self.listen_button = button("Listen", "Name whoever is speaking, live (Ctrl+L)", session.toggle_listening)
        for each in (self.record_button, self.listen_button):
            each.setMinimumWidth(96)
        self.open_button = button("Open", "Open files, a folder or a demo clip", role="menu")
        self.open_button.setIcon(icon("open"))
        self.open_button.setMenu(self._make_open_menu())
        self.takes_button = button("Takes", "Your latest recordings, kept until the window closes", role="menu")
        self.takes_button.setMenu(QMenu(self))
        self.path = QLineEdit(placeholderText="or type a file name and press Enter")
        describe(self.path, "File name", "A file or a folder. You can also drop them on the window.")
        self.devices = combo_box("Microphone", "The microphone to record from", 17)
        self.scan_button = icon_button("rescan", "Scan for microphones again", recorder.scan)
        self.level = meter("Input level", "The input level. It turns red when the sound is too loud.")
        self.level.setFixedWidth(64)
        sources = self.record_button, self.listen_button, self.open_button, self.takes_button, self.path
        self.setLayout(row(*sources, row(self.devices, self.scan_button, self.level, spacing=2), grow=self.path))

        self.path.returnPressed.connect(self._open_typed)
        self.devices.activated.connect(lambda: recorder.choose(self.devices.currentData()))
        recorder.devices_changed.connect(self._list_devices)
        recorder.captured.connect(self._show_level)
        session.identifying.takes_changed.connect(self._list_takes)
        for signal in (recorder.changed, session.mode_changed):
            signal.connect(self._refresh)
        self._list_devices()
        self._refresh()

    def open_files(self) -> None:
        self._open(choose_audio(self))

    def open_folder(self) -> None:
        folder = choose_folder(self, "Open a folder of recordings")
        self._open([folder] if folder else [])

    def _open(self, paths: list[Path]) -> None:
        if paths:
            self._session.open(paths)

    def _open_typed(self) -> None:
        if self.path.text().strip():
            self._open([typed_path(self.path.text())])
            self.path.selectAll()

    def _make_open_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("&Files…", self.open_files)
        menu.addAction("F&older…", self.open_folder)
        clips = menu.addMenu("&Demo Clips")
        for path in sorted((DEMO / "identify").iterdir()):
            clips.addAction(path.stem.replace("-", " ").title(), partial(self._open_demo, path))
        clips.addSeparator()
        clips.addAction("All of Them", partial(self._open_demo, DEMO / "identify"))
        clips.addAction("A Conversation", partial(self._open_demo, DEMO / "conversation.opus"))
        return menu

    def _open_demo(self, path: Path) -> None:
        self._session.set_mode(Mode.IDENTIFY)
        self._open([path])

    def _list_devices(self) -> None:
        recorder = self._session.recorder
        self.devices.clear()
        self.devices.addItem(icon("microphone"), "No microphone" if recorder.device_problem else "Default microphone")
        for name in recorder.devices:
            self.devices.addItem(icon("microphone"), name, name)
        self.devices.setCurrentIndex(self.devices.findData(recorder.device) if recorder.device else 0)
        describe(self.devices, "Microphone", recorder.device_problem or "The microphone to record from")

    def _list_takes(self) -> None:
        menu = self.takes_button.menu()
        menu.clear()
        for take in self._session.identifying.takes:
            menu.addAction(caption(f"{take.name} ({duration(take.seconds)})"), partial(self._session.show, take))
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        capturing, listening = session.recorder.microphone is not None, session.listening.active
        _toggle(self.record_button, "Record", "record", live=capturing and not listening)
        _toggle(self.listen_button, "Listen", "listen", live=capturing and listening)
        self.listen_button.setVisible(session.mode is Mode.IDENTIFY)
        self.takes_button.setVisible(session.mode is Mode.IDENTIFY and bool(session.identifying.takes))
        self.devices.setEnabled(not capturing)
        self.level.setValue(0)

    def _show_level(self, samples: np.ndarray) -> None:
        peak = float(np.abs(samples).max())
        level = 100 + 100 * 20 * math.log10(min(peak + 1e-9, 1)) / METER_RANGE_DB
        self.level.setValue(max(round(level), self.level.value() - METER_FALL, 0))
        set_role(self.level, "error" if peak >= CLIPPING_PEAK else "good")


def _toggle(target: QPushButton, text: str, icon_name: str, *, live: bool) -> None:
    target.setText("Stop" if live else text)
    target.setIcon(icon("stop-live" if live else icon_name))
    set_role(target, "live" if live else "")
