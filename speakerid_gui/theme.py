"""The light and dark looks."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication

from engine.models.turns import Timeline
from engine.paths import RESOURCES

APPEARANCES = ("system", "light", "dark")
SERIES = ("#56b4e9", "#e69f00", "#2fbf94", "#cc79a7", "#f0e442", "#e8793a", "#4f8fd6")
"""Okabe and Ito's hues, which stay apart with colour blindness, light enough to carry black text."""


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    hover: str
    border: str
    text: str
    muted: str
    accent: str
    button: str
    selected: str
    good: str
    warning: str
    warning_fill: str
    error: str
    error_fill: str


LIGHT = Colours(
    window="#f3f4f7",
    surface="#ffffff",
    hover="#e8eaef",
    border="#d5d9e0",
    text="#1b1f27",
    muted="#5f6877",
    accent="#0b66c3",
    button="#0b66c3",
    selected="#dbe9fa",
    good="#007a5a",
    warning="#a35a00",
    warning_fill="#fdf1d8",
    error="#b3261e",
    error_fill="#fce4e1",
)
DARK = Colours(
    window="#17191e",
    surface="#21242b",
    hover="#2d313a",
    border="#3a3f4a",
    text="#e8eaee",
    muted="#9ba4b3",
    accent="#66b2ff",
    button="#1f72cf",
    selected="#223a57",
    good="#43cfa4",
    warning="#f0b04a",
    warning_fill="#40331a",
    error="#ff8f85",
    error_fill="#472523",
)


def colours() -> Colours:
    """The colours in use now."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """For plots. pyqtgraph's own pens are in device pixels, which all but vanish on a dense screen."""
    result = QPen(QColor(colour), width * QApplication.primaryScreen().devicePixelRatio(), style)
    result.setCosmetic(True)
    return result


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


class SpeakerColours(dict[str | None, str]):
    """Gives each speaker the next colour as they first appear, so that those seen together differ."""

    @classmethod
    def of(cls, timeline: Timeline) -> "SpeakerColours":
        palette = cls()
        for speaker in timeline.talk_seconds:
            palette.__missing__(speaker)
        return palette

    def __missing__(self, speaker: str | None) -> str:
        self[speaker] = "#b4bac4" if speaker is None else SERIES[len(self.keys() - {None}) % len(SERIES)]
        return self[speaker]


class Theme(QObject):
    """Dresses the whole application, following the system's scheme unless told otherwise."""

    changed = Signal()

    def __init__(self, appearance: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.choose(appearance)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, appearance: str) -> None:
        self.appearance = appearance
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        look = {"light": LIGHT, "dark": DARK}.get(self.appearance, DARK if system_is_dark else LIGHT)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(look))
        sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
        application.setStyleSheet(sheet.substitute(asdict(look), icons=(RESOURCES / "icons").as_posix()))
        self.changed.emit()


def _palette(look: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(look.surface), QColor(look.window))
    for colour, roles in (
        (look.surface, (role.Base, role.ToolTipBase)),
        (look.window, (role.AlternateBase,)),
        (look.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (look.muted, (role.PlaceholderText,)),
        (look.selected, (role.Highlight,)),
        (look.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(look.muted, 0.6))
    return palette
