"""What the views of a study have in common."""

from PySide6.QtWidgets import QWidget

from engine.tasks.evaluation.report import Report
from engine.tasks.evaluation.results import Result
from speakerid_gui.widgets import label


class View(QWidget):
    title = ""
    is_of_one_method = True

    def __init__(self) -> None:
        super().__init__()
        self.caption = label(role="muted", wrap=True)
        """Says what is shown, so that an exported image stands on its own."""

    def draw(self, report: Report, result: Result) -> None:
        raise NotImplementedError
