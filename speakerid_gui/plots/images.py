"""The spectrogram and the cepstra: pictures that a worker makes again for whatever is in view."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QTimer

from engine.analysis.analysis import Analysis
from engine.analysis.features import Cepstra
from engine.analysis.frames import ANALYSIS_RATE, HOP_SECONDS
from engine.analysis.spectrogram import spectrogram_db
from engine.audio.recording import Segment
from speakerid_gui.jobs import JobRunner
from speakerid_gui.plots.stack import TimePlot
from speakerid_gui.theme import colours

REPAINT_MS = 80
MOST_COLUMNS = 2400
SPECTROGRAM_DEPTH_DB = 65


class ImagePlot(TimePlot):
    def __init__(self, jobs: JobRunner, bottom: float, top: float) -> None:
        super().__init__()
        self.image = pg.ImageItem(axisOrder="row-major")
        self.add(self.image)
        self._jobs, self._bottom, self._top = jobs, bottom, top
        self._analysis: Analysis | None = None
        self._wanted_view: tuple[Segment, int] | None = None
        self._throttle = QTimer(self.box, singleShot=True, interval=REPAINT_MS)
        self._throttle.timeout.connect(self._request)

    def shades(self, analysis: Analysis, span: Segment, columns: int) -> tuple[np.ndarray, Segment]:
        """(columns, rows) values from 0 to 1, and the time that they cover. Called in a worker."""
        raise NotImplementedError

    def set_analysis(self, analysis: Analysis | None) -> None:
        self._jobs.drop(self)
        self._analysis, self._wanted_view = analysis if analysis and len(analysis.power_db) else None, None
        self.image.clear()

    def set_gradient(self, *stops: str) -> None:
        self.image.setLookupTable(pg.ColorMap(None, list(stops)).getLookupTable(nPts=256, alpha=False))

    def draw(self, span: Segment, columns: int) -> None:
        if self._analysis and (span, columns) != self._wanted_view:
            self._wanted_view = span, columns
            if not self._throttle.isActive():
                self._throttle.start()

    def _request(self) -> None:
        analysis = self._analysis
        if analysis is None or self._wanted_view is None:
            return
        if self._jobs.running(self):
            self._throttle.start()
            return
        # A margin on each side gives a pan something to show until the next picture comes.
        span, columns = self._wanted_view
        padded = np.clip([span.start - span.seconds / 2, span.end + span.seconds / 2], *analysis.recording.span)
        wide = Segment(*padded.tolist())
        columns = int(np.clip(columns * wide.seconds / span.seconds, 1, MOST_COLUMNS))

        def paint() -> tuple[np.ndarray, Segment]:
            shades, covered = self.shades(analysis, wide, columns)
            return np.ascontiguousarray((255 * shades.clip(0, 1)).astype(np.uint8).T), covered

        self._jobs.run(lambda progress: paint(), self._show, key=self)

    def _show(self, picture: tuple[np.ndarray, Segment]) -> None:
        pixels, covered = picture
        area = QRectF(covered.start, self._bottom, covered.seconds, self._top - self._bottom)
        self.image.setImage(pixels, autoLevels=False, rect=area)


class SpectrogramPlot(ImagePlot):
    title = "Spectrogram, kHz"
    share = 1.2

    def __init__(self, jobs: JobRunner) -> None:
        top_khz = ANALYSIS_RATE / 2000
        super().__init__(jobs, 0, top_khz)
        self.set_scale(0, top_khz, [(khz, str(khz)) for khz in (2, 4, 6)])

    def shades(self, analysis: Analysis, span: Segment, columns: int) -> tuple[np.ndarray, Segment]:
        levels_db = spectrogram_db(analysis, span, columns)
        return 1 + (levels_db - max(levels_db.max(), -30)) / SPECTROGRAM_DEPTH_DB, span

    def restyle(self) -> None:
        super().restyle()
        self.set_gradient(colours().surface, colours().selected, colours().button, colours().text)


class CepstraPlot(ImagePlot):
    def __init__(self, jobs: JobRunner, kind: Cepstra, title: str) -> None:
        super().__init__(jobs, 0.5, kind.size + 0.5)
        self.title, self._kind = title, kind
        self.set_scale(0.5, kind.size + 0.5, [(number, f"c{number}") for number in (4, 12)])

    def shades(self, analysis: Analysis, span: Segment, columns: int) -> tuple[np.ndarray, Segment]:
        cepstra = analysis.cepstra(self._kind, analysis.band)
        first, last = np.searchsorted(analysis.times, span).clip(0, len(cepstra) - 1)
        chosen = np.linspace(first, last, min(columns, last - first + 1)).round().astype(int)
        sample = cepstra[:: len(cepstra) // 2000 + 1]
        deviations = (cepstra[chosen] - sample.mean(axis=0)) / (sample.std(axis=0) + 1e-6)
        covered = Segment(analysis.times[first] - HOP_SECONDS / 2, analysis.times[last] + HOP_SECONDS / 2)
        return 0.5 + deviations / 5, covered

    def restyle(self) -> None:
        super().restyle()
        self.set_gradient(colours().accent, colours().surface, colours().warning)
        self.set_caption((colours().warning, "■ above its mean"), (colours().accent, "■ below"))
