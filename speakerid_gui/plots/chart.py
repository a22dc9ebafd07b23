"""A still chart in the window's colours, and saving any plot as an image."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from engine.errors import SpeakerIdError
from engine.writing import replacing
from speakerid_gui.dialogs.files import IMAGE_FORMATS, choose_destination
from speakerid_gui.plots.stack import style_axis
from speakerid_gui.state.session import Session
from speakerid_gui.theme import Theme, colours

IMAGE_SCALE = 2


class Chart(pg.PlotWidget):
    """Axis titles are markup: escape users' text."""

    def __init__(self, theme: Theme, name: str, x_title: str = "", y_title: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.set_titles(x_title, y_title)
        self.restyle()
        theme.changed.connect(self.restyle)

    def set_titles(self, x_title: str, y_title: str) -> None:
        for side, title in (("bottom", x_title), ("left", y_title)):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setLabel(title)

    def restyle(self) -> None:
        self.setBackground(colours().surface)
        for side in ("bottom", "left"):
            style_axis(self.getAxis(side))


def export_image(session: Session, widget: QWidget, name: str) -> None:
    """Ask where, and save the widget as it looks now, sharp enough to print."""
    image = QImage(widget.size() * IMAGE_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(IMAGE_SCALE)
    image.fill(colours().surface)
    with QPainter(image) as painter:  # A graphics view hides this `render` behind one of its own.
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

    def write(path: Path) -> None:
        with replacing(path) as draft:
            if not image.save(str(draft)):
                raise SpeakerIdError(f"Cannot write {path}: end the name with .png, and check that the disk has room.")

    if path := choose_destination(widget, "Export as an image", name, IMAGE_FORMATS):
        session.export(path, write)
