"""Speakers as bars: their scores against the threshold, or their talk time."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.models.turns import UNKNOWN, Timeline
from speakerid_gui.rows import Row, RowList
from speakerid_gui.theme import SpeakerColours, colours, translucent
from speakerid_gui.wording import duration


class BarList(RowList):
    """Each row's value is its speaker and the length of its bar, from 0 to 1."""

    row_height, inset = 36, 1

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSelectionMode(RowList.SelectionMode.NoSelection)

    def bar_colour(self, speaker: str | None) -> QColor:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, area: QRect, row: Row) -> None:
        super().paint_row(painter, area.adjusted(0, 0, 0, -12), row)
        speaker, length = row.value
        track = QRectF(area.left(), area.bottom() - 11, area.width(), 6)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().hover))
        painter.drawRoundedRect(track, 3, 3)
        track.setWidth(max(length * track.width(), 6))
        painter.setBrush(self.bar_colour(speaker))
        painter.drawRoundedRect(track, 3, 3)


class Ranking(BarList):
    def __init__(self) -> None:
        super().__init__("Speakers, most alike first")
        self._named: str | None = None
        self._threshold_at: float | None = None

    def set_scores(self, scores: Mapping[str, float], threshold: float | None, named: str | None) -> None:
        """`scores` come best first."""
        values = [*scores.values()] or [0]
        if threshold is None:
            low, high = min(values) - 0.1 * (max(values) - min(values)) - 1e-6, max(values)
        else:  # The threshold keeps its place in the middle, so that the eye can rely on it.
            reach = max(10, max(values) - threshold, 1.3 * (threshold - max(values)))
            low, high = threshold - reach, threshold + reach
        self._named, self._threshold_at = named, None if threshold is None else 0.5
        digits = 2 if threshold is None else 1
        self.set_rows(
            [Row((name, (score - low) / (high - low)), name, f"{score:.{digits}f}") for name, score in scores.items()]
        )

    def bar_colour(self, speaker: str | None) -> QColor:
        return QColor(colours().accent) if speaker == self._named else translucent(colours().muted, 0.6)

    def paint_row(self, painter: QPainter, area: QRect, row: Row) -> None:
        super().paint_row(painter, area, row)
        if self._threshold_at is not None:
            x = area.left() + self._threshold_at * area.width()
            painter.setPen(QPen(QColor(colours().text), 1.5))
            painter.drawLine(QPointF(x, area.bottom() - 13), QPointF(x, area.bottom() - 3))


class TalkTimes(BarList):
    def __init__(self) -> None:
        super().__init__("Talk time")
        self._palette = SpeakerColours()

    def set_timeline(self, timeline: Timeline) -> None:
        self._palette, talk = SpeakerColours.of(timeline), timeline.talk_seconds
        total = sum(talk.values())
        self.set_rows(
            [
                Row((name, seconds / total), name or UNKNOWN, f"{duration(seconds)}, {seconds / total:.0%}")
                for name, seconds in talk.items()
            ]
        )

    def bar_colour(self, speaker: str | None) -> QColor:
        return QColor(self._palette[speaker])
