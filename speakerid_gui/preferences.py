"""What the window remembers from one run to the next. Settings that affect results live in the library instead."""

import json
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtCore import QSettings


def recall(key: str, default: Any) -> Any:
    """The remembered value, or `default` if there is none of its type."""
    try:
        value = json.loads(str(_store().value(key, "")))
    except ValueError:
        return default
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    # As JSON, because an INI file gives back a list of one as a string and a boolean as a word.
    _store().setValue(key, json.dumps(value))


def recent_libraries() -> list[Path]:
    return [Path(str(path)) for path in recall("recent_libraries", [])]


def remember_library(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_libraries()])
    remember("recent_libraries", [str(path) for path in paths][:8])


def _store() -> QSettings:
    path = platformdirs.user_config_path("SpeakerID", appauthor=False) / "window.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)
