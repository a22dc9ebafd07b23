"""Guided enrolment: whose voice, how much speech there is, and what is wrong with it."""

import numpy as np
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.errors import SpeakerIdError
from engine.library.names import clean_name
from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from speakerid_gui.dialogs.questions import confirm, name_completer
from speakerid_gui.plots.chart import Chart
from speakerid_gui.rows import Row, RowList
from speakerid_gui.state.session import Session
from speakerid_gui.state.takes import Take
from speakerid_gui.theme import SERIES, Theme, pen
from speakerid_gui.widgets import (
    STRETCH,
    Card,
    button,
    column,
    describe,
    icon_button,
    label,
    meter,
    row,
    scrolling,
    set_role,
    show_text,
)
from speakerid_gui.wording import duration

MOST_CURVES = 20


class TrainPanel(Card):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session, self._theme, self._live_seconds = session, theme, 0.0
        self.name = QLineEdit(placeholderText="Name", clearButtonEnabled=True)
        describe(self.name, "Speaker's name", "A new name makes a new speaker; an enrolled one adds to that speaker")
        self._known = QStringListModel(self)
        self.name.setCompleter(name_completer(self._known, self.name))
        self.name_problem = label(role="error", wrap=True)
        self.speech_meter = meter("Usable speech", "Pauses and noise do not count")
        self.speech_text = label(role="muted", wrap=True)
        self.takes = RowList("Recordings to train with")
        self.takes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.remove_button = icon_button("close", "Remove this recording from the list", self._remove)
        QShortcut(QKeySequence.StandardKey.Delete, self.takes, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.advice = label(wrap=True)
        self.learning_chart: Chart | None = None
        self._notes = column(self.advice, STRETCH)
        self.selection_button = button("Train on the selection", "Use only the selected part", self._train_selection)
        self.train_button = button("Train", "Learn this voice from the recordings listed", self.train, role="primary")
        notes = scrolling(self._notes)
        self.setLayout(
            column(
                label("Whose voice is it?", "heading"),
                self.name,
                self.name_problem,
                self.speech_meter,
                self.speech_text,
                row(label("Recordings", "heading"), STRETCH, self.remove_button),
                self.takes,
                notes,
                self.selection_button,
                self.train_button,
                margin=12,
                grow=notes,
            )
        )
        self.name_problem.hide()

        self.name.textChanged.connect(session.takes.set_name)
        self.name.textChanged.connect(self.name_problem.hide)
        self.takes.chosen.connect(lambda take: session.viewer.show(take.source, take.channel))
        session.takes.changed.connect(self._refresh)
        session.library.changed.connect(lambda: self._known.setStringList(session.library.names))
        session.speech_counted.connect(self._count_speech)
        session.recorder.changed.connect(lambda: self._count_speech(0))
        session.training.trained.connect(self._show_learning)
        for signal in (session.jobs.changed, session.recorder.changed, session.viewer.selection_changed):
            signal.connect(self._offer_actions)
        self._refresh()

    def train(self) -> None:
        self._session.recorder.stop()
        if self._has_name():
            self._session.training.train_takes()

    def _train_selection(self) -> None:
        if (selected := self._session.viewer.selected()) and self._has_name():
            self._session.training.enrol(self.name.text(), [selected])

    def _has_name(self) -> bool:
        try:
            clean_name(self.name.text())
        except SpeakerIdError as error:
            show_text(self.name_problem, str(error))
            self.name.setFocus()
            return False
        return True

    def _remove(self) -> None:
        detail = "It has not been trained or saved, so it will be gone for good."
        for take in self.takes.selected:
            if not take.is_only_copy or confirm(self, f"Discard “{take.name}”?", detail, "Discard"):
                was_shown = take is self._session.takes.shown
                self._session.takes.remove([take])
                if self._session.takes.all:
                    self.takes.chosen.emit(self._session.takes.all[-1])
                elif was_shown:
                    self._session.viewer.close()

    def _refresh(self) -> None:
        takes = self._session.takes
        if self.name.text() != takes.name:
            self.name.setText(takes.name)
        self.takes.set_rows(
            [_row(take) for take in takes.all], select=takes.shown or next(iter(self.takes.selected), None)
        )
        self.takes.setFixedHeight(min(len(takes.all), 6) * self.takes.row_height + 2)
        warned = [take for take in (*self.takes.selected, *takes.all) if _warnings(take)]
        if warned:
            self.advice.setText(f"{warned[0].name}\n\n{_warnings(warned[0])}")
        elif takes.all:
            self.advice.setText("Add more recordings if you like, then press Train.")
        else:
            self.advice.setText("None waiting. Press Record, or open or drop files.")
        set_role(self.advice, "warning" if warned else "muted")
        self._count_speech(self._live_seconds)
        self._offer_actions()

    def _count_speech(self, live_seconds: float) -> None:
        self._live_seconds = live_seconds
        seconds = self._session.takes.speech_seconds + live_seconds
        enough = seconds >= ENOUGH_SPEECH_SECONDS
        self.speech_meter.setValue(min(round(100 * seconds / ENOUGH_SPEECH_SECONDS), 100))
        short = f"{min(seconds, ENOUGH_SPEECH_SECONDS - 1):.0f} of {ENOUGH_SPEECH_SECONDS:.0f} s of speech"
        self.speech_text.setText(f"✓ {duration(seconds)} of speech: that is enough" if enough else short)
        set_role(self.speech_meter, "good" if enough else "")
        set_role(self.speech_text, "good" if enough else "muted")

    def _offer_actions(self) -> None:
        session = self._session
        recording = session.recorder.microphone is not None
        self.train_button.setEnabled((bool(session.takes.all) or recording) and not session.training.busy)
        self.selection_button.setVisible(session.viewer.selection is not None and not recording)
        self.remove_button.setVisible(bool(session.takes.all))

    def _show_learning(self) -> None:
        curves = self._session.training.learning_curves
        if curves and self.learning_chart is None:
            self.learning_chart = Chart(self._theme, "EM's learning curve", "EM iteration", "Log-likelihood")
            self.learning_chart.setFixedHeight(190)
            self.learning_chart.getPlotItem().layout.setContentsMargins(0, 12, 4, 0)
            self._notes.insertWidget(1, self.learning_chart)
        if self.learning_chart:
            self.learning_chart.clear()
            self.learning_chart.setVisible(bool(curves))
            for number, curve in enumerate(curves[:MOST_CURVES]):
                self.learning_chart.plot(np.arange(1, len(curve) + 1), curve, pen=pen(SERIES[number % len(SERIES)], 2))


def _warnings(take: Take) -> str:
    if take.review is None:
        return ""
    return take.review.failure or "\n\n".join(f"{tip.problem} {tip.remedy}" for tip in take.review.advice)


def _row(take: Take) -> Row:
    return Row(take, take.name, duration(take.review.speech_seconds) if take.review else "…", _warnings(take))
