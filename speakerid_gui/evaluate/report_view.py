"""A finished study: what it means, above a tab for each way of looking at it."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.tasks.evaluation.report import Report
from speakerid_gui.evaluate.accuracy import EffectsView, MethodsView, SpeakersView
from speakerid_gui.evaluate.confusions import ConfusionsView
from speakerid_gui.evaluate.scores import ScoresView
from speakerid_gui.evaluate.verifiers import VerifiersView
from speakerid_gui.evaluate.view import View
from speakerid_gui.theme import Theme
from speakerid_gui.widgets import STRETCH, Card, column, combo_box, describe, label, row, show_text
from speakerid_gui.wording import shortened, tooltip

LONGEST_PARAGRAPH = 480


class ReportView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.report: Report | None = None
        self.headline, self.findings = label(role="heading", wrap=True), label(wrap=True)
        self.cautions, self.outdated = label(role="muted", wrap=True), label(role="warning", wrap=True)
        self.methods, self.speakers, self.effects = MethodsView(theme), SpeakersView(theme), EffectsView(theme)
        self.confusions, self.scores, self.verifiers = ConfusionsView(theme), ScoresView(theme), VerifiersView()
        self._views = (self.methods, self.speakers, self.effects, self.confusions, self.scores, self.verifiers)
        self.tabs, self._pages = describe(QTabBar(drawBase=False, expanding=False), "Results"), QStackedWidget()
        for view in self._views:
            self.tabs.addTab(view.title)
            self._pages.addWidget(view)
        self.method = combo_box("Method shown", "The method that this view shows", 20)
        summary = Card(column(self.headline, self.findings, self.cautions, self.outdated, spacing=2, margin=10))
        details = Card(column(row(self.tabs, STRETCH, self.method), self._pages, margin=10, grow=self._pages))
        self.setLayout(column(summary, details, grow=details))
        redraws = self.tabs.currentChanged, self.method.activated, self.effects.chosen, self.verifiers.chosen
        for signal in (*redraws, theme.changed):
            signal.connect(self._draw)

    @property
    def view(self) -> View:
        return self._views[self.tabs.currentIndex()]

    def show_report(self, report: Report) -> None:
        self.report, results = report, report.study.results
        self.headline.setText(report.headline)
        for target, sentences in ((self.findings, report.findings), (self.cautions, report.cautions)):
            show_text(target, shortened(" ".join(sentences), LONGEST_PARAGRAPH))
            target.setToolTip(tooltip("\n".join(sentences)))
        self.method.clear()
        self.method.addItems([result.label for result in results])
        self.method.setCurrentIndex(results.index(report.study.principal))
        self._draw()

    def _draw(self) -> None:
        self._pages.setCurrentWidget(self.view)
        self.method.setVisible(self.view.is_of_one_method)
        if self.report:
            self.view.draw(self.report, self.report.study.results[self.method.currentIndex()])
