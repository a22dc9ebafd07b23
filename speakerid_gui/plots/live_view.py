"""What the microphone hears now: a scrolling waveform and, while listening, the pitch and who has spoken."""

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.audio.recording import Segment
from speakerid_gui.plots.curves import NOTHING, LanePlot, PitchPlot, WaveformPlot
from speakerid_gui.plots.stack import CAPTION, TIME_AXIS, PlotStack
from speakerid_gui.state.envelope import Envelope
from speakerid_gui.state.listening import HISTORY_SECONDS
from speakerid_gui.state.session import Session
from speakerid_gui.theme import SpeakerColours, Theme
from speakerid_gui.widgets import column, label, row
from speakerid_gui.wording import clock

SHOWN_SECONDS = 10
COLUMN_SECONDS = 0.005


class LiveView(QWidget):
    """The axes stand still and the data moves, so that nothing but the curves is drawn again."""

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session = session
        self.waveform, self.pitch, self.lane = WaveformPlot(), PitchPlot(), LanePlot()
        self._stack = PlotStack([self.waveform, self.pitch], theme, Segment(-SHOWN_SECONDS, 0))
        self._history = PlotStack([self.lane], theme, Segment(-HISTORY_SECONDS, 0))
        self._history.setFixedHeight(CAPTION + self.lane.fixed_height + TIME_AXIS)
        self._stack.setAccessibleName("Live waveform")
        self._history.setAccessibleName("Who has spoken")
        self.status = label(role="heading")
        self.setLayout(column(row(self.status, margin=6), self._stack, self._history, spacing=0, margin=6))
        self._start()
        session.recorder.changed.connect(self._start)
        session.recorder.captured.connect(self._scroll)
        session.listening.changed.connect(self._show_heard)

    def _start(self) -> None:
        self._extremes = self._left_over = self._times = self._f0_hz = NOTHING
        self._palette = SpeakerColours()
        if self._session.recorder.microphone:
            self.status.setText("Opening the microphone…")
            self.waveform.set_waveform(None)
            self.pitch.set_track(NOTHING, NOTHING)
            self.pitch.set_range(self._session.library.settings.analysis)
            self.lane.set_turns([], self._palette)
            self.pitch.wanted = self._session.listening.active
            self._history.setVisible(self._session.listening.active)
            self._stack.arrange()
            self._history.arrange()

    def _scroll(self, samples: np.ndarray) -> None:
        microphone = self._session.recorder.microphone
        assert microphone is not None
        size = round(COLUMN_SECONDS * microphone.rate)
        samples = np.concatenate([self._left_over, samples])
        whole = len(samples) - len(samples) % size
        columns, self._left_over = samples[:whole].reshape(-1, size), samples[whole:]
        rate = 2 * microphone.rate / size
        extremes = np.column_stack([columns.min(axis=1), columns.max(axis=1)]).ravel()
        self._extremes = np.concatenate([self._extremes, extremes])[-round(SHOWN_SECONDS * rate) :]
        self.waveform.set_waveform(Envelope(self._extremes, rate, -len(self._extremes) / rate), least_peak=0.1)
        self.pitch.set_track(self._times - microphone.seconds, self._f0_hz)
        self._stack.redraw()
        listening = self._session.listening.active
        self.status.setText(
            "Listening. Nothing is being stored." if listening else f"Recording {clock(microphone.seconds)}"
        )

    def _show_heard(self) -> None:
        listening = self._session.listening
        if listening.active and (heard := listening.latest):
            recent = self._times > heard.time - SHOWN_SECONDS
            self._times = np.concatenate([self._times[recent], heard.times])
            self._f0_hz = np.concatenate([self._f0_hz[recent], heard.f0_hz])
            self.lane.set_turns(listening.history, self._palette, heard.time)
