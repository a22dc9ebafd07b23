"""The strip in which problems and outcomes appear."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from speakerid_gui.state.notices import Notices
from speakerid_gui.widgets import column, describe, icon_button, label, row, set_role
from speakerid_gui.wording import shortened

MOST_LINES = 4


class NoticeBar(QFrame):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = describe(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Details")
        self.details.setStyleSheet("background: transparent; border: 0")
        self.details.document().setDocumentMargin(0)
        heading = row(self.text, icon_button("close", "Dismiss", notices.clear), grow=self.text)
        layout = column(heading, self.details, spacing=0)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self.hide()
        notices.changed.connect(self._refresh)

    def _refresh(self) -> None:
        notice = self._notices.current
        if notice:
            set_role(self, notice.tone.value)
            self.text.setText(shortened(notice.text, 600))
            self.details.setPlainText("\n".join(notice.details))
            self.details.setVisible(bool(notice.details))
            metrics, width = self.fontMetrics(), max(self.window().width() * 3 // 4, 1)
            lines = sum(1 + metrics.horizontalAdvance(detail) // width for detail in notice.details[:MOST_LINES])
            self.details.setFixedHeight(min(lines, MOST_LINES) * metrics.lineSpacing() + 8)
        self.setVisible(notice is not None)
