"""Many stretches of time, drawn as one item."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

LABEL_PIXELS = 28


class Stretches(pg.GraphicsObject):
    """Full-height bars in one colour, with a label in those that are wide enough. Bars that touch are drawn as one."""

    def __init__(self) -> None:
        super().__init__()
        self._groups: Sequence[tuple[np.ndarray, QColor, str]] = ()

    def set_groups(self, groups: Sequence[tuple[np.ndarray, QColor, str]]) -> None:
        """Each group is its (N, 2) starts and ends in order of time, its colour and its label."""
        self._groups = groups
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *unused: object) -> None:
        view = self.boundingRect()
        area = painter.worldTransform().mapRect(view)
        painter.resetTransform()  # Text must not stretch with the axes.
        for times, colour, label in self._groups:
            visible = times[np.searchsorted(times[:, 1], view.left()) : np.searchsorted(times[:, 0], view.right())]
            pixels = area.left() + ((visible - view.left()) / view.width()).clip(0, 1) * area.width()
            for left, right in _joined(pixels).tolist():
                bar = QRectF(left, area.top(), max(right - left, 1), area.height())
                painter.fillRect(bar, colour)
                if label and bar.width() > LABEL_PIXELS:
                    text = painter.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, int(bar.width()) - 6)
                    painter.setPen(QColor("#14171c"))
                    painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, text)


def _joined(bars: np.ndarray) -> np.ndarray:
    gaps = np.flatnonzero(bars[1:, 0] - bars[:-1, 1] > 1)
    return np.column_stack([bars[np.r_[0, gaps + 1], 0], bars[np.r_[gaps, -1], 1]]) if len(bars) else bars
