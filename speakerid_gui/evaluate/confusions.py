"""The confusion matrix, beside the mistakes that make it."""

from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QModelIndex, QRectF, Signal
from PySide6.QtGui import QColor

from engine.tasks.evaluation.report import NO_ANSWER, Report
from engine.tasks.evaluation.results import Result
from engine.tasks.evaluation.splits import Clip
from engine.tasks.tables import Table
from speakerid_gui.evaluate.charts import BLUE, ORANGE, NamedChart
from speakerid_gui.evaluate.table_view import TableView
from speakerid_gui.evaluate.view import View
from speakerid_gui.theme import Theme, colours
from speakerid_gui.widgets import column, label, row
from speakerid_gui.wording import clock, counted

MOST_NUMBERED = 14  # speakers; with more, the counts do not fit into the cells
FAINTEST = 0.35  # one mistake among many clips must still show


def clip_title(clip: Clip) -> str:
    return f"{Path(clip.take.origin.name).name}, {clock(clip.span.start)} to {clock(clip.span.end)}"


class ConfusionsView(View):
    title = "Confusions"
    mistake_chosen = Signal(object, str)
    """The clip, and what went wrong with it."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.chart = NamedChart(theme, "Confusion matrix", ["left", "bottom"], "Taken for", "Speaker")
        self.heading, self.mistakes = label(role="heading", wrap=True), TableView("Mistakes")
        self._clips: list[tuple[Clip, str]] = []
        self.mistakes.clicked.connect(self._open)
        self.mistakes.activated.connect(self._open)
        both = row(self.chart, column(self.heading, self.mistakes, spacing=0), spacing=16)
        both.setStretch(0, 8)
        both.setStretch(1, 5)
        self.setLayout(column(self.caption, both, grow=both))

    def draw(self, report: Report, result: Result) -> None:
        speakers, outcomes = report.study.speakers, result.held_out
        answers = [*speakers, NO_ANSWER]
        self.caption.setText(
            f"Whom {result.label} found closest to each clip of new speech. Blue is right and orange is wrong; "
            "point at a cell for its names and count."
        )
        self._draw_matrix(outcomes.confusions, answers)
        wrong = [(outcomes.clips[number], answers[outcomes.said[number]]) for number in outcomes.mistakes]
        self._clips = [
            (clip, f"In the evaluation, {result.label} heard this clip of {clip.take.speaker} as {said}.")
            for clip, said in wrong
        ]
        rows = [[clip.take.speaker, said, clip_title(clip)] for clip, said in wrong]
        self.mistakes.show_table(Table("Mistakes", ["Speaker", "Taken for", "Recording"], rows), widest_column=110)
        self.heading.setText(f"{counted(len(rows), 'mistake')}: click one to open it" if rows else "No mistakes")

    def _draw_matrix(self, counts: np.ndarray, answers: list[str]) -> None:
        counts = counts if counts[:, -1].any() else counts[:, :-1]
        rows, columns = counts.shape
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        right, wrong = (np.array(QColor(colour).getRgb()) for colour in (BLUE, ORANGE))
        pixels = np.where(np.eye(rows, columns, dtype=bool)[..., None], right, wrong)
        pixels[..., 3] = 255 * (counts > 0) * (FAINTEST + (1 - FAINTEST) * shares)
        self.chart.clear()
        image = pg.ImageItem(pixels.astype(np.uint8), axisOrder="row-major", levels=(0, 255))
        image.setRect(QRectF(-0.5, -0.5, columns, rows))
        self.chart.addItem(image)
        self.chart.set_names("left", answers[:rows])
        self.chart.set_names("bottom", answers[:columns])
        if rows <= MOST_NUMBERED:
            for (y, x), count in np.ndenumerate(counts):
                number = pg.TextItem(str(count), "black" if shares[y, x] > 0.4 else colours().text, anchor=(0.5, 0.5))
                number.setPos(x, y)
                self.chart.addItem(number)
        self.chart.explain = lambda x, y: (
            f"{answers[y]} taken for {answers[x]}: {counts[y, x]} of {counted(int(counts[y].sum()), 'clip')}"
            if 0 <= y < rows and 0 <= x < columns
            else ""
        )

    def _open(self, index: QModelIndex) -> None:
        self.mistake_chosen.emit(*self._clips[index.row()])
