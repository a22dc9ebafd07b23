"""Zooming, panning and selecting in a stack of plots, by mouse and by keyboard."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsLineItem, QGraphicsRectItem

from engine.audio.recording import Segment
from speakerid_gui.plots.stack import PlotStack, TimePlot
from speakerid_gui.state.viewer import Viewer
from speakerid_gui.theme import Theme, colours, pen, translucent

SHORTEST_SPAN_SECONDS = 0.01
ZOOM_PER_NOTCH = 1.3
NOTCH = 120


class NavigableStack(PlotStack):
    """The selection, the cursor and the playhead are single items laid over all the plots."""

    span_changed = Signal()
    pointed = Signal(object)
    """The time under the pointer, or None."""
    clicked = Signal(float, object)
    """A click that was no drag: the time and the plot."""

    def __init__(self, plots: Sequence[TimePlot], theme: Theme, viewer: Viewer) -> None:
        self._selection, self._cursor, self.playhead = QGraphicsRectItem(), QGraphicsLineItem(), QGraphicsLineItem()
        self._viewer, self.limits = viewer, Segment(0, 1)
        self._playhead_time: float | None = None
        self._pressed_at: QPointF | None = None
        self._anchor, self._dragged = 0.0, False
        super().__init__(plots, theme, self.limits)
        for item in (self._selection, self._cursor, self.playhead):
            item.setZValue(10)
            self.addItem(item)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        viewer.selection_changed.connect(self._place_marks)

    def restyle(self) -> None:
        super().restyle()
        self._selection.setBrush(translucent(colours().accent, 0.16))
        self._selection.setPen(pen(colours().accent))
        self._cursor.setPen(pen(colours().muted))
        self.playhead.setPen(pen(colours().error, 2))

    def set_limits(self, limits: Segment) -> None:
        self.limits = Segment(limits.start, max(limits.end, limits.start + SHORTEST_SPAN_SECONDS))
        self.show_span(self.limits)

    def show_span(self, span: Segment) -> None:
        seconds = min(max(span.seconds, SHORTEST_SPAN_SECONDS), self.limits.seconds)
        start = max(min(span.start, self.limits.end - seconds), self.limits.start)
        super().show_span(Segment(start, start + seconds))
        self._place_marks()
        self.span_changed.emit()

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Magnify by `factor`, holding still the time given, or else the cursor or the middle."""
        if around is None:
            cursor = self._viewer.cursor
            around = cursor if cursor is not None and self._in_view(cursor) else sum(self.span) / 2
        factor = min(factor, self.span.seconds / SHORTEST_SPAN_SECONDS)
        self.show_span(Segment(*(around + (time - around) / factor for time in self.span)))

    def pan(self, seconds: float) -> None:
        self.show_span(Segment(self.span.start + seconds, self.span.end + seconds))

    def set_playhead(self, time: float | None) -> None:
        was_in_view = self._playhead_time is not None and self._in_view(self._playhead_time)
        self._playhead_time = time
        if time is not None and was_in_view and time > self.span.end:
            self.pan(time - self.span.start)
        self._place_line(self.playhead, time)

    def time_at(self, x: float) -> float:
        return self.span.start + (x - self.area.left()) / self.area.width() * self.span.seconds

    def x_at(self, time: float) -> float:
        return self.area.left() + (time - self.span.start) / self.span.seconds * self.area.width()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-(turn.x() or turn.y()) / NOTCH * self.span.seconds / 10)
        else:
            self.zoom(ZOOM_PER_NOTCH ** (turn.y() / NOTCH), self.time_at(event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._dragged = event.position(), False
        self._anchor = self.time_at(event.position().x())

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        time = self.time_at(event.position().x())
        if self._pressed_at is not None:
            self._dragged |= abs(event.position().x() - self._pressed_at.x()) > QApplication.startDragDistance() / 2
            if self._dragged and event.buttons() & Qt.MouseButton.LeftButton:
                self._viewer.select(self._anchor, time)
            elif self._dragged:
                self.pan(self._anchor - time)
        self.pointed.emit(time if self._in_view(time) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at is not None and not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            under = (plot for plot in self.plots if plot.visible and plot.box.geometry().contains(pressed_at))
            self.clicked.emit(self._anchor, next(under, None))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right move the cursor; with Shift, the end of the selection."""
        direction = {int(Qt.Key.Key_Left): -1, int(Qt.Key.Key_Right): 1}.get(event.key())
        if direction is None:
            event.ignore()
            return
        start = self.span.start if self._viewer.cursor is None else self._viewer.cursor
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        moving = self._viewer.selection.end if extend and self._viewer.selection else start
        moved = moving + direction * self.span.seconds / 50
        self._viewer.select(min(start, moved) if extend else moved, moved)
        if not self._in_view(moved):
            self.pan(moved - sum(self.span) / 2)
        self.pointed.emit(moved if self._in_view(moved) else None)

    def _in_view(self, time: float) -> bool:
        return self.span.start <= time <= self.span.end

    def _place_marks(self) -> None:
        selection = self._viewer.selection
        self._place_line(self._cursor, None if selection else self._viewer.cursor)
        self._place_line(self.playhead, self._playhead_time)
        left, right = (self.x_at(min(max(time, self.span.start), self.span.end)) for time in selection or (0, 0))
        self._selection.setRect(left, self.area.top(), right - left, self.area.height())
        self._selection.setVisible(right > left)

    def _place_line(self, line: QGraphicsLineItem, time: float | None) -> None:
        line.setVisible(time is not None and self._in_view(time))
        if time is not None and line.isVisible():
            line.setLine(self.x_at(time), self.area.top(), self.x_at(time), self.area.bottom())
