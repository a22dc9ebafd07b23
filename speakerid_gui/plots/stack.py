"""Plots one above another on a common time axis."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent

from engine.audio.recording import Segment
from speakerid_gui.theme import Theme, colours
from speakerid_gui.wording import clock

LEFT, RIGHT, CAPTION, TIME_AXIS = 44, 14, 24, 24
TICK_ROOM = 20
TICK_SECONDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800)


def style_axis(axis: pg.AxisItem) -> None:
    axis.setPen(colours().border)
    axis.setTextPen(colours().muted)


class TimePlot:
    """One plot of a `PlotStack`: a caption, a scale, and a box in which the subclass draws."""

    title = ""
    share = 1.0
    """Its part of the height that is left after the plots with a `fixed_height`."""
    fixed_height = 0

    def __init__(self) -> None:
        self.wanted = True
        self._ticks: list[tuple[float, str]] = []
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.scale = pg.AxisItem("left", linkView=self.box, maxTickLength=3)
        self.caption = pg.TextItem(ensureInBounds=False)

    @property
    def visible(self) -> bool:
        return self.wanted

    def add(self, item: pg.GraphicsObject) -> None:
        self.box.addItem(item, ignoreBounds=True)

    def set_scale(self, low: float, high: float, ticks: Sequence[tuple[float, str]]) -> None:
        self.box.setYRange(low, high, padding=0)
        self._ticks = [tick for tick in ticks if low <= tick[0] <= high]
        self.fit_ticks()

    def fit_ticks(self) -> None:
        """Leave out ticks that a low plot has no room for."""
        room = max(int(self.box.height()) // TICK_ROOM, 1)
        self.scale.setTicks([self._ticks[:: math.ceil(len(self._ticks) / room) or 1]])

    def set_caption(self, *legend: tuple[str, str]) -> None:
        """The title, then `(colour, markup)` for each entry of the legend."""
        entries = [(colours().text, self.title), *legend]
        spans = (f"<span style='color: {colour}'>{text}</span>" for colour, text in entries)
        self.caption.setHtml(f"<small>{'&nbsp;' * 4}</small>".join(spans))

    def restyle(self) -> None:
        style_axis(self.scale)
        self.box.setBorder(colours().border)
        self.set_caption()

    def draw(self, span: Segment, columns: int) -> None:
        """Show `span`, which is `columns` device pixels wide."""


class TimeAxis(pg.AxisItem):
    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        spacing = next((step for step in TICK_SECONDS if step * pixels >= 96 * (high - low)), 3600)
        return [(spacing, [n * spacing for n in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decimals = max(0, -math.floor(math.log10(spacing)))
        if self.range[0] < 0:
            return [f"{-value:.{decimals}f} s ago" if value else "now" for value in values]
        return [f"{value:.{decimals}f} s" if self.range[1] < 60 else clock(value, decimals) for value in values]


class PlotStack(pg.GraphicsView):
    """Lays the plots out itself, which is quicker than pyqtgraph's layouts and lets a hidden plot give up its room."""

    plots: Sequence[TimePlot] = ()

    def __init__(self, plots: Sequence[TimePlot], theme: Theme, span: Segment) -> None:
        super().__init__()
        self.span, self.area = span, QRectF(0, 0, 1, 1)
        self._time_axis = TimeAxis("bottom", maxTickLength=4)
        self._time_axis.setStyle(hideOverlappingLabels=RIGHT)
        self.addItem(self._time_axis)
        for plot in plots:
            for item in (plot.box, plot.scale, plot.caption):
                self.addItem(item)
        self.plots = plots
        self.restyle()
        theme.changed.connect(self.restyle)

    def restyle(self) -> None:
        self.setBackground(colours().surface)
        style_axis(self._time_axis)
        for plot in self.plots:
            plot.restyle()

    def show_span(self, span: Segment) -> None:
        self.span = span
        self._time_axis.setRange(*span)
        for plot in self.plots:
            if plot.visible:
                plot.box.setXRange(*span, padding=0)
        self.redraw()

    def redraw(self) -> None:
        for plot in self.plots:
            if plot.visible:
                plot.draw(self.span, max(round(self.area.width() * self.devicePixelRatioF()), 1))

    def arrange(self) -> None:
        """Share out the height, after a change of size or of which plots are visible."""
        visible = [plot for plot in self.plots if plot.visible]
        width = max(self.width() - LEFT - RIGHT, 1)
        spare = self.height() - TIME_AXIS - sum(CAPTION + plot.fixed_height for plot in visible)
        shares = sum(plot.share for plot in visible if not plot.fixed_height)
        top = 0
        for plot in self.plots:
            for item in (plot.box, plot.scale, plot.caption):
                item.setVisible(plot.visible)
            if plot.visible:
                height = plot.fixed_height or max(int(spare * plot.share / shares), 4)
                plot.caption.setPos(LEFT - 4, top + 3)
                plot.scale.setWidth(LEFT)
                plot.scale.setGeometry(0, top + CAPTION, LEFT, height)
                plot.box.setGeometry(LEFT, top + CAPTION, width, height)
                plot.fit_ticks()
                top += CAPTION + height
        self.area = QRectF(LEFT, CAPTION, width, max(top - CAPTION, 0))
        self._time_axis.setGeometry(LEFT, top, width, TIME_AXIS)
        self.show_span(self.span)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.plots:  # pyqtgraph calls this from its own constructor.
            self.arrange()
