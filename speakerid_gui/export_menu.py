"""File > Export."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from engine.audio.files import WRITTEN_FORMATS, write_recording
from engine.tasks.export import write_pitch_csv, write_voiced_audio
from engine.tasks.labels import write_audacity_labels, write_rttm, write_textgrid
from speakerid_gui.dialogs.files import choose_destination
from speakerid_gui.panels.workbench import Workbench
from speakerid_gui.plots.chart import export_image
from speakerid_gui.state.session import Session

AUDIO_FORMATS = {suffix: f"{name} audio" for suffix, name in WRITTEN_FORMATS.items()}


class ExportMenu(QMenu):
    def __init__(self, session: Session, workbench: Workbench) -> None:
        super().__init__("&Export", workbench)
        self._session, self._workbench, viewer = session, workbench, session.viewer
        self._needs: dict[QAction, Callable[[], object]] = {}
        for text, write, formats in (
            ("Labels as &RTTM…", write_rttm, {".rttm": "RTTM"}),
            ("Labels as a Praat &TextGrid…", write_textgrid, {".TextGrid": "Praat TextGrid"}),
            ("Labels for &Audacity…", write_audacity_labels, {".txt": "Audacity labels"}),
        ):
            self._add(text, partial(self._labels, write, formats), lambda: viewer.analysis)
        self._add("&Pitch as CSV…", self._pitch, lambda: viewer.analysis)
        self._add("Plots as an &Image…", self._image, lambda: viewer.analysis and workbench.signal_view.isVisible())
        self.addSeparator()
        self._add("Re&cording as Audio…", self._recording, lambda: viewer.shown)
        self._add("&Selection as Audio…", self._selection, lambda: viewer.selection)
        self._add("&Voiced Parts as Audio…", self._voiced, lambda: viewer.analysis and viewer.analysis.voiced)
        self.addSeparator()
        self._add("Table of R&esults…", workbench.batch_table.export, lambda: session.batch.rows)
        self.aboutToShow.connect(self._offer)

    def _add(self, text: str, export: Callable[[], None], needs: Callable[[], object]) -> None:
        self._needs[self.addAction(text, lambda: export() if needs() else None)] = needs

    def _offer(self) -> None:
        for action, needs in self._needs.items():
            action.setEnabled(bool(needs()))

    def _name(self, ending: str) -> str:
        shown = self._session.viewer.shown
        assert shown is not None
        return f"{Path(shown.recording.name).stem} {ending}"

    def _save(self, what: str, formats: Mapping[str, str], write: Callable[..., object], *contents: object) -> None:
        if path := choose_destination(self._workbench, f"Export the {what}", self._name(what), formats):
            self._session.export(path, lambda path: write(path, *contents))

    def _labels(self, write: Callable[..., None], formats: Mapping[str, str]) -> None:
        self._save("labels", formats, write, self._session.viewer.analysis, self._session.viewer.timeline)

    def _pitch(self) -> None:
        self._save("pitch", {".csv": "Comma-separated values"}, write_pitch_csv, self._session.viewer.analysis)

    def _image(self) -> None:
        export_image(self._session, self._workbench.signal_view.stack, self._name("plots"))

    def _recording(self) -> None:
        if shown := self._session.viewer.shown:
            self._save("audio", AUDIO_FORMATS, write_recording, shown.recording)

    def _selection(self) -> None:
        self._save("selection", AUDIO_FORMATS, write_recording, self._session.viewer.selected())

    def _voiced(self) -> None:
        self._save("voiced parts", AUDIO_FORMATS, write_voiced_audio, self._session.viewer.analysis)
