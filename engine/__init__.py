"""The SpeakerID engine. The names here are its public interface; docs/python.md describes them.

Each is imported on first use, so that the programs start without loading what they do not need.
"""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.analysis.analysis import AnalysisSettings, analyse
    from engine.audio.files import read_recording
    from engine.audio.recording import Recording, Segment
    from engine.errors import Cancelled, SpeakerIdError
    from engine.library.library import Library
    from engine.library.settings import Settings
    from engine.models.decision import Strictness
    from engine.models.methods import METHODS
    from engine.tasks.enrol import apply_settings, enrol, enrol_folder
    from engine.tasks.listen import Listener
    from engine.tasks.recogniser import Recogniser
    from engine.tasks.sources import Failure

_MODULES = {
    "AnalysisSettings": "analysis.analysis",
    "analyse": "analysis.analysis",
    "read_recording": "audio.files",
    "Recording": "audio.recording",
    "Segment": "audio.recording",
    "Cancelled": "errors",
    "SpeakerIdError": "errors",
    "Library": "library.library",
    "Settings": "library.settings",
    "Strictness": "models.decision",
    "METHODS": "models.methods",
    "apply_settings": "tasks.enrol",
    "enrol": "tasks.enrol",
    "enrol_folder": "tasks.enrol",
    "Listener": "tasks.listen",
    "Recogniser": "tasks.recogniser",
    "Failure": "tasks.sources",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
