"""The Evaluate tab: running a study, and acting on what it found."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.audio.recording import Recording
from engine.library.library import Library
from engine.progress import Progress
from engine.tasks.evaluation.inputs import gather
from engine.tasks.evaluation.report import Report
from engine.tasks.evaluation.splits import Clip
from engine.tasks.evaluation.study import methods_to_compare, run_study
from engine.tasks.mixtures import mixture_tables
from engine.tasks.tables import write_tables
from engine.tasks.verifiers import apply_verifiers
from speakerid_gui.dialogs.files import TABLE_FORMATS, choose_destination
from speakerid_gui.evaluate.confusions import clip_title
from speakerid_gui.evaluate.plan import Plan, menu_button
from speakerid_gui.evaluate.report_view import ReportView
from speakerid_gui.evaluate.verifiers import VerifiersInForce
from speakerid_gui.plots.chart import export_image
from speakerid_gui.state.session import Session
from speakerid_gui.theme import Theme
from speakerid_gui.widgets import STRETCH, Card, button, column, label, row, show_text
from speakerid_gui.wording import counted

INVITATION = (
    "Evaluate trains each method on some of the speech and tests it on the rest.\n"
    "It shows who gets confused with whom, who needs more speech, and which method works best.\n"
    "Your library is not changed."
)
TOO_FEW = "Train at least two speakers first, or choose a folder of speakers above."
OUTDATED = "The library has changed since this evaluation."


class EvaluatePanel(QWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session = session
        self._library: Library | None = None
        """The one that is being evaluated, or was."""
        self._studied_state: object = None
        self.plan, self.results, self.in_force = Plan(), ReportView(theme), VerifiersInForce(session)
        self.run_button = button("Evaluate", "Train and test the chosen methods", self._evaluate, role="primary")
        exports = QMenu(self)
        self.export_results = exports.addAction("Results as Excel, CSV or JSON…", self._export_results)
        self.export_figure = exports.addAction("This View as an Image…", self._export_figure)
        self.export_mixtures = exports.addAction("The Library's Mixtures as Excel…", self._export_mixtures)
        self.invitation = label(role="muted", wrap=True)
        title = label("How far can you trust it?", "title")
        for each in (title, self.invitation):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(Card(column(STRETCH, title, self.invitation, STRETCH, margin=16)))
        self._pages.addWidget(self.results)
        bar = row(self.plan, self.run_button, STRETCH, menu_button("Export", "Save results or mixtures", exports))
        self.setLayout(column(bar, self._pages, self.in_force, grow=self._pages))

        self.results.confusions.mistake_chosen.connect(self._open_clip)
        self.results.verifiers.apply_button.clicked.connect(self._apply)
        for signal in (self.plan.changed, session.jobs.changed, session.library.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _evaluate(self) -> None:
        if (folders := self.plan.ask_for_folders()) is None:
            return
        (folder, tests), names, components = folders, self.plan.methods.ticked, self.plan.components.ticked
        if (training := folder or self._session.library.library) is None:
            return
        state = None if folder else self._library_state()

        def work(progress: Progress) -> Report:
            inputs = gather(training, tests)
            return Report.of(run_study(inputs, methods_to_compare(inputs, names, components), progress=progress))

        self._session.notices.clear()
        self._library = self._session.library.library
        self._session.jobs.run(work, partial(self._show_report, state), title="Evaluating", key=self)

    def _show_report(self, state: object, report: Report) -> None:
        self._studied_state = state
        self.results.show_report(report)
        if failures := report.study.split.failures:
            text = f"{counted(len(failures), 'recording')} could not be used."
            self._session.notices.caution(text, (failure.message for failure in failures))
        self._refresh()

    def _library_state(self) -> object:
        return self._session.library.speakers, self._session.library.settings

    def _refresh(self) -> None:
        library, jobs = self._session.library, self._session.jobs
        if self._library is not library.library:  # The results belong to a library that is now closed.
            self._library, self.results.report = library.library, None
            jobs.drop(self)
        has_report, is_busy = self.results.report is not None, jobs.running(self)
        has_voices = len(library.speakers) >= 2 or not self.plan.needs_library
        self._pages.setCurrentIndex(has_report)
        self.invitation.setText(INVITATION if has_voices else f"{INVITATION}\n\n{TOO_FEW}")
        self.run_button.setEnabled(has_voices and bool(self.plan.methods.ticked) and not is_busy)
        self.run_button.setText("Evaluating…" if is_busy else "Evaluate…" if self.plan.needs_folders else "Evaluate")
        self.export_results.setEnabled(has_report)
        self.export_figure.setEnabled(has_report)
        self.export_mixtures.setEnabled(bool(library.speakers))
        is_outdated = self._studied_state is not None and self._studied_state != self._library_state()
        show_text(self.results.outdated, OUTDATED if is_outdated else "")

    def _open_clip(self, clip: Clip, what_happened: str) -> None:
        def show(recording: Recording) -> None:
            self._session.show(replace(recording, name=clip_title(clip)))
            self._session.notices.tell(f"{what_happened} The answer here is the whole library's, and may differ.")

        self._session.jobs.run(clip.read, show, title="Reading", key=self.results)

    def _apply(self) -> None:
        if (report := self.results.report) and report.per_speaker:
            verifiers, state = report.per_speaker.verifiers, report.study.inputs.library_state
            self._session.library.change(
                lambda library, progress: apply_verifiers(library, verifiers, state), title="Saving"
            )

    def _export_results(self) -> None:
        report = self.results.report
        if report and (path := choose_destination(self, "Export the evaluation", "evaluation", TABLE_FORMATS)):
            self._session.export(path, lambda path: write_tables(path, report.tables()))

    def _export_figure(self) -> None:
        export_image(self._session, self.results.view, f"evaluation {self.results.view.title.lower()}")

    def _export_mixtures(self) -> None:
        if path := choose_destination(self, "Export the mixtures", "mixtures", TABLE_FORMATS):
            self._session.library.read(
                lambda library, progress: mixture_tables(library, progress=progress),
                lambda tables: self._session.export(path, lambda path: write_tables(path, tables)),
                title="Collecting the mixtures",
            )
