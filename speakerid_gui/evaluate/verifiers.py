"""Each speaker's best verifier, and those that are in force."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from engine.library.entries import Verifier
from engine.tasks.evaluation.report import Report, choices_table, strategies_table
from engine.tasks.evaluation.results import Result
from engine.tasks.verifiers import reset_verifiers, verifiers_in_force
from speakerid_gui.evaluate.table_view import TableView
from speakerid_gui.evaluate.view import View
from speakerid_gui.state.session import Session
from speakerid_gui.widgets import ElidedLabel, button, column, combo_box, row
from speakerid_gui.wording import counted

SHORT_COLUMNS = (
    *("Speaker", "Best method", "Threshold", "Misses\n(%)", "False\naccepts (%)"),
    *("Default's\nmisses (%)", "Default's false\naccepts (%)", "Advice"),
)


class VerifiersView(View):
    title = "Verify"
    is_of_one_method = False
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = combo_box("Table", "Which table is shown", 18)
        self.choice.addItems(["Best for each speaker", "Does choosing help?"])
        self.choice.activated.connect(self.chosen)
        self.table = TableView("Verifiers")
        self.apply_button = button("Apply to Verify", "Let Verify use the verifiers that are clearly better")
        heading = row(self.choice, self.caption, self.apply_button, grow=self.caption)
        self.setLayout(column(heading, self.table, grow=self.table))

    def draw(self, report: Report, result: Result) -> None:
        found, is_of_library = report.per_speaker, report.study.inputs.library_state is not None
        self.choice.setVisible(found is not None)
        self.table.setVisible(found is not None)
        self.apply_button.setVisible(is_of_library and found is not None)
        if found is None:
            self.caption.setText("To find each speaker's best verifier, compare the robust method too.")
            return
        self.apply_button.setEnabled(bool(found.verifiers))
        if self.choice.currentIndex() == 0:
            table = choices_table(found)
            clear_first = sorted(table.rows, key=lambda cells: cells[0] not in found.verifiers)
            self.table.show_table(replace(table, columns=SHORT_COLUMNS, rows=clear_first), widest_column=170)
            finding = "The evidence is not clear enough to replace the default for anybody."
            if found.verifiers:
                finding = f"Another verifier is clearly better for {counted(len(found.verifiers), 'speaker')}."
            self.caption.setText(f"{finding} The errors are on held-out speech, with the other speakers as strangers.")
        else:
            self.table.show_table(strategies_table(found), widest_column=400)
            self.caption.setText(
                "Each way was chosen on one half of the held-out speech and measured on the other. "
                f"The cost is the misses plus {found.odds:.1f} times the false accepts."
                if found.strategies
                else "There are too few recordings or speakers to tell."
            )


class VerifiersInForce(QFrame):
    """A strip that shows whenever the library holds verifiers of its own."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "info")
        self._session = session
        self.text = ElidedLabel()
        self.reset_button = button("Back to the default", "Verify everybody by the default method", self._reset)
        self.setLayout(row(self.text, self.reset_button, grow=self.text))
        self.setContentsMargins(12, 4, 4, 4)
        self.hide()
        session.library.changed.connect(self._look)
        self._look()

    def _look(self) -> None:
        if self._session.library.library:
            self._session.library.read(
                lambda library, progress: (verifiers_in_force(library), len(library.verifiers())),
                lambda found: self._show(*found),
                key=self,
            )

    def _show(self, in_force: dict[str, Verifier], stored: int) -> None:
        own = ", ".join(f"{name} ({each.method} at {each.threshold:.2f})" for name, each in sorted(in_force.items()))
        self.text.setText(
            f"Verify has its own method or threshold for {counted(len(in_force), 'speaker')}: {own}"
            if in_force
            else "The library has changed, so the speakers' own verifiers have lapsed. Verify uses the default."
        )
        self.setVisible(stored > 0)

    def _reset(self) -> None:
        self._session.library.change(
            lambda library, progress: reset_verifiers(library),
            lambda result: self._session.notices.tell("Verify uses the default for everybody."),
            title="Saving",
        )
