"""The one message that is shown in place, under the plots."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtCore import QObject, Signal


class Tone(StrEnum):
    INFO = "info"
    CAUTION = "caution"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Notice:
    tone: Tone
    text: str
    details: tuple[str, ...]


class Notices(QObject):
    changed = Signal()
    current: Notice | None = None

    def tell(self, text: str, details: Iterable[str] = (), tone: Tone = Tone.INFO) -> None:
        self.current = Notice(tone, text, tuple(details))
        self.changed.emit()

    def caution(self, text: str, details: Iterable[str] = ()) -> None:
        self.tell(text, details, Tone.CAUTION)

    def problem(self, text: str) -> None:
        self.tell(text, (), Tone.PROBLEM)

    def clear(self) -> None:
        self.current = None
        self.changed.emit()
