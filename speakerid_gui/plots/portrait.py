"""A speaker's voice in two charts: their pitch, and their mixture over two chosen features."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from engine.tasks.portrait import Portrait
from speakerid_gui.plots.chart import Chart
from speakerid_gui.theme import Theme, colours, pen, translucent
from speakerid_gui.widgets import STRETCH, column, combo_box, label, row

MOST_POINTS = 1500
MOST_ELLIPSES = 32
_CIRCLE = np.column_stack([f(np.linspace(0, 2 * np.pi, 41)) for f in (np.cos, np.sin)])


class PortraitView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._portrait: Portrait | None = None
        self.pitch_chart = Chart(theme, "Pitch histogram", "Hz", "% of frames")
        self.mixture_chart = Chart(theme, "Mixture over two features")
        self.pitch_note = label(role="muted")
        self.features = [combo_box(f"Feature {way}", f"The feature that runs {way}", 8) for way in ("across", "up")]
        choice = row(
            label("Mixture", "heading"), STRETCH, self.features[1], label("against", "muted"), self.features[0]
        )
        note = label(
            "Dots are frames of speech. Rings are the main Gaussians, at one standard deviation.", "muted", wrap=True
        )
        pitch_heading = row(label("Pitch", "heading"), self.pitch_note, STRETCH)
        self.pitch_chart.setFixedHeight(140)
        self.setLayout(
            column(pitch_heading, self.pitch_chart, choice, self.mixture_chart, note, grow=self.mixture_chart)
        )
        for box in self.features:
            box.activated.connect(self._draw_mixture)
        theme.changed.connect(lambda: self.set_portrait(self._portrait))

    def set_portrait(self, portrait: Portrait | None) -> None:
        self._portrait = portrait
        self.pitch_chart.clear()
        self.pitch_note.clear()
        if portrait and len(portrait.f0_hz):
            counts, edges = np.histogram(
                portrait.f0_hz, np.arange(portrait.f0_hz.min() - 10, portrait.f0_hz.max() + 15, 5)
            )
            bars = pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=100 * counts / counts.sum())
            bars.setOpts(brush=colours().accent, pen=colours().surface)
            self.pitch_chart.addItem(bars)
            self.pitch_note.setText(f"median {np.median(portrait.f0_hz):.0f} Hz")
        if portrait:
            for default, box in enumerate(self.features):
                chosen = box.currentText()
                box.clear()
                box.addItems(list(portrait.feature_names))
                box.setCurrentIndex(box.findText(chosen) if chosen in portrait.feature_names else default)
        self._draw_mixture()

    def _draw_mixture(self) -> None:
        self.mixture_chart.clear()
        if self._portrait is None:
            return
        pair, mixture = [box.currentIndex() for box in self.features], self._portrait.mixture
        self.mixture_chart.set_titles(*(box.currentText() for box in self.features))
        points = self._portrait.features[:: len(self._portrait.features) // MOST_POINTS + 1, pair]
        dots = pg.ScatterPlotItem(pos=points, size=3, pen=None, brush=translucent(colours().accent, 0.45))
        self.mixture_chart.addItem(dots)
        for component in np.argsort(-mixture.weights)[:MOST_ELLIPSES]:
            covariance = mixture.covariances[component]
            covariance = np.diag(covariance) if covariance.ndim == 1 else covariance
            variances, axes = np.linalg.eigh(covariance[np.ix_(pair, pair)])
            ring = mixture.means[component, pair] + (_CIRCLE * np.sqrt(variances.clip(0))) @ axes.T
            colour = translucent(colours().warning, 0.3 + 0.7 * mixture.weights[component] / mixture.weights.max())
            self.mixture_chart.addItem(pg.PlotCurveItem(*ring.T, pen=pen(colour), antialias=True))
