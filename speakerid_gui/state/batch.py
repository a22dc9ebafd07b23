"""Identifying many files: a sortable table that fills as results come."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from engine.models.decision import Verdict
from engine.progress import Progress
from engine.tasks.sources import Failure
from engine.text import printable
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.notices import Notices
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.wording import counted, duration, tooltip

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
COLUMNS = ("File", "Result", "Detail", "Best score", "Speech")


@dataclass(frozen=True, eq=False)
class Row:
    path: Path
    result: Verdict | Failure
    cells: tuple[str, ...]
    sort_keys: tuple[Any, ...]


def _row(path: Path, result: Verdict | Failure, enrolled: bool) -> Row:
    if isinstance(result, Failure):
        words, score, seconds = ("Cannot be read", result.message), None, None
    else:
        words = result.headline, result.detail + (", an enrolled recording" if enrolled else "")
        score, seconds = next(iter(result.scores.values()), None), result.speech_seconds
    words_with_name = (printable(f"{path.parent.name}/{path.name}".lstrip("/")), *words)
    figures = "" if score is None else f"{score:.1f}", "" if seconds is None else duration(seconds)
    numbers = (float("-inf") if number is None else number for number in (score, seconds))
    return Row(path, result, (*words_with_name, *figures), (*map(str.casefold, words_with_name), *numbers))


class Batch(QAbstractTableModel):
    """Sorts itself, since a proxy model would call back into Python for every comparison."""

    changed = Signal()

    def __init__(self, jobs: JobRunner, notices: Notices, library: OpenLibrary) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.total = 0
        self._jobs, self._notices, self._library = jobs, notices, library
        self._column, self._descending = -1, False

    def start(self, paths: list[Path]) -> None:
        recogniser = self._library.recogniser
        if recogniser is None or not self._library.speakers:
            self._notices.caution("Nobody is enrolled yet. Train a voice first, or add the demo voices.")
            return

        def work(progress: Progress) -> Iterator[Row]:
            for path, found in recogniser.identify_all(paths, progress=progress):
                if isinstance(found, Failure):
                    yield _row(Path(path), found, False)
                else:
                    yield _row(Path(path), found.verdict, bool(found.enrolled_as))

        self.clear(total=len(paths))
        self._jobs.stream(work, self._insert, title="Identifying the files", key=self)

    def clear(self, total: int = 0) -> None:
        self._jobs.drop(self)
        self.beginResetModel()
        self.rows, self.total = [], total
        self.endResetModel()
        self.changed.emit()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return COLUMNS[section] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()].cells[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            row = self.rows[index.row()]
            return tooltip(row.cells[index.column()] if index.column() else printable(str(row.path)))
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._column, self._descending = column, order == Qt.SortOrder.DescendingOrder
        if column >= 0:
            self.beginResetModel()
            self.rows.sort(key=lambda row: row.sort_keys[column], reverse=self._descending)
            self.endResetModel()

    def _insert(self, row: Row) -> None:
        place = len(self.rows) if self._column < 0 else self._sorted_place(row.sort_keys[self._column])
        self.beginInsertRows(TOP, place, place)
        self.rows.insert(place, row)
        self.endInsertRows()
        self.changed.emit()
        if len(self.rows) == self.total:
            failures = [row.result.message for row in self.rows if isinstance(row.result, Failure)]
            if failures:
                self._notices.caution(f"{counted(len(failures), 'file')} could not be read.", failures)

    def _sorted_place(self, key: Any) -> int:
        def comes_later(other: Row) -> bool:
            other_key = other.sort_keys[self._column]
            return other_key < key if self._descending else other_key > key

        return bisect_left(self.rows, True, key=comes_later)
