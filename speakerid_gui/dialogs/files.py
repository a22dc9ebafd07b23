"""Choosing files. Each purpose remembers its own folder."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.audio.folders import AUDIO_SUFFIXES
from speakerid_gui.dialogs.questions import answer
from speakerid_gui.preferences import recall, remember

ALL_FILES = "All files (*)"
LIBRARY_FORMATS = {".speakerid": "SpeakerID library"}
IMAGE_FORMATS = {".png": "PNG image"}
TABLE_FORMATS = {".xlsx": "Excel workbook", ".csv": "Comma-separated values", ".json": "JSON"}


def choose_audio(parent: QWidget) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for suffix in sorted(AUDIO_SUFFIXES))
    dialog = _dialog(parent, "Open recordings", QFileDialog.FileMode.ExistingFiles)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([f"Sound and video ({patterns})", ALL_FILES])
    return _chosen(dialog, "audio")


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen(dialog, "audio")), None)


def choose_library(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*_filters(LIBRARY_FORMATS), ALL_FILES])
    return next(iter(_chosen(dialog, "libraries")), None)


def choose_destination(
    parent: QWidget, title: str, name: str, formats: Mapping[str, str], *, replaces: bool = True
) -> Path | None:
    """Where to save. `name` has no suffix, and `formats` maps each suffix to its description."""
    filters = _filters(formats)
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    name = re.sub(r'[\\/:*?"<>|]', "-", name) + next(iter(formats))
    return next(iter(_chosen(dialog, "libraries" if formats is LIBRARY_FORMATS else "exports", name)), None)


def _filters(formats: Mapping[str, str]) -> dict[str, str]:
    return {f"{description} (*{suffix})": suffix for suffix, description in formats.items()}


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(mode)
    return dialog


def _chosen(dialog: QFileDialog, purpose: str, name: str = "") -> list[Path]:
    dialog.setDirectory(recall(f"folders/{purpose}", str(Path.home())))
    dialog.selectFile(name)
    paths = [Path(file) for file in dialog.selectedFiles()] if answer(dialog) else []
    if paths:
        remember(f"folders/{purpose}", str(paths[0].parent))
    return paths
