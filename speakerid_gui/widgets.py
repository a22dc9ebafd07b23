"""Small widgets and layouts in the window's style. Text in them is never taken for markup."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from speakerid_gui.theme import icon
from speakerid_gui.wording import tooltip

STRETCH = None
Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | None


def set_role(widget: QWidget, role: str) -> None:
    """Choose among the looks in `resources/window.qss`."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def describe(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give a widget its name for screen readers, and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip))
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:
        result.setMinimumWidth(40)  # Or one long word, such as a path, would widen the window.
    return result


def show_text(target: QLabel, text: str) -> None:
    """Set a label's text, and give up its room if there is none."""
    target.setText(text)
    target.setVisible(bool(text))


class ElidedLabel(QLabel):
    """One line that gives way when there is no room, with the whole text in its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(text: str, tip: str, clicked: Callable[[], object] | None = None, *, role: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=True)  # So that Enter presses it: Space is for playing.
    result.setProperty("role", role)
    result.setToolTip(tooltip(tip))
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def icon_button(icon_name: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    result = QToolButton()
    result.setIcon(icon(icon_name))
    describe(result, name, name)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def combo_box(name: str, tip: str, characters: int = 10) -> QComboBox:
    """A choice whose width does not depend on what is in it."""
    result = QComboBox(minimumContentsLength=characters)
    result.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    describe(result, name, tip)
    return result


def meter(name: str, tip: str) -> QProgressBar:
    """A thin bar that runs from 0 to 100."""
    result = QProgressBar(textVisible=False, value=0)
    describe(result, name, tip)
    return result


def row(*parts: Part, spacing: int = 8, margin: int = 0, grow: Part = None) -> QBoxLayout:
    """`parts` from left to right. `grow` is the one that takes the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margin, grow)


def column(*parts: Part, spacing: int = 8, margin: int = 0, grow: Part = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margin, grow)


def holder(layout: QLayout) -> QWidget:
    result = QWidget()
    result.setLayout(layout)
    return result


class Card(QFrame):
    """A rounded surface."""

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self.setProperty("role", "card")
        if layout is not None:
            self.setLayout(layout)


def scrolling(layout: QLayout) -> QScrollArea:
    result = QScrollArea(widgetResizable=True)
    result.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    result.setWidget(holder(layout))
    return result


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margin: int, grow: Part) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box
