"""Accuracy by method (the paper's Tables 1 and 2), by speaker (its Figure 7), and what changes it (its Figure 8)."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from engine.tasks.evaluation.report import Report
from engine.tasks.evaluation.results import Result
from engine.tasks.evaluation.summary import WEAK_SPEAKER, percent
from speakerid_gui.evaluate.charts import BLUE, ORANGE, NamedChart, SpeakerBars, intervals, show_key
from speakerid_gui.evaluate.table_view import TableView
from speakerid_gui.evaluate.view import View
from speakerid_gui.theme import Theme, colours, pen
from speakerid_gui.widgets import column, combo_box, row
from speakerid_gui.wording import counted

SCROLL_BAR_PIXELS = 12


class MethodsView(View):
    title = "Methods"
    is_of_one_method = False

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.table = TableView("Accuracy of each method")
        self.chart = NamedChart(theme, "Accuracy of each method", ["left"], x_title="Right speaker (%)")
        self.caption.setText(
            "How often the right speaker is the closest, with 95 % intervals. Only new speech tells how well a method "
            "works. For the equal error rate (EER), minDCF and Cllr, lower is better."
        )
        self.table.horizontalHeader().setStretchLastSection(False)
        both = row(self.table, self.chart)
        both.setStretch(0, 3)
        both.setStretch(1, 1)
        self.setLayout(column(self.caption, both, grow=both))

    def draw(self, report: Report, result: Result) -> None:
        results = report.study.results
        self.table.show_table(report.overview)
        self.table.setMaximumWidth(self.table.horizontalHeader().length() + SCROLL_BAR_PIXELS)
        self.chart.clear()
        self.chart.set_names("left", [each.label for each in results], most_pixels=190)
        show_key(self.chart, ("Training", ORANGE), ("New", BLUE))
        for offset, colour, rates in (
            (-0.16, ORANGE, [each.trained_on.accuracy for each in results]),
            (0.16, BLUE, [each.held_out.accuracy for each in results]),
        ):
            places = np.arange(len(results)) + offset
            self.chart.addItem(intervals(rates, places, upright=False, colour=colour))
            self.chart.addItem(pg.ScatterPlotItem([100 * r.share for r in rates], places, brush=colour, pen=None))


class SpeakersView(View):
    title = "Speakers"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.chart = SpeakerBars(theme, "Accuracy for each speaker", "Right speaker (%)")
        self.chart.setYRange(0, 102, padding=0)
        self.setLayout(column(self.caption, self.chart, grow=self.chart))

    def draw(self, report: Report, result: Result) -> None:
        tested = [pair for pair in zip(report.study.speakers, result.held_out.by_speaker, strict=True) if pair[1].clips]
        names, rates = zip(*sorted(tested, key=lambda pair: pair[1].share), strict=True)
        self.caption.setText(
            f"Each speaker's accuracy on new speech by {result.label}, worst first, with 95 % intervals. "
            f"Orange is below {percent(WEAK_SPEAKER)}."
        )
        self.chart.show_bars(
            names,
            np.array([100 * each.share for each in rates]),
            [ORANGE if each.share < WEAK_SPEAKER else BLUE for each in rates],
            [f"{name}: {percent(r.share)} of {counted(r.clips, 'clip')}" for name, r in zip(names, rates, strict=True)],
        )
        self.chart.addItem(intervals(rates, np.arange(len(rates)), upright=True))


class EffectsView(View):
    title = "CMN and pitch"
    is_of_one_method = False
    chosen = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.choice = combo_box("Change", "The change to the features whose effect is shown", 28)
        self.choice.activated.connect(self.chosen)
        self.chart = SpeakerBars(theme, "Change in accuracy for each speaker", "Change in accuracy (points)")
        self.setLayout(column(row(self.choice, self.caption, grow=self.caption), self.chart, grow=self.chart))

    def draw(self, report: Report, result: Result) -> None:
        effects, index = report.study.effects, max(self.choice.currentIndex(), 0)
        self.choice.clear()
        self.choice.addItems([f"{e.title} ({e.before.method.components} components)" for e in effects])
        self.choice.setVisible(bool(effects))
        self.chart.setVisible(bool(effects))
        if not effects:
            self.caption.setText(
                "To see what CMN or pitch changes, compare lpcc-voiced with the methods that add them."
            )
            return
        self.choice.setCurrentIndex(index if index < len(effects) else 0)
        effect = effects[self.choice.currentIndex()]
        changes = 100 * effect.by_speaker
        order = np.argsort(changes, kind="stable")[: np.isfinite(changes).sum()]
        names, changes = [report.study.speakers[speaker] for speaker in order], changes[order]
        before, after = (percent(each.held_out.accuracy.share) for each in (effect.before, effect.after))
        self.caption.setText(
            f"From {effect.before.label} ({before}) to {effect.after.label} ({after}): better for "
            f"{counted(int((changes > 0).sum()), 'speaker')}, worse for {(changes < 0).sum()}, "
            f"the same for {(changes == 0).sum()}."
        )
        tips = [f"{name}: {change:+.1f} points" for name, change in zip(names, changes, strict=True)]
        self.chart.show_bars(names, changes, [ORANGE if change < 0 else BLUE for change in changes], tips)
        self.chart.addItem(pg.InfiniteLine(0, angle=0, pen=pen(colours().muted)))
        self.chart.setYRange(min(changes.min(), -10), max(changes.max(), 10))
