"""The one way in which work leaves the GUI thread, and its results come back."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import Cancelled, SpeakerIdError
from engine.progress import Progress

Result = TypeVar("Result")


def _nothing(*arguments: object) -> None:
    pass


@dataclass(eq=False)
class Job:
    title: str
    key: object
    fraction: float = 0.0
    activity: str = ""
    cancelled: bool = False
    """Asked to stop. If it finishes all the same, its result is delivered, because it may have changed the library."""
    dropped: bool = False
    """Asked to stop, and nobody wants its result."""
    future: Future[None] = field(init=False)

    def report(self, fraction: float, activity: str) -> None:
        if self.cancelled or self.dropped:
            raise Cancelled
        self.fraction, self.activity = fraction, activity


class JobRunner(QObject):
    changed = Signal()
    """A job has started or ended."""
    failed = Signal(str)
    """A `SpeakerIdError` from a job that has no `failed` callback."""
    _delivery = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._closed = False
        self._pool = ThreadPoolExecutor(8, "speakerid-job")
        self._queue = ThreadPoolExecutor(1, "speakerid-job-in-turn")
        self._delivery.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def titled(self) -> list[Job]:
        """The jobs that the user sees and can cancel."""
        return [job for job in self._jobs if job.title and not job.dropped]

    def running(self, key: object) -> bool:
        return any(job.key == key and not job.dropped for job in self._jobs)

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = _nothing,
        *,
        title: str = "",
        key: object = None,
        in_turn: bool = False,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Call `work(progress)` in a worker, then `done(result)` in the GUI thread.

        A job with a `title` shows in the status bar, with Cancel. A job drops any earlier one with the same `key`.
        Jobs `in_turn` run one at a time, in order.
        """
        self.stream(lambda progress: [work(progress)], done, title=title, key=key, in_turn=in_turn, failed=failed)

    def stream(
        self,
        work: Callable[[Progress], Iterable[Result]],
        each: Callable[[Result], object],
        *,
        title: str = "",
        key: object = None,
        in_turn: bool = False,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Like `run`, for work that yields its results one by one."""
        if self._closed:
            return
        if key is not None:
            self.drop(key)
        job = Job(title, key)
        self._jobs.append(job)
        job.future = (self._queue if in_turn else self._pool).submit(self._work, job, work, each, failed)
        self.changed.emit()

    def cancel(self) -> None:
        for job in self.titled:
            job.cancelled = True

    def drop(self, key: object) -> None:
        for job in self._jobs:
            job.dropped |= job.key == key

    def after_present_jobs(self, tidy_up: Callable[[], None]) -> None:
        """Call `tidy_up` in a worker once the jobs that are under way now have ended."""
        present = [job.future for job in self._jobs]

        def wait_and_tidy_up() -> None:
            wait(present)
            tidy_up()

        self._pool.submit(wait_and_tidy_up)

    def close(self) -> None:
        """Drop every job and wait for the workers to end."""
        self._closed = True
        for job in self._jobs:
            job.dropped = True
        self._queue.shutdown()
        self._pool.shutdown()

    def _work(
        self,
        job: Job,
        work: Callable[[Progress], Iterable[Result]],
        each: Callable[[Result], object],
        failed: Callable[[str], object] | None,
    ) -> None:
        def send(callback: Callable[..., object], *arguments: object) -> None:
            self._delivery.emit(lambda: job.dropped or callback(*arguments))

        try:
            # A quick change that the user has asked for is made even if the window closes straight afterwards.
            if job.key is not None:
                job.report(0, "")
            for result in work(job.report):
                send(each, result)
        except Cancelled:
            pass
        except SpeakerIdError as error:
            send(failed or self.failed.emit, str(error))
        except Exception:
            self._delivery.emit(partial(sys.excepthook, *sys.exc_info()))
        self._delivery.emit(partial(self._end, job))

    def _deliver(self, call: Callable[[], Any]) -> None:
        call()

    def _end(self, job: Job) -> None:
        self._jobs.remove(job)
        if not self._closed:
            self.changed.emit()
