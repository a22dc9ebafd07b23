"""What the user can do to speakers, wherever they are chosen: each asks what it needs, then changes the library."""

from PySide6.QtWidgets import QWidget

from engine.library.entries import StoredRecording
from engine.library.exchange import export_speakers, import_speakers
from engine.library.library import Library
from engine.progress import Progress
from speakerid_gui.dialogs.files import LIBRARY_FORMATS, choose_destination, choose_library
from speakerid_gui.dialogs.questions import ask_name, confirm
from speakerid_gui.state.session import Mode, Session
from speakerid_gui.wording import counted, listed

FOR_GOOD = "This cannot be undone."


class SpeakerActions:
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._library, self._parent = session, session.library, parent

    def add_recordings(self, name: str) -> None:
        self._session.set_mode(Mode.TRAIN)
        self._session.takes.set_name(name)

    def rename(self, name: str) -> None:
        if new := ask_name(self._parent, f"The new name for {name}:", "Rename", name=name):
            self._library.change(lambda library, progress: library.rename(name, new), title="Renaming")

    def merge(self, name: str) -> None:
        others = [other for other in self._library.names if other != name]
        into = ask_name(self._parent, f"Which speaker is the same person as {name}?", "Merge", known=others)
        detail = f"All the recordings move to {into}, and {name} is removed. {FOR_GOOD}"
        if into and confirm(self._parent, f"Merge {name} into {into}?", detail, "Merge"):
            self._library.change(lambda library, progress: library.merge(name, into), title="Merging")

    def delete(self, names: list[str]) -> None:
        def work(library: Library, progress: Progress) -> None:
            for done, name in enumerate(names):
                library.delete(name)
                progress((done + 1) / len(names), "Deleting")

        detail = f"Their recordings are erased from the library. {FOR_GOOD}"
        if names and confirm(self._parent, f"Delete {listed(names)}?", detail, "Delete"):
            self._library.change(work, title="Deleting")

    def remove_recording(self, name: str, recording: StoredRecording) -> None:
        speaker = self._library.find(name)
        last = f"It is the last one, so {name} is deleted too. " if speaker and speaker.recordings == 1 else ""
        if confirm(self._parent, f"Remove “{recording.name}” from {name}?", last + FOR_GOOD, "Remove"):
            self._library.change(lambda library, progress: library.remove_recording(recording.id), title="Removing")

    def export(self, names: list[str]) -> None:
        title = f"Export {counted(len(names), 'speaker')}"
        if path := choose_destination(
            self._parent, title, names[0] if len(names) == 1 else "speakers", LIBRARY_FORMATS
        ):
            self._library.read(
                lambda library, progress: export_speakers(library, names, path, progress=progress),
                lambda result: self._session.notices.tell(f"Exported {listed(names)}."),
                title="Exporting",
            )

    def import_(self) -> None:
        if path := choose_library(self._parent, "Import speakers"):
            self._library.change(
                lambda library, progress: import_speakers(library, path, progress=progress),
                lambda names: self._session.notices.tell(f"Imported {listed(names) or 'nobody'}."),
                title="Importing",
            )
