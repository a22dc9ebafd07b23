"""The plots of the recording that is shown, with their header."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QScrollBar, QToolButton, QWidget

from engine.analysis.features import Cepstra
from engine.audio.recording import Segment
from speakerid_gui.plots.curves import NOTHING, LanePlot, PitchPlot, PowerPlot, WaveformPlot
from speakerid_gui.plots.images import CepstraPlot, SpectrogramPlot
from speakerid_gui.plots.navigable import NavigableStack
from speakerid_gui.plots.stack import LEFT, RIGHT, TimePlot
from speakerid_gui.preferences import recall, remember
from speakerid_gui.state.session import Session
from speakerid_gui.theme import SpeakerColours, Theme, icon
from speakerid_gui.widgets import STRETCH, ElidedLabel, column, combo_box, describe, icon_button, row
from speakerid_gui.wording import clock, duration

ZOOM_STEP = 2
HINT = "Drag to select, scroll to zoom, Space to play"


class SignalView(QWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._viewer, self._player = viewer, player = session.viewer, session.player
        self.waveform, self.power, self.pitch = WaveformPlot(), PowerPlot(), PitchPlot()
        self.spectrogram = SpectrogramPlot(session.jobs)
        self.cepstra = [
            CepstraPlot(session.jobs, Cepstra.MEL, "MFCC"),
            CepstraPlot(session.jobs, Cepstra.LPC, "LPC-cepstra"),
        ]
        self.lane = LanePlot("click a stretch to hear it")
        plots = [self.waveform, self.power, self.spectrogram, *self.cepstra, self.pitch, self.lane]
        self.stack = NavigableStack(plots, theme, viewer)
        self.stack.setAccessibleName("Plots of the recording")
        self.stack.setMinimumHeight(200)
        self.plots_menu = self._make_plots_menu(plots, hidden_at_first=[self.power, *self.cepstra])

        self.play_button = icon_button("play", "Play or stop (Space)", session.toggle_playing)
        self.name, self.readout = ElidedLabel("heading"), ElidedLabel("muted")
        self._facts = ElidedLabel("muted")
        self.channel = combo_box("Channel", "For a call with one party on each channel, pick the one to use", 10)
        self._scroller = describe(QScrollBar(Qt.Orientation.Horizontal), "Position in the recording")
        plots_button = icon_button("plots", "Choose the plots")
        plots_button.setMenu(self.plots_menu)
        plots_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tools = row(
            icon_button("zoom-in", "Zoom in", self.zoom_in),
            icon_button("zoom-out", "Zoom out", self.zoom_out),
            icon_button("fit", "Show the whole recording", self.zoom_to_whole),
            plots_button,
            spacing=0,
        )
        foot = column(self._scroller, self.readout, spacing=2)
        foot.setContentsMargins(LEFT, 0, RIGHT, 0)
        header = row(self.play_button, self.name, self._facts, STRETCH, self.channel, tools)
        self.setLayout(column(header, self.stack, foot, spacing=0, margin=6, grow=self.stack))

        viewer.opened.connect(self._show_recording)
        viewer.analysis_arrived.connect(self._show_analysis)
        viewer.annotated.connect(self._show_annotations)
        viewer.selection_changed.connect(self._read_out)
        player.moved.connect(lambda: self.stack.set_playhead(player.playhead))
        player.changed.connect(lambda: self.play_button.setIcon(icon("stop" if player.playing else "play")))
        self.stack.pointed.connect(self._read_out)
        self.stack.clicked.connect(self._click)
        self.stack.span_changed.connect(self._place_scroller)
        self._scroller.valueChanged.connect(self._scroll)
        self.channel.activated.connect(self._choose_channel)

    def zoom_in(self) -> None:
        self.stack.zoom(ZOOM_STEP)

    def zoom_out(self) -> None:
        self.stack.zoom(1 / ZOOM_STEP)

    def zoom_to_whole(self) -> None:
        self.stack.show_span(self.stack.limits)

    def zoom_to_selection(self) -> None:
        self.stack.show_span(self._viewer.selection or self.stack.limits)

    def _make_plots_menu(self, plots: list[TimePlot], hidden_at_first: list[TimePlot]) -> QMenu:
        def want(plot: TimePlot, wanted: bool) -> None:
            plot.wanted = wanted
            remember("hidden_plots", [plot.title for plot in plots if not plot.wanted])
            self.stack.arrange()

        menu = QMenu("&Plots", self)
        hidden = recall("hidden_plots", [plot.title for plot in hidden_at_first])
        for plot in plots:
            plot.wanted = plot.title not in hidden
            action = menu.addAction(plot.title.partition(",")[0])
            action.setCheckable(True)
            action.setChecked(plot.wanted)
            action.toggled.connect(lambda wanted, plot=plot: want(plot, wanted))
        return menu

    def _show_recording(self) -> None:
        shown = self._viewer.shown
        self.waveform.set_waveform(shown.waveform if shown else None)
        if shown:
            recording = shown.recording
            self.name.setText(recording.name)
            self._facts.setText(f"{duration(recording.seconds)}, {recording.rate / 1000:g} kHz")
            self.channel.clear()
            self.channel.addItems(["All channels", *(f"Channel {n + 1}" for n in range(recording.source_channels))])
            self.channel.setCurrentIndex(0 if shown.channel is None else shown.channel + 1)
            self.channel.setVisible(recording.source_channels > 1 and shown.source is not recording)
        self.stack.set_limits(shown.recording.span if shown else Segment(0, 1))
        self._show_analysis()
        self._show_annotations()
        self._read_out()

    def _show_analysis(self) -> None:
        analysis = self._viewer.analysis
        self.waveform.set_analysis(self._viewer.analysed)
        self.power.set_analysis(self._viewer.analysed)
        for picture in (self.spectrogram, *self.cepstra):
            picture.set_analysis(analysis)
        self.pitch.set_track(*((analysis.times, analysis.f0_hz) if analysis else (NOTHING, NOTHING)))
        if analysis:
            self.pitch.set_range(analysis.settings)
        self.stack.redraw()

    def _show_annotations(self) -> None:
        timeline, was_visible = self._viewer.timeline, self.lane.visible
        if timeline:
            self.lane.set_turns(timeline.turns, SpeakerColours.of(timeline))
        else:
            self.lane.set_turns(None, SpeakerColours())
        self.pitch.set_usual(self._viewer.usual_pitch)
        if self.lane.visible != was_visible:
            self.stack.arrange()

    def _click(self, time: float, plot: TimePlot | None) -> None:
        if plot is self.lane and (turn := self._viewer.turn_at(time)):
            self._viewer.select(*turn.segment)
            self._player.play_shown()
        else:
            self._viewer.select(time, time)

    def _read_out(self, time: float | None = None) -> None:
        parts = []
        if selection := self._viewer.selection:
            parts.append(
                f"Selected {clock(selection.start, 2)} to {clock(selection.end, 2)} ({selection.seconds:.2f} s)"
            )
        if time is not None:
            parts.append(f"Time {clock(time, 2)}")
            if (analysis := self._viewer.analysis) and len(analysis.times):
                frame = np.searchsorted(analysis.times, time).clip(max=len(analysis.times) - 1)
                parts.append("unvoiced" if np.isnan(analysis.f0_hz[frame]) else f"pitch {analysis.f0_hz[frame]:.0f} Hz")
                parts.append(f"level {analysis.power_db[frame]:.0f} dB")
        self.readout.setText("  ·  ".join(parts) or HINT)

    def _place_scroller(self) -> None:
        span, limits = self.stack.span, self.stack.limits
        with QSignalBlocker(self._scroller):
            self._scroller.setRange(0, round(1000 * (limits.seconds - span.seconds)))
            self._scroller.setPageStep(round(1000 * span.seconds))
            self._scroller.setSingleStep(round(100 * span.seconds))
            self._scroller.setValue(round(1000 * (span.start - limits.start)))
        self._scroller.setEnabled(self._scroller.maximum() > 0)

    def _scroll(self, milliseconds: int) -> None:
        self.stack.pan(self.stack.limits.start + milliseconds / 1000 - self.stack.span.start)

    def _choose_channel(self, index: int) -> None:
        if self._viewer.shown:
            self._viewer.show(self._viewer.shown.source, index - 1 if index else None)
