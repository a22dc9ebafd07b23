"""The waveform, the power curve, the pitch track and the lane of speakers."""

import html
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from engine.analysis.analysis import AnalysisSettings
from engine.audio.recording import Segment
from engine.models.turns import UNKNOWN, Turn
from speakerid_gui.plots.stack import TimePlot
from speakerid_gui.plots.stretches import Stretches
from speakerid_gui.state.envelope import Envelope
from speakerid_gui.state.viewer import Analysed, UsualPitch
from speakerid_gui.theme import SpeakerColours, colours, pen, translucent
from speakerid_gui.wording import shortened

NOTHING = np.empty(0)
MOST_IN_LEGEND = 5
PITCH_TICKS_HZ = (50, 100, 200, 400, 800)


class EnvelopePlot(TimePlot):
    """A curve with two dashed lines across it."""

    line_angle = 0

    def __init__(self) -> None:
        super().__init__()
        self._envelope: Envelope | None = None
        self.curve = pg.PlotCurveItem(skipFiniteCheck=True)
        self.lines = [pg.InfiniteLine(angle=self.line_angle) for _ in range(2)]
        for item in (self.curve, *self.lines):
            self.add(item)
        self._set_lines(None)

    def restyle(self) -> None:
        super().restyle()
        self.curve.setPen(colours().accent)
        for line in self.lines:
            line.setPen(pen(colours().warning, 1.5, Qt.PenStyle.DashLine))

    def draw(self, span: Segment, columns: int) -> None:
        self.curve.setData(*(self._envelope.outline(span, columns) if self._envelope else (NOTHING, NOTHING)))

    def _set_lines(self, values: tuple[float, float] | None) -> None:
        for line, value in zip(self.lines, values or (0, 0), strict=True):
            line.setValue(value)
            line.setVisible(values is not None)


class WaveformPlot(EnvelopePlot):
    title = "Waveform"
    line_angle = 90

    def __init__(self) -> None:
        super().__init__()
        self._analysed: Analysed | None = None
        self._peak = 0.0
        self._voiced = Stretches()
        self._voiced.setZValue(-1)
        self.add(self._voiced)

    def set_waveform(self, waveform: Envelope | None, least_peak: float = 1e-6) -> None:
        self._envelope = waveform
        peak = max(-waveform.low, waveform.high, least_peak) if waveform else 1
        if peak != self._peak:
            self._peak, tick = peak, float(f"{0.6 * peak:.1g}")
            self.set_scale(-1.08 * peak, 1.08 * peak, [(value, f"{value:g}") for value in (-tick, 0, tick)])

    def set_analysis(self, analysed: Analysed | None) -> None:
        self._analysed = analysed
        self._set_lines(analysed.analysis.endpoints if analysed else None)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        look = colours()
        self._voiced.set_groups([(self._analysed.voiced, translucent(look.good, 0.18), "")] if self._analysed else [])
        if self._analysed and self._analysed.analysis.endpoints:
            self.set_caption((look.good, "■ voiced"), (look.warning, "┆ endpoints"))
        elif self._analysed:
            self.set_caption((look.warning, "no speech found"))


class PowerPlot(EnvelopePlot):
    title = "Power, dB"
    share = 0.7

    def set_analysis(self, analysed: Analysed | None) -> None:
        self._envelope = analysed.power if analysed else None
        self._set_lines(analysed.analysis.thresholds_db if analysed else None)
        if analysed:
            lower, upper = analysed.analysis.thresholds_db
            low, high = min(max(analysed.power.low, lower - 25), lower - 5), max(analysed.power.high, upper) + 5
            self.set_scale(low, high, [(value, str(value)) for value in range(-140, 21, 20)])

    def restyle(self) -> None:
        super().restyle()
        self.set_caption((colours().warning, "╌ the two endpoint thresholds"))


class PitchPlot(TimePlot):
    """On a logarithmic scale, as pitch is heard."""

    title = "Pitch, Hz"

    def __init__(self) -> None:
        super().__init__()
        self._times = self._f0_hz = NOTHING
        self._usual: UsualPitch | None = None
        self.usual_band = pg.LinearRegionItem(orientation="horizontal", movable=False, pen=pg.mkPen(None))
        self.curve = pg.PlotCurveItem()
        self.add(self.usual_band)
        self.add(self.curve)

    def set_range(self, settings: AnalysisSettings) -> None:
        low, high = np.log2([settings.pitch_floor_hz, settings.pitch_ceiling_hz])
        self.set_scale(low - 0.1, high + 0.1, [(np.log2(hz), str(hz)) for hz in PITCH_TICKS_HZ])

    def set_track(self, times: np.ndarray, f0_hz: np.ndarray) -> None:
        self._times, self._f0_hz = times, f0_hz

    def set_usual(self, usual: UsualPitch | None) -> None:
        self._usual = usual
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self.curve.setPen(pen(colours().accent, 2))
        self.usual_band.setVisible(self._usual is not None)
        if self._usual:
            low, high = self._usual.range_hz
            self.usual_band.setRegion(np.log2([low, high]))
            self.usual_band.setBrush(translucent(colours().muted, 0.18))
            name = html.escape(shortened(self._usual.speaker, 40))
            self.set_caption((colours().muted, f"■ usual for {name}: {low:.0f} to {high:.0f}"))

    def draw(self, span: Segment, columns: int) -> None:
        first, last = np.searchsorted(self._times, span)
        first, last = max(first - 1, 0), last + 1
        if last - first <= 3 * columns:
            self.curve.setData(self._times[first:last], np.log2(self._f0_hz[first:last]), connect="finite")
            return
        # From afar, a line would fill the plot. Dots on a fixed grid show where the pitch dwells, and hold still.
        step = 2 ** int(np.log2((last - first) / (1.5 * columns)))
        chosen = np.arange(first - first % step, min(last, len(self._times)), step)
        chosen = chosen[~np.isnan(self._f0_hz[chosen])]
        dashes = self._times[chosen, None] + np.array([0, span.seconds / columns])
        self.curve.setData(dashes.ravel(), np.log2(self._f0_hz[chosen]).repeat(2), connect="pairs")


class LanePlot(TimePlot):
    title = "Who spoke when"
    fixed_height = 30

    def __init__(self, hint: str = "") -> None:
        super().__init__()
        self._hint, self._filled = hint, False
        self._legend: list[tuple[str, str]] = []
        self._stretches = Stretches()
        self.add(self._stretches)
        self.set_scale(0, 1, [])

    @property
    def visible(self) -> bool:
        return self.wanted and self._filled

    def set_turns(self, turns: Iterable[Turn] | None, palette: SpeakerColours, zero_seconds: float = 0) -> None:
        self._filled = turns is not None
        segments = defaultdict(list)
        for turn in turns or ():
            segments[turn.speaker].append(turn.segment)
        self._stretches.set_groups(
            [(np.array(own) - zero_seconds, QColor(palette[name]), name or UNKNOWN) for name, own in segments.items()]
        )
        # Without a hint, the caption names the colours: a short stretch has no room for a name.
        legend = [(palette[name], name or UNKNOWN) for name in list(segments)[-MOST_IN_LEGEND:]]
        if legend != self._legend:
            self._legend = legend
            self.restyle()

    def restyle(self) -> None:
        super().restyle()
        keys = (
            f"<span style='color: {colour}'>■</span> {html.escape(shortened(name, 16))}"
            for colour, name in self._legend
        )
        self.set_caption(*((colours().muted, text) for text in ([self._hint] if self._hint else keys)))
