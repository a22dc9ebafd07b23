"""The table of results for many files."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.tasks.sources import Failure
from engine.tasks.tables import results_table, write_tables
from speakerid_gui.dialogs.files import TABLE_FORMATS, choose_destination
from speakerid_gui.state.session import Session
from speakerid_gui.widgets import STRETCH, Card, button, column, describe, icon_button, label, row
from speakerid_gui.wording import counted


class BatchTable(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, batch = session, session.batch
        self.title = label(role="heading")
        self.table = table = describe(QTableView(showGrid=False, wordWrap=False), "Results, one file to a row")
        table.setModel(batch)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for section, width in enumerate((0, 125, 0, 90, 70)):
            header.resizeSection(section, width)
            header.setSectionResizeMode(
                section, QHeaderView.ResizeMode.Fixed if width else QHeaderView.ResizeMode.Stretch
            )
        table.setSortingEnabled(True)
        self.export_button = button("Export…", "Save the table as Excel, CSV or JSON", self.export)
        self.close_button = icon_button("close", "Close the table", batch.clear)
        heading = row(
            self.title, label("Click a row to open it", "muted"), STRETCH, self.export_button, self.close_button
        )
        self.setLayout(column(heading, table, spacing=0, margin=8))
        table.selectionModel().selectionChanged.connect(self._open_selected)
        table.activated.connect(self._open)
        batch.changed.connect(self._count)

    def export(self) -> None:
        results = [(str(each.path), each.result) for each in self._session.batch.rows]
        if path := choose_destination(self, "Export the results", "results", TABLE_FORMATS):
            self._session.export(path, lambda path: write_tables(path, [results_table(results)]))

    def _count(self) -> None:
        done, total = len(self._session.batch.rows), self._session.batch.total
        self.title.setText(("" if done == total else f"{done:,} of ") + counted(total, "file"))

    def _open_selected(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        chosen = self._session.batch.rows[index.row()]
        if isinstance(chosen.result, Failure):
            self._session.notices.problem(chosen.result.message)
        else:
            self._session.show(chosen.path)
