"""The choice of microphone, and recording from it."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QObject, QTimer, Signal

from engine.audio.microphone import MUTED, Microphone, microphones
from engine.audio.recording import Recording
from speakerid_gui.jobs import JobRunner
from speakerid_gui.preferences import recall, remember
from speakerid_gui.state.notices import Notices
from speakerid_gui.wording import counted, duration

DRAIN_MS = 110
LONGEST_TAKE_SECONDS = 2 * 3600
"""A recording that was forgotten must not fill the memory."""


class Recorder(QObject):
    devices_changed = Signal()
    changed = Signal()
    """Recording has started or stopped."""
    captured = Signal(object)
    """The latest samples, at `microphone.rate`."""

    def __init__(self, jobs: JobRunner, notices: Notices) -> None:
        super().__init__()
        self.devices: list[str] = []
        self.device_problem = ""
        self.microphone: Microphone | None = None
        self._jobs, self._notices = jobs, notices
        self._preferred = recall("microphone", "")
        self._finished: Callable[[Recording], None] | None = None
        self._dropouts_told, self._muted_told = 0, False
        self._drainer = QTimer(self, interval=DRAIN_MS)
        self._drainer.timeout.connect(self._drain)

    @property
    def device(self) -> str | None:
        """The chosen microphone while it is plugged in; None for the system's default."""
        return self._preferred if self._preferred in self.devices else None

    def choose(self, device: str | None) -> None:
        self._preferred = device or ""
        remember("microphone", self._preferred)

    def scan(self, *, announce: bool = True) -> None:
        def found(devices: list[str], problem: str = "") -> None:
            self.devices, self.device_problem = devices, problem
            self.devices_changed.emit()
            if announce and problem:
                self._notices.problem(problem)
            elif announce:
                self._notices.tell(f"Found {counted(len(devices), 'microphone')}.")

        self._jobs.run(
            lambda progress: microphones(progress=progress),
            found,
            title="Looking for microphones" if announce else "",
            key=self,
            failed=lambda problem: found([], problem),
        )

    def record(self, finished: Callable[[Recording], None]) -> None:
        """Record until `stop` or a fault. Either way, `finished` gets whatever was captured."""
        self._start(finished, None)

    def monitor(self, keep_seconds: float) -> None:
        """Capture without end, and throw the audio away."""
        self._start(None, keep_seconds)

    def stop(self) -> None:
        microphone, self.microphone = self.microphone, None
        if microphone is None:
            return
        self._drainer.stop()
        microphone.read()
        microphone.close()
        if microphone.fault:
            kept = self._finished and microphone.seconds
            so_far = f" The {duration(microphone.seconds)} recorded so far have been kept." if kept else ""
            self._notices.problem(microphone.fault + so_far)
        if self._finished and (recording := microphone.recording(take_name())):
            self._finished(recording)
        self.changed.emit()

    def _start(self, finished: Callable[[Recording], None] | None, keep_seconds: float | None) -> None:
        self.stop()
        self._finished, self._dropouts_told, self._muted_told = finished, 0, False
        self.microphone = Microphone(self.device, keep_seconds=keep_seconds)
        self._drainer.start()
        self.changed.emit()

    def _drain(self) -> None:
        assert self.microphone is not None
        microphone = self.microphone
        if len(samples := microphone.read()):
            self.captured.emit(samples)
        self._warn(microphone)
        if microphone.fault:
            self.stop()
        elif self._finished and microphone.seconds > LONGEST_TAKE_SECONDS:
            self._notices.caution(f"Recording stopped at its limit of {duration(LONGEST_TAKE_SECONDS)}.")
            self.stop()

    def _warn(self, microphone: Microphone) -> None:
        if microphone.muted != self._muted_told:
            self._muted_told = microphone.muted
            if microphone.muted:
                self._notices.caution(MUTED)
            elif self._notices.current and self._notices.current.text == MUTED:
                self._notices.clear()
        if microphone.dropouts > self._dropouts_told:
            self._dropouts_told = microphone.dropouts
            gaps = counted(microphone.dropouts, "short gap")
            self._notices.caution(f"Some input was dropped, which leaves {gaps}. Closing busy programs may help.")


def take_name() -> str:
    return f"Take {datetime.now():%H:%M:%S, %d %b}"
