"""Where the program's own files and the user's library are."""

from pathlib import Path

import platformdirs

RESOURCES = Path(__file__).resolve().parent.parent / "resources"


def default_library_path() -> Path:
    """The library that both programs open unless they are given another."""
    return platformdirs.user_data_path("SpeakerID", appauthor=False) / "library.speakerid"
