"""Enrolling voices, and telling the user how it went."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.audio.folders import speaker_folders
from engine.library.library import Library
from engine.library.names import name_key
from engine.paths import RESOURCES
from engine.progress import Progress, portion
from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from engine.tasks.enrol import Enrolment, enrol, enrol_folder
from engine.tasks.sources import Source
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.notices import Notices, Tone
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.state.takes import Take, Takes
from speakerid_gui.wording import counted, duration, listed

DEMO = RESOURCES / "demo"


class Training(QObject):
    trained = Signal()

    def __init__(self, jobs: JobRunner, notices: Notices, library: OpenLibrary, takes: Takes) -> None:
        super().__init__()
        self.learning_curves: list[np.ndarray] = []
        """From the latest training, if it used one of the papers' methods."""
        self._jobs, self._notices, self._library, self._takes = jobs, notices, library, takes

    @property
    def busy(self) -> bool:
        """Whether the takes are being trained."""
        return self._jobs.running(self)

    def train_takes(self) -> None:
        """Enrol the takes under the name typed. One that is the only copy stays until the library holds it."""
        name, takes = self._takes.name, list(self._takes.all)

        def work(library: Library, progress: Progress) -> tuple[Enrolment, list[Take]]:
            sources = [take.source if take.channel is None else take.read() for take in takes]
            enrolment = enrol(library, name, sources, progress=progress)

            def is_held(take: Take) -> bool:
                return name_key(name) in map(name_key, library.holders(take.read()))

            return enrolment, [take for take in takes if not take.is_only_copy or is_held(take)]

        def done(outcome: tuple[Enrolment, list[Take]]) -> None:
            enrolment, finished = outcome
            self._takes.remove(finished)
            # An empty name keeps the next person's take from going to this one by oversight.
            enough = enrolment.speech_seconds >= ENOUGH_SPEECH_SECONDS
            if enrolment.added and enough and not self._takes.all and self._takes.name == name:
                self._takes.set_name("")
            self._report([enrolment], " Train another voice, or try this one in Identify.")

        if takes and not self.busy:
            self._library.change(work, done, title="Training", key=self)

    def enrol(self, name: str, sources: Sequence[Source]) -> None:
        self._train(lambda library, progress: [enrol(library, name, sources, progress=progress)])

    def enrol_folder(self, folder: Path) -> None:
        self._train(lambda library, progress: enrol_folder(library, folder, progress=progress))

    def add_demo_voices(self, then: Callable[[], None]) -> None:
        """A speaker who shares a demo voice's name is left as they are."""

        def work(library: Library, progress: Progress) -> list[Enrolment]:
            voices = [voice for voice in speaker_folders(DEMO / "enrol").items() if library.find(voice[0]) is None]
            return [
                enrol(library, name, files, progress=portion(progress, done / len(voices), (done + 1) / len(voices)))
                for done, (name, files) in enumerate(voices)
            ]

        def done(enrolments: list[Enrolment]) -> None:
            then()
            self._report(enrolments)
            added = f"Added {listed([each.speaker for each in enrolments])}. " if enrolments else ""
            self._notices.tell(f"{added}Open > Demo Clips has more to try, with a stranger and a conversation.")

        self._library.change(work, done, title="Training the demo voices")

    def _train(self, work: Callable[[Library, Progress], list[Enrolment]]) -> None:
        self._library.change(work, self._report, title="Training")

    def _report(self, enrolments: list[Enrolment], next_step: str = "") -> None:
        trained = [each for each in enrolments if each.added]
        if len(trained) == 1:
            [only] = trained
            text = f"Added {counted(only.added, 'recording')} to {only.speaker}, "
            text += f"who now has {duration(only.speech_seconds)} of speech.{next_step}"
        elif trained:
            text = f"Trained {counted(len(trained), 'speaker')}: {listed([each.speaker for each in trained])}."
        else:
            text = "Nothing new was added."
        details = [failure.message for each in enrolments for failure in each.failures]
        details += [f"{tip.source}: {tip.problem} {tip.remedy}" for each in enrolments for tip in each.advice]
        self._notices.tell(text, details, Tone.CAUTION if details or not trained else Tone.INFO)
        self.learning_curves = [each.learning_curve for each in trained if each.learning_curve is not None]
        self.trained.emit()
