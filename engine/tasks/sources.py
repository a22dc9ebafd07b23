"""What a task can be given to listen to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from engine.analysis.analysis import Analysis, AnalysisSettings, analyse
from engine.audio.files import read_recording
from engine.audio.recording import Recording
from engine.errors import Cancelled, SpeakerIdError
from engine.parallel import parallel_map
from engine.progress import Progress, at, portion
from engine.text import printable

Source = str | Path | Recording
Given = TypeVar("Given", bound=Source)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    """One input that could not be used, where the others could."""

    source: str
    message: str


def each_source(
    job: Callable[[Given, Progress], Result], sources: Sequence[Given], progress: Progress
) -> Iterator[tuple[Given, Result | Failure]]:
    """Run a job on each source, on all cores and in order. One that fails never stops the rest."""

    def attempt(numbered: tuple[int, Given]) -> tuple[Given, Result | Failure]:
        done, source = numbered
        name = source_name(source)
        try:
            step = progress if len(sources) == 1 else at(progress, done / len(sources), printable(Path(name).name))
            return source, job(source, step)
        except Cancelled:
            raise
        except SpeakerIdError as error:
            return source, Failure(name, str(error))

    return parallel_map(attempt, enumerate(sources))


def source_name(source: Source) -> str:
    return source.name if isinstance(source, Recording) else str(source)


def analysis_of(
    source: Source | Analysis, settings: AnalysisSettings, channel: int | None, progress: Progress
) -> Analysis:
    """Do whatever is still to do of reading and analysing."""
    if isinstance(source, Analysis):
        return source if source.settings == settings else analyse(source.recording, settings, progress=progress)
    if isinstance(source, Recording):
        return analyse(source, settings, progress=progress)
    recording = read_recording(source, channel=channel, progress=portion(progress, 0, 0.6))
    return analyse(recording, settings, progress=portion(progress, 0.6, 1))
