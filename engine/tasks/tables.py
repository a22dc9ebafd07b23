"""Exporting tables as a workbook, CSV or JSON. Text stays text, and never becomes a formula."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from engine.errors import SpeakerIdError
from engine.models.decision import Verdict
from engine.tasks.sources import Failure
from engine.text import printable
from engine.writing import known_suffix, replacing

Cell = str | float | None
SHEET_ROWS, SHEET_COLUMNS, SHEET_NAME_LENGTH = 1 << 20, 1 << 14, 31


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def write_tables(path: str | Path, tables: Iterable[Table]) -> None:
    """By the suffix: .xlsx has a sheet for each table, .csv has one below another, and .json has a list."""
    content = _ENCODERS[known_suffix(path, TABLE_SUFFIXES)]([_plain(table) for table in tables])
    with replacing(path) as draft:
        draft.write_bytes(content)


def results_table(rows: Iterable[tuple[str, Verdict | Failure]]) -> Table:
    """A row for each file that was identified, with every speaker's score."""
    results = list(rows)
    names = sorted({name for _, result in results if isinstance(result, Verdict) for name in result.scores})
    columns = ["File", "Speaker", "Result", "Detail", "Speech (s)", "Threshold", *(f"Score: {name}" for name in names)]

    def cells(result: Verdict | Failure) -> list[Cell]:
        if isinstance(result, Failure):
            return [None, "error", result.message, None, None, *[None] * len(names)]
        summary = [result.speaker, result.outcome.value, result.detail]
        return [*summary, result.speech_seconds, result.threshold, *map(result.scores.get, names)]

    return Table("Results", columns, [[str(file), *cells(result)] for file, result in results])


def _plain(table: Table) -> Table:
    def plain(cell: Cell) -> Cell:
        value = cell.item() if isinstance(cell, np.generic) else cell
        if isinstance(value, str):
            return printable(value)
        return value if value is not None and math.isfinite(value) else None

    rows = [[plain(cell) for cell in row] for row in table.rows]
    return Table(printable(table.title), [printable(column) for column in table.columns], rows)


def _json(tables: list[Table]) -> bytes:
    return json.dumps([vars(table) for table in tables], ensure_ascii=False).encode() + b"\n"


def _csv(tables: list[Table]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    for number, table in enumerate(tables):
        if number:
            writer.writerow([])
        if len(tables) > 1:
            writer.writerow([_defused(table.title)])
        writer.writerows(map(_defused, row) for row in (table.columns, *table.rows))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses a local encoding.


def _defused(cell: Cell) -> Cell:
    """An apostrophe before whatever a spreadsheet would run. Where lists use semicolons, a cell can start at one."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", cell) if isinstance(cell, str) else cell


def _workbook(tables: list[Table]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        bold, regular = workbook.add_format({"bold": True}), workbook.add_format()
        taken = {"history"}  # Excel keeps this name for itself.
        for table in tables:
            if len(table.rows) >= SHEET_ROWS or len(table.columns) > SHEET_COLUMNS:
                raise SpeakerIdError(f'"{table.title}" is too large for a worksheet. Export it as CSV.')
            sheet = workbook.add_worksheet(_sheet_name(table.title, taken))
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
            for row, cells in enumerate((table.columns, *table.rows)):
                for column, cell in enumerate(cells):
                    if not isinstance(cell, str):
                        sheet.write(row, column, cell)
                    elif cell.startswith("<r>"):  # XlsxWriter would take it for its own markup.
                        sheet.write_rich_string(row, column, cell[0], regular, cell[1:])
                    else:
                        sheet.write_string(row, column, cell)
            sheet.autofit()
    return content.getvalue()


def _sheet_name(title: str, taken: set[str]) -> str:
    """A name within Excel's rules that is not yet in `taken`, to which it is added."""
    allowed = re.sub(r"[\[\]:*?/\\]", "_", title)
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (_shortened(allowed, SHEET_NAME_LENGTH - len(ending)) + ending for ending in endings)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name


def _shortened(text: str, length: int) -> str:
    """Excel counts UTF-16 units, and allows no apostrophe at either end."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").strip("' ") or "Table"


_ENCODERS = {".xlsx": _workbook, ".csv": _csv, ".json": _json}
TABLE_SUFFIXES = tuple(_ENCODERS)
