"""The window's whole state, and where a new recording or file goes."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.audio.folders import audio_files, speaker_folders
from engine.audio.recording import Recording
from engine.progress import Progress
from engine.tasks.listen import SpeechMeter
from engine.tasks.sources import Source
from engine.text import printable
from speakerid_gui.jobs import JobRunner
from speakerid_gui.state.batch import Batch
from speakerid_gui.state.identifying import Identifying
from speakerid_gui.state.listening import Listening
from speakerid_gui.state.live_feed import LiveFeed
from speakerid_gui.state.notices import Notices
from speakerid_gui.state.open_library import OpenLibrary
from speakerid_gui.state.player import Player
from speakerid_gui.state.recorder import Recorder
from speakerid_gui.state.takes import Takes
from speakerid_gui.state.training import DEMO, Training
from speakerid_gui.state.viewer import Viewer


class Mode(IntEnum):
    """The tabs."""

    TRAIN = 0
    IDENTIFY = 1
    EVALUATE = 2


class Session(QObject):
    mode_changed = Signal()
    speech_counted = Signal(float)
    """Seconds of usable speech in the take that is being recorded for Train."""
    folder_of_speakers = Signal(object, list, list)
    """A folder opened in Train has sub-folders of recordings: the folder, their names, and all its files."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.mode = Mode.TRAIN
        self.jobs = jobs = JobRunner(self)
        self.notices = notices = Notices()
        self.library = library = OpenLibrary(jobs, notices)
        self.viewer = Viewer(jobs, library)
        self.player = Player(self.viewer, notices)
        self.recorder = Recorder(jobs, notices)
        self.takes = Takes(jobs, library, self.viewer)
        self.training = Training(jobs, notices, library, self.takes)
        self.identifying = Identifying(jobs, library, self.viewer)
        self.listening = Listening(jobs, notices, library, self.recorder)
        self.batch = Batch(jobs, notices, library)
        jobs.failed.connect(notices.problem)

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.recorder.stop()
            self.mode = mode
            self.identifying.set_active(mode is Mode.IDENTIFY)
            self.mode_changed.emit()

    def show(self, source: Source) -> None:
        """Open one recording in the plots of Identify."""
        self.recorder.stop()
        self.viewer.show(source)
        self.set_mode(Mode.IDENTIFY)

    def open(self, paths: Sequence[Path]) -> None:
        """Take files and folders: as takes in Train, and otherwise to identify."""
        self._make_way()
        for_training = self.mode is Mode.TRAIN

        def search(progress: Progress) -> tuple[list[Path], list[str]]:
            files = audio_files(paths)
            is_folder = len(paths) == 1 and files != list(paths)
            return files, list(speaker_folders(paths[0])) if for_training and is_folder else []

        def found(outcome: tuple[list[Path], list[str]]) -> None:
            files, names = outcome
            if not files:
                self.notices.caution(f"There are no recordings in {printable(str(paths[0]))}.")
            elif names:
                self.folder_of_speakers.emit(paths[0], names, files)
            elif for_training:
                self.takes.add(files)
            elif len(files) == 1:
                self.viewer.show(files[0])
            else:
                self.batch.start(files)

        if paths:
            self.jobs.run(search, found, title="Looking for recordings")

    def toggle_recording(self) -> None:
        if self.recorder.microphone and not self.listening.active:
            self.recorder.stop()
            return
        self._make_way()
        if self.mode is Mode.TRAIN:
            self.recorder.record(lambda take: self.takes.add([take]))
            LiveFeed(self.jobs, self.recorder, SpeechMeter, self.speech_counted.emit)
        else:
            self.recorder.record(self._identify_take)

    def toggle_listening(self) -> None:
        if self.listening.active:
            self.recorder.stop()
        else:
            self.set_mode(Mode.IDENTIFY)
            self._make_way()
            self.listening.start()

    def toggle_playing(self) -> None:
        if self.player.playing:
            self.player.stop()
        elif self.recorder.microphone is None:  # Or the microphone would hear it.
            self.player.play_shown()

    def keep_what_was_heard(self) -> None:
        if take := self.listening.latest_audio():
            self.recorder.stop()
            self._identify_take(take)

    def try_demo(self) -> None:
        self.training.add_demo_voices(then=lambda: self.show(DEMO / "identify" / "carlo-1.opus"))

    def export(self, path: Path, write: Callable[[Path], object]) -> None:
        """Call `write(path)` in a worker, and say when it is done."""
        saved = f"Saved {printable(str(path))}"
        self.jobs.run(lambda progress: write(path), lambda result: self.notices.tell(saved), title="Saving")

    def close(self) -> None:
        self.recorder.stop()
        self.player.stop()
        self.jobs.close()
        self.library.close()

    def _make_way(self) -> None:
        self.notices.clear()
        self.player.stop()
        self.recorder.stop()
        if self.mode is Mode.EVALUATE:
            self.set_mode(Mode.IDENTIFY)

    def _identify_take(self, take: Recording) -> None:
        self.identifying.keep_take(take)
        self.viewer.show(take)
