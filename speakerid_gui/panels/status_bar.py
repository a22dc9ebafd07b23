"""The status bar: what is being done, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from engine.text import printable
from speakerid_gui.state.session import Session
from speakerid_gui.widgets import ElidedLabel, button, holder, meter, row
from speakerid_gui.wording import tooltip

REFRESH_MS = 150
"""Also the delay before a job shows, so that quick ones do not flash."""


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.activity, self.summary = ElidedLabel(), ElidedLabel("muted")
        self.progress = meter("Progress", "How much of the work is done")
        self.progress.setFixedWidth(160)
        self.cancel_button = button("Cancel", "Stop the work (Esc)", session.jobs.cancel)
        self._work = holder(row(self.progress, self.cancel_button, self.activity, grow=self.activity))
        self._work.hide()
        self.addWidget(self._work, 1)
        self.addPermanentWidget(self.summary)
        self.setContentsMargins(12, 0, 12, 2)
        self.setFixedHeight(self.cancel_button.sizeHint().height() + 2)
        self._refresher = QTimer(self, interval=REFRESH_MS)
        self._refresher.timeout.connect(self._show_progress)
        session.jobs.changed.connect(self._follow_jobs)
        session.library.changed.connect(self._show_library)

    def _follow_jobs(self) -> None:
        if not self._session.jobs.titled:
            self._refresher.stop()
            self._work.hide()
        elif not self._refresher.isActive():
            self._refresher.start()

    def _show_progress(self) -> None:
        for job in self._session.jobs.titled[:1]:
            self.activity.setText("Cancelling…" if job.cancelled else printable(job.activity or job.title) + "…")
            self.progress.setValue(round(100 * job.fraction))
            self._work.show()

    def _show_library(self) -> None:
        library, method = self._session.library.library, self._session.library.settings.method
        if library:
            read_only = " (read-only)" if library.read_only else ""
            self.summary.setText(f"{printable(library.path.name)}{read_only}  ·  {method.title}")
            self.summary.setToolTip(tooltip(f"Library: {printable(str(library.path))}\nMethod: {method.summary}"))
