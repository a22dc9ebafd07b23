"""The settings of the open library."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from engine.analysis.analysis import PITCH_LIMITS_HZ, AnalysisSettings
from engine.analysis.features import Normalisation
from engine.library.settings import Settings
from engine.models.decision import Strictness
from engine.models.methods import METHODS, MOST_COMPONENTS, Method
from engine.models.mixture import Covariance
from engine.tasks.enrol import apply_settings
from speakerid_gui.dialogs.questions import answer
from speakerid_gui.state.session import Session
from speakerid_gui.widgets import STRETCH, Card, column, combo_box, describe, label, row

STRICTNESS = {
    Strictness.LENIENT: "Lenient: names more often, at times a stranger",
    Strictness.BALANCED: "Balanced",
    Strictness.STRICT: "Strict: names only when sure",
}
COVARIANCE = {Covariance.DIAGONAL: "Diagonal", Covariance.FULL: "Full"}
NORMALISATION = {Normalisation.NONE: "None", Normalisation.CMN: "Cepstral mean (CMN)", Normalisation.RASTA: "RASTA"}


def edit_settings(session: Session, parent: QWidget) -> None:
    dialog = SettingsDialog(session.library.settings, parent)
    if answer(dialog) and (settings := dialog.settings()) != session.library.settings:
        session.library.change(
            lambda library, progress: apply_settings(library, settings, progress=progress),
            title="Applying the settings",
        )


class SettingsDialog(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.strictness = _choice("Strictness", "How alike a voice must be to get a name", STRICTNESS.values())
        self.method = _choice("Method", "How voices are compared", (method.title for method in METHODS.values()))
        self._summary = label(role="muted", wrap=True)
        self.components = _number("Components", "Gaussians in each speaker's mixture", 1, MOST_COMPONENTS)
        self.covariance = _choice("Covariance", "Full covariances need much more speech", COVARIANCE.values())
        self.normalisation = _choice("Normalisation", "Takes out the colour of a microphone", NORMALISATION.values())
        self.pitch_floor = _number("Lowest pitch", "Lower it for very deep voices", *PITCH_LIMITS_HZ, " Hz")
        self.pitch_ceiling = _number("Highest pitch", "Raise it for children and singing", *PITCH_LIMITS_HZ, " Hz")
        self.noise_reduction = QCheckBox("Reduce steady noise")
        describe(self.noise_reduction, "Reduce steady noise", "Subtracts the background's spectrum before the cepstra")

        self._form = form = QFormLayout(verticalSpacing=10)
        form.setContentsMargins(14, 14, 14, 14)
        form.addRow("&Strictness", self.strictness)
        form.addRow("&Method", self.method)
        form.addRow(self._summary)
        form.addRow("&Components", self.components)
        form.addRow("Co&variance", self.covariance)
        form.addRow("&Normalisation", self.normalisation)
        form.addRow("Pitch range", row(self.pitch_floor, label("to"), self.pitch_ceiling, STRETCH))
        form.addRow("", self.noise_reduction)
        for title in (form.itemAt(n, QFormLayout.ItemRole.LabelRole) for n in range(form.rowCount())):
            if title and (widget := title.widget()):
                widget.setContentsMargins(0, 6, 8, 0)  # Level with the text in the padded fields.
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel | standard.RestoreDefaults)
        note = label(
            "These belong to the open library. Its speakers are retrained where that is needed.", "muted", wrap=True
        )
        note.setFixedWidth(520)
        layout = column(Card(form), note, buttons, margin=14, spacing=10)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)  # It grows and shrinks with the method's options.
        self.setLayout(layout)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(standard.RestoreDefaults).clicked.connect(lambda: self._show(Settings()))
        self.method.activated.connect(lambda: self._show_method(self._chosen_method()))
        self.pitch_floor.setMaximum(PITCH_LIMITS_HZ[1] // 2)
        self.pitch_ceiling.setMinimum(self.pitch_floor.value() + 1)
        self.pitch_floor.valueChanged.connect(lambda floor: self.pitch_ceiling.setMinimum(floor + 1))
        self._show(settings)

    def settings(self) -> Settings:
        method = replace(
            self._chosen_method(),
            components=self.components.value(),
            covariance=list(COVARIANCE)[self.covariance.currentIndex()],
            normalisation=list(NORMALISATION)[self.normalisation.currentIndex()],
        )
        pitch_range = self.pitch_floor.value(), self.pitch_ceiling.value()
        analysis = AnalysisSettings(*pitch_range, self.noise_reduction.isChecked())
        return Settings(method, list(STRICTNESS)[self.strictness.currentIndex()], analysis)

    def _chosen_method(self) -> Method:
        return list(METHODS.values())[self.method.currentIndex()]

    def _show(self, settings: Settings) -> None:
        self.strictness.setCurrentText(STRICTNESS[settings.strictness])
        self._show_method(settings.method)
        self.pitch_floor.setValue(round(settings.analysis.pitch_floor_hz))
        self.pitch_ceiling.setValue(round(settings.analysis.pitch_ceiling_hz))
        self.noise_reduction.setChecked(settings.analysis.noise_reduction)

    def _show_method(self, method: Method) -> None:
        self.method.setCurrentText(method.title)
        limit = "" if method.calibrated else " It always picks the closest speaker, even for a stranger."
        self._summary.setText(method.summary + limit)
        self.components.setValue(method.components)
        self.covariance.setCurrentText(COVARIANCE[method.covariance])
        self.normalisation.setCurrentText(NORMALISATION[method.normalisation])
        for option in (self.components, self.covariance, self.normalisation):
            self._form.setRowVisible(option, not method.calibrated)


def _choice(name: str, tip: str, titles: Iterable[str]) -> QComboBox:
    box = combo_box(name, tip, 30)
    box.addItems(list(titles))
    return box


def _number(name: str, tip: str, lowest: int, highest: int, unit: str = "") -> QSpinBox:
    box = QSpinBox(minimum=lowest, maximum=highest, suffix=unit)
    box.setKeyboardTracking(False)
    describe(box, name, tip)
    return box
