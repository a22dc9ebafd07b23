"""A read-only view of one of the engine's tables."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from engine.tasks.tables import Table
from speakerid_gui.widgets import describe
from speakerid_gui.wording import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
WIDEST_COLUMN = 300


class _Model(QAbstractTableModel):
    table = Table("", (), ())

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = orientation is Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.table.columns[section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        cell = self.table.rows[index.row()][index.column()]
        text = "" if cell is None else cell if isinstance(cell, str) else f"{cell:g}"
        return text if role == Role.DisplayRole else tooltip(text)


class TableView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        describe(self, name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)

    @property
    def table(self) -> Table:
        return self._model.table

    def show_table(self, table: Table, widest_column: int = WIDEST_COLUMN) -> None:
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.resizeColumnsToContents()
        for column in range(len(table.columns) - 1):
            self.setColumnWidth(column, min(self.columnWidth(column) + 8, widest_column))
