"""Short questions that wait for their answer."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QDialog, QDialogButtonBox, QLineEdit, QListWidget, QMessageBox, QWidget

from engine.errors import SpeakerIdError
from engine.library.names import clean_name
from speakerid_gui.widgets import column, describe, label, show_text


def answer(dialog: QDialog) -> bool:
    """Show a dialog until it closes, and tell whether it was accepted. It lasts until the caller has returned."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def message_box(parent: QWidget, kind: QMessageBox.Icon, text: str, detail: str) -> QMessageBox:
    box = QMessageBox(kind, "SpeakerID", text, parent=parent)
    box.setInformativeText(detail)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def choose(parent: QWidget, question: str, detail: str, *choices: str, risky: bool = False) -> str | None:
    """One of `choices`, or None for Cancel. Enter means Cancel if the choices are `risky`."""
    box = message_box(parent, QMessageBox.Icon.Warning if risky else QMessageBox.Icon.Question, question, detail)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(cancel if risky else buttons[0])
    answer(box)
    return next((choice for choice, each in zip(choices, buttons, strict=True) if each is box.clickedButton()), None)


def confirm(parent: QWidget, question: str, detail: str, action: str) -> bool:
    """Ask before something that cannot be undone."""
    return choose(parent, question, detail, action, risky=True) is not None


def name_completer(names: QStringListModel, parent: QWidget) -> QCompleter:
    completer = QCompleter(names, parent)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    return completer


def ask_name(parent: QWidget, question: str, action: str, *, name: str = "", known: Sequence[str] = ()) -> str | None:
    """A speaker's name, typed or picked from those `known`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(action)
    dialog.setMinimumWidth(380)
    field = describe(QLineEdit(name, placeholderText="Name"), "Speaker's name")
    field.selectAll()
    problem = label(role="error", wrap=True)
    others = describe(QListWidget(), "Enrolled speakers")
    others.setUniformItemSizes(True)
    others.addItems(list(known))
    others.currentTextChanged.connect(field.setText)

    def accept_if_valid() -> None:
        try:
            field.setText(clean_name(field.text()))
            dialog.accept()
        except SpeakerIdError as error:
            show_text(problem, str(error))

    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.accepted.connect(accept_if_valid)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(label(question, wrap=True), field, others, problem, buttons, margin=16))
    field.setCompleter(name_completer(QStringListModel(list(known), field), field))
    others.setVisible(bool(known))
    problem.hide()
    return field.text() if answer(dialog) else None
