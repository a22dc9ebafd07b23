"""Passing the microphone's audio, in order, to something in the engine that follows a stream."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from PySide6.QtCore import QObject

from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.recorder import Recorder

BATCH_SECONDS = 0.2


class Follower(Protocol):
    def feed(self, samples: np.ndarray) -> Any: ...


class LiveFeed(QObject):
    """Lasts until the recorder stops. One batch is in a worker at a time, and audio gathers meanwhile."""

    def __init__(
        self, jobs: JobRunner, recorder: Recorder, make: Callable[[int], Follower], told: Callable[[Any], None]
    ) -> None:
        """`make` is given the rate. `told` gets each result of `feed` that is not None."""
        super().__init__(recorder)
        self._jobs, self._recorder, self._make, self._told = jobs, recorder, make, told
        self._follower: Follower | None = None
        self._waiting: list[np.ndarray] = []
        recorder.captured.connect(self._gather)
        recorder.changed.connect(self._end)

    def _gather(self, samples: np.ndarray) -> None:
        assert self._recorder.microphone is not None
        rate = self._recorder.microphone.rate
        self._waiting.append(samples)
        if sum(map(len, self._waiting)) >= BATCH_SECONDS * rate and not self._jobs.running(self):
            batch, self._waiting = self._waiting, []
            self._jobs.run(lambda progress: self._feed(batch, rate), self._deliver, key=self, failed=self._fail)

    def _feed(self, batch: list[np.ndarray], rate: int) -> Any:
        self._follower = self._follower or self._make(rate)
        return self._follower.feed(np.concatenate(batch))

    def _deliver(self, result: Any) -> None:
        if result is not None:
            self._told(result)

    def _fail(self, message: str) -> None:
        self._end()
        self._jobs.failed.emit(message)

    def _end(self) -> None:
        self._jobs.drop(self)
        self._recorder.captured.disconnect(self._gather)
        self._recorder.changed.disconnect(self._end)
        self.deleteLater()
