"""PyInstaller's recipe for dist/SpeakerID: both programs in one folder, sharing their libraries."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

HERE = Path(CONF["specpath"])
ROOT = HERE.parent
sys.path.append(str(HERE))

from licences import gather_licences  # noqa: E402

PROGRAMS = {"speakerid": "start_cli", "speakerid-gui": "start_gui"}
UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("tkinter", "setuptools", "readline", "curses", "ssl", "_ssl", "pydoc_data"),
]
UNUSED_FILES = re.compile(
    r"Qt/translations/"
    r"|Qt/plugins/(egldeviceintegrations|generic|tls|networkinformation|xcbglintegrations|wayland-graphics)"
    r"|libq(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|tvirtualkeyboard|pdf|gif|icns|ico\.|tga|tiff|wbmp|webp)"
)
# Every desktop has these. Its sound plugins, graphics drivers and fonts need its own versions, not ours.
HOST_LIBRARIES = re.compile(
    r"lib(asound|stdc\+\+|gcc_s|mvec|X11|X11-xcb|gbm|fontconfig|freetype|png16|brotli\w+"
    r"|glib-2.0|gthread-2.0|pcre2-8|dbus-1|systemd|gcrypt|gpg-error|cap|lz4|zstd)\.so"
)


def without_orphans(binaries):
    """Drop the shared libraries that only the trimmed plugins needed."""
    is_loaded_directly = re.compile(r"/plugins/|lib(python|portaudio|sndfile_)").search
    wanted = [entry for entry in binaries if entry[2] == "EXTENSION" or is_loaded_directly(entry[0])]
    for _, source, _ in wanted:  # The list grows as it is read.
        needed = {Path(name).name for name, _ in get_imports(source)}
        wanted += [entry for entry in binaries if Path(entry[0]).name in needed and entry not in wanted]
    return wanted


found = Analysis(
    [str(HERE / f"{script}.py") for script in PROGRAMS.values()],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "resources"), *copy_metadata("speakerid")],
    hiddenimports=[*collect_submodules("engine"), *collect_submodules("av")],
    runtime_hooks=[str(HERE / "find_portaudio.py")],
    excludes=UNUSED_MODULES,
)
binaries = without_orphans(
    [entry for entry in found.binaries if not (UNUSED_FILES.search(entry[0]) or HOST_LIBRARIES.match(entry[0]))]
)
kept = {entry[0] for entry in binaries}
datas = [
    (name, source, kind)
    for name, source, kind in found.datas
    if not UNUSED_FILES.search(name) and not name.endswith("direct_url.json") and (kind != "SYMLINK" or source in kept)
]
modules = PYZ(found.pure)
hooks = [entry for entry in found.scripts if entry[0] not in PROGRAMS.values()]
programs = [
    EXE(modules, hooks, [entry for entry in found.scripts if entry[0] == script], name=name, exclude_binaries=True)
    for name, script in PROGRAMS.items()
]
bundle = Path(COLLECT(*programs, binaries, datas, name="SpeakerID").name)

with_debug_symbols = [*bundle.glob("_internal/libpython*"), *bundle.glob("_internal/python3*/**/*.so")]
subprocess.run(["strip", "--strip-debug", *with_debug_symbols, *bundle.glob("_internal/av/**/*.so")], check=True)
for name in "README.txt", "speakerid.desktop", "add-to-menu":
    shutil.copy(HERE / name, bundle)
shutil.copy(ROOT / "resources/icon.svg", bundle / "speakerid.svg")
gather_licences((Path(entry[1]) for entry in (*found.pure, *hooks, *binaries)), bundle / "licences")
