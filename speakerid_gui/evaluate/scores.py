"""The scores of true and false claims: their histograms, and the DET curve."""

from statistics import NormalDist

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine.tasks.evaluation.metrics import Trials
from engine.tasks.evaluation.report import Report
from engine.tasks.evaluation.results import Result
from engine.tasks.evaluation.summary import percent
from speakerid_gui.evaluate.charts import BLUE, ORANGE, show_key
from speakerid_gui.evaluate.view import View
from speakerid_gui.plots.chart import Chart
from speakerid_gui.theme import Theme, colours, pen, translucent
from speakerid_gui.widgets import column, row

BINS = 40
DET_TICKS = (0.1, 0.5, 2, 5, 10, 20, 40, 60)
DET_RANGE = (0.0005, 0.7)
"""A normal scale has no zero, so smaller rates are drawn at the edge."""


def _deviates(shares: np.ndarray) -> np.ndarray:
    return np.array([NormalDist().inv_cdf(share) for share in np.clip(shares, DET_RANGE[0], 1 - DET_RANGE[0])])


class ScoresView(View):
    title = "Scores"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.histograms = Chart(theme, "Score histograms", "Score", "Share of the trials (%)")
        self.det = Chart(theme, "DET curve", "False accepts (%)", "Misses (%)")
        ticks = list(zip(_deviates(np.array(DET_TICKS) / 100), map(str, DET_TICKS), strict=True))
        for side in ("bottom", "left"):
            self.det.getAxis(side).setTicks([ticks])
        limits = _deviates(np.array(DET_RANGE))
        self.det.setRange(xRange=limits, yRange=limits, padding=0.02)
        self.det.showGrid(x=True, y=True, alpha=0.5)
        both = row(self.histograms, self.det, spacing=16)
        self.setLayout(column(self.caption, both, grow=both))

    def draw(self, report: Report, result: Result) -> None:
        eer, min_dcf, cllr = result.detection
        self.caption.setText(
            f"Every new clip against every speaker, by {result.label}: equal error rate {percent(eer)}, "
            f"minDCF {min_dcf:.3f}, Cllr {cllr:.3f}. The less the histograms overlap, and the nearer the DET curve "
            "is to the lower left corner, the better."
        )
        threshold = report.study.inputs.settings.strictness.threshold() if result.method.calibrated else None
        self._draw_histograms(result.trials, threshold)
        self._draw_det(result.trials, eer)

    def _draw_histograms(self, trials: Trials, threshold: float | None) -> None:
        self.histograms.clear()
        entries = [("Other speakers", ORANGE), ("Right speaker", BLUE)]
        sides = [side[np.isfinite(side)] for side in (trials.impostors, trials.targets)]
        if all(map(len, sides)):
            low, high = np.percentile(sides[0], 0.5), max(side.max() for side in sides)
            edges = np.histogram_bin_edges([low, high], BINS)
            for side, (_, colour) in zip(sides, entries, strict=True):
                heights = 100 * np.histogram(side.clip(low), edges)[0] / len(side)
                style = {"brush": translucent(colour, 0.55), "pen": pen(colour)}
                self.histograms.addItem(pg.PlotCurveItem(edges, heights, stepMode="center", fillLevel=0, **style))
        if threshold is not None:
            self.histograms.addItem(pg.InfiniteLine(threshold, pen=pen(colours().text, 1, Qt.PenStyle.DashLine)))
            entries.append(("Threshold", colours().text))
        show_key(self.histograms, *entries)

    def _draw_det(self, trials: Trials, eer: float) -> None:
        _, misses, false_accepts = trials.det_curve()
        rises = np.diff(misses) > 0
        corners = np.r_[True, rises] | np.r_[rises, True]
        self.det.clear()
        show_key(self.det, ("DET curve", BLUE), ("Equal error rate", ORANGE))
        curve = _deviates(false_accepts[corners]), _deviates(misses[corners])
        self.det.addItem(pg.PlotCurveItem(*curve, pen=pen(BLUE, 2), antialias=True))
        point = _deviates(np.array([eer]))
        self.det.addItem(pg.ScatterPlotItem(point, point, size=10, brush=ORANGE, pen=None))
