"""Running one job on many files, where a bad one never stops the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from engine.audio.folders import audio_files
from engine.cli.output import exit_with_failures, print_json, progress_bar
from engine.progress import Progress
from engine.tasks.sources import Failure, each_source

Result = TypeVar("Result")


class Batch:
    """The files that some PATH arguments stand for, spelled as they were given."""

    def __init__(self, paths: Iterable[str], *, as_json: bool) -> None:
        self.files: list[str] = []
        self.failures: list[Failure] = []
        self._as_json = as_json
        for path in paths:
            found = audio_files([path]) if path else []
            if not found:
                self._fail(Failure(path, f'There are no sound files in "{path}".'))
            self.files += [_spelled_from(path, file) for file in found]

    def results(self, job: Callable[[str, Progress], Result]) -> Iterator[tuple[str, Result]]:
        """Each file that succeeds with its result, in order."""
        with progress_bar() as progress:
            for file, result in each_source(job, self.files, progress):
                if isinstance(result, Failure):
                    self._fail(result)
                else:
                    yield file, result

    def finish(self) -> None:
        exit_with_failures([failure.message for failure in self.failures])

    def _fail(self, failure: Failure) -> None:
        self.failures.append(failure)
        if self._as_json:
            print_json(file=failure.source, error=failure.message)


def _spelled_from(given: str, file: Path) -> str:
    """`Path` would tidy "./a.wav" to "a.wav", and a script would not find its own spelling again."""
    return os.path.join(given, *file.relative_to(given).parts)  # noqa: PTH118
