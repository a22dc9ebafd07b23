"""Playing what is in the plots, or any other recording."""

from PySide6.QtCore import QObject, QTimer, Signal

from engine.audio.playback import Playback
from engine.audio.recording import Recording, Segment
from speakerid_gui.state.notices import Notices
from speakerid_gui.state.viewer import Viewer

PLAYHEAD_MS = 30


class Player(QObject):
    changed = Signal()
    """Playing has started or stopped."""
    moved = Signal()

    def __init__(self, viewer: Viewer, notices: Notices) -> None:
        super().__init__()
        self._viewer, self._notices = viewer, notices
        self._playback: Playback | None = None
        self._in_plots = False
        self._follower = QTimer(self, interval=PLAYHEAD_MS)
        self._follower.timeout.connect(self._follow)
        viewer.opened.connect(self.stop)

    @property
    def playing(self) -> bool:
        return self._playback is not None

    @property
    def playhead(self) -> float | None:
        """The time being heard, if it is in the plots."""
        return self._playback.position if self._playback and self._in_plots else None

    def play_shown(self) -> None:
        """Play the selection, or else from the cursor on."""
        if self._viewer.shown:
            recording = self._viewer.shown.recording
            span = self._viewer.selection or Segment(self._viewer.cursor or 0, recording.span.end)
            self.play(recording.cut(span), in_plots=True)

    def play(self, recording: Recording, *, in_plots: bool = False) -> None:
        self.stop()
        self._playback, self._in_plots = Playback(recording), in_plots
        self._follower.start()
        self.changed.emit()

    def stop(self) -> None:
        playback, self._playback = self._playback, None
        if playback:
            self._follower.stop()
            playback.stop()
            if playback.fault:
                self._notices.problem(playback.fault)
            self.changed.emit()
            self.moved.emit()

    def _follow(self) -> None:
        if self._playback and self._playback.playing:
            self.moved.emit()
        else:
            self.stop()
