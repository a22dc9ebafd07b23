"""What the window remembers from one run to the next. Settings that affect results live in the library instead.

They are a small JSON file, because QSettings waits for the disk on every change, in the GUI thread.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

RECENT_LIBRARIES = 8


def recall(key: str, default: Any) -> Any:
    """The remembered value, or `default` if there is none of its type."""
    value = _read().get(key)
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: object) -> None:
    with suppress(OSError):  # The window works as well without them.
        _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _path().write_text(json.dumps(_read() | {key: value}, indent=1))


def recent_libraries() -> list[Path]:
    return [Path(str(path)) for path in recall("recent_libraries", [])]


def remember_library(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_libraries()])
    remember("recent_libraries", [str(path) for path in paths][:RECENT_LIBRARIES])


def _path() -> Path:
    return platformdirs.user_config_path("SpeakerID", appauthor=False) / "window.json"


def _read() -> dict[str, Any]:
    try:
        return dict(json.loads(_path().read_text()))
    except (OSError, ValueError, TypeError):
        return {}
