"""A runtime hook: sounddevice asks the system where PortAudio is, and would not see the bundled copy."""

import ctypes.util
import sys
from pathlib import Path

_find_on_system = ctypes.util.find_library


def _find_library(name: str) -> str | None:
    bundled = Path(sys._MEIPASS) / f"lib{name}.so.2"
    return str(bundled) if name == "portaudio" and bundled.exists() else _find_on_system(name)


ctypes.util.find_library = _find_library
