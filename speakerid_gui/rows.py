"""A list of one-line rows that stays quick with thousands of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from speakerid_gui.theme import colours, icon
from speakerid_gui.wording import tooltip

Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Row(NamedTuple):
    value: Any
    text: str
    note: str = ""
    """Shown at the right, such as a length or a score."""
    warning: str = ""


class RowList(QListView):
    chosen = Signal(object)
    """The value of a row that the user has moved to or clicked."""
    opened = Signal(object)
    """The value of a row after a double click or Enter."""

    row_height, inset = 30, 8

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setProperty("role", "flat")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.rows: Sequence[Row] = ()
        # For screen readers and search by typing. A model written in Python would be called for every row.
        self._model = QStringListModel(self)
        self._quiet = False
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.selectionModel().selectionChanged.connect(self._announce)
        self.activated.connect(lambda index: self.opened.emit(self.rows[index.row()].value))

    @property
    def selected(self) -> list[Any]:
        return [self.rows[index.row()].value for index in self.selectionModel().selectedIndexes()]

    def set_rows(self, rows: Sequence[Row], select: object = None) -> None:
        """Replace the rows, and select the one whose value is `select`."""
        self._quiet = True
        self.rows, texts = rows, [", ".join(filter(None, (row.text, row.note, row.warning))) for row in rows]
        if texts != self._model.stringList():
            self._model.setStringList(texts)
        self.viewport().update()
        place = next((place for place, row in enumerate(rows) if select is not None and row.value == select), -1)
        if place < 0:
            self.clearSelection()
        elif self.selected != [select]:
            self.setCurrentIndex(self._model.index(place))
        self._quiet = False

    def paint_row(self, painter: QPainter, area: QRect, row: Row) -> None:
        painter.setPen(QColor(colours().muted))
        painter.drawText(area, RIGHT, row.note)
        area = area.adjusted(0, 0, -self.fontMetrics().horizontalAdvance(row.note) - 6, 0)
        if row.warning:
            icon("warning").paint(painter, QRect(area.right() - 14, area.center().y() - 7, 15, 15))
            area.setRight(area.right() - 20)
        painter.setPen(QColor(colours().text))
        painter.drawText(area, LEFT, self.fontMetrics().elidedText(row.text, Qt.TextElideMode.ElideRight, area.width()))

    def _announce(self) -> None:
        if not self._quiet and len(selected := self.selected) == 1:
            self.chosen.emit(selected[0])


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, max(self._view.row_height, option.fontMetrics.height() + 6))

    def helpEvent(self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index) -> bool:
        if index.isValid():
            row = self._view.rows[index.row()]
            QToolTip.showText(event.globalPos(), tooltip(f"{row.text}\n{row.warning}".strip()), view)
        return index.isValid()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        inset = self._view.inset
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(colours().accent if focused else Qt.GlobalColor.transparent))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(colours().selected))
        painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        self._view.paint_row(painter, option.rect.adjusted(inset, 0, -inset, 0), self._view.rows[index.row()])
        painter.restore()
