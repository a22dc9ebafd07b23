"""Charts with names along their axes. The names are painted as plain text."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontInfo, QFontMetrics, QHelpEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip

from engine.tasks.evaluation.metrics import Rate
from speakerid_gui.plots.chart import Chart
from speakerid_gui.theme import SERIES, Theme, colours, pen, translucent
from speakerid_gui.wording import tooltip

BLUE, ORANGE = SERIES[:2]
LONGEST_NAME_PIXELS = 90
SMALLEST_FONT_PIXELS = 8
GAP = 6
FEWEST_SLOTS = 8  # or three speakers would make three huge bars


class NameAxis(pg.AxisItem):
    """A name at each whole number. Crowded names stand upright, then shrink, and at last some are left out."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setTicks([[]])
        self._names: Sequence[str] = ()
        self._room = 0

    def set_names(self, names: Sequence[str], most_pixels: int = LONGEST_NAME_PIXELS) -> None:
        metrics = QFontMetrics(QApplication.font())
        self._names = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, most_pixels) for name in names]
        self._room = max(map(metrics.horizontalAdvance, self._names), default=0) + 2
        title_room = metrics.height() + GAP if self.labelText else 0
        (self.setWidth if self.orientation == "left" else self.setHeight)(self._room + GAP + title_room)
        self.picture = None

    def drawPicture(self, painter: QPainter, *specifications: Any) -> None:
        super().drawPicture(painter, *specifications)
        is_left, (low, high), size = self.orientation == "left", sorted(self.range), self.size()
        step, line = (size.height() if is_left else size.width()) / (high - low), QFontMetrics(painter.font()).height()
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.setPen(self.textPen())
        if step < line:
            font = painter.font()
            font.setPixelSize(max(min(int(step), QFontInfo(font).pixelSize()), SMALLEST_FONT_PIXELS))
            painter.setFont(font)
        for number in range(0, len(self._names), math.ceil(SMALLEST_FONT_PIXELS / max(step, 0.01))):
            along, name = step * (number - low), self._names[number]
            painter.save()
            painter.translate(QPointF(size.width(), along) if is_left else QPointF(along, 0))
            if not is_left and step > self._room + GAP:
                painter.drawText(QRectF(-step / 2, GAP, step, line), Qt.AlignmentFlag.AlignCenter, name)
            else:
                painter.rotate(0 if is_left else -90)
                painter.drawText(QRectF(-self._room - GAP, -line / 2, self._room, line), flags, name)
            painter.restore()


class NamedChart(Chart):
    """Names run along the bottom, or down the left, or both."""

    def __init__(self, theme: Theme, name: str, sides: Sequence[str], x_title: str = "", y_title: str = "") -> None:
        super().__init__(theme, name)
        self.setAxisItems({side: NameAxis(side) for side in sides})
        self.invertY("left" in sides)
        self.set_titles(x_title, y_title)
        self.restyle()
        self.explain: Callable[[int, int], str] = lambda x, y: ""
        """The tooltip for the nearest whole coordinates."""

    def set_names(self, side: str, names: Sequence[str], most_pixels: int = LONGEST_NAME_PIXELS) -> None:
        self.getAxis(side).set_names(names, most_pixels)
        (self.setYRange if side == "left" else self.setXRange)(-0.5, len(names) - 0.5, padding=0)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        point = self.getViewBox().mapSceneToView(self.mapToScene(event.pos()))
        QToolTip.showText(event.globalPos(), tooltip(self.explain(round(point.x()), round(point.y()))), self)
        return True


class SpeakerBars(NamedChart):
    """A bar for each speaker."""

    def __init__(self, theme: Theme, name: str, y_title: str) -> None:
        super().__init__(theme, name, ["bottom"], y_title=y_title)
        self.showGrid(y=True, alpha=0.5)

    def show_bars(self, names: Sequence[str], heights: np.ndarray, brushes: Sequence[str], tips: Sequence[str]) -> None:
        self.clear()
        self.set_names("bottom", names)
        width = 0.7 * min(len(names) / FEWEST_SLOTS, 1)
        fills = [translucent(colour, 0.7) for colour in brushes]  # so that whiskers show on them in either look
        self.addItem(pg.BarGraphItem(x=range(len(names)), height=heights, width=width, brushes=fills, pens=brushes))
        self.explain = lambda x, y: tips[x] if 0 <= x < len(tips) else ""


def intervals(rates: Sequence[Rate], places: np.ndarray, *, upright: bool, colour: str = "") -> pg.ErrorBarItem:
    """Whiskers from each rate's low to its high end, in per cent."""
    share, low, high = 100 * np.array([rate[:3] for rate in rates]).T
    if upright:
        reach = {"x": places, "y": share, "bottom": share - low, "top": high - share}
    else:
        reach = {"x": share, "y": places, "left": share - low, "right": high - share}
    return pg.ErrorBarItem(**reach, pen=pen(colour or colours().text, 1 if upright else 2))


def show_key(chart: Chart, *entries: tuple[str, str]) -> None:
    """Say above the chart what each colour stands for. It is markup, so the words must be our own."""
    key = " &nbsp; ".join(f"<font color='{colour}'>■</font> {words}" for words, colour in entries)
    chart.setTitle(key, color=colours().muted, size=f"{QApplication.font().pointSize()}pt")
