"""The background model: all that the robust method knows of voices in general, and its file."""

import hashlib
import os
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.analysis.band import Band
from engine.errors import SpeakerIdError
from engine.models.robust.calibration import Calibration
from engine.models.robust.detector import Detector
from engine.models.robust.voices import Encoder
from engine.paths import RESOURCES
from engine.writing import replacing

FORMAT = 1
"""Raise it with any change to the features or the streams: it retires old files, and every cached voiceprint."""
PATH_VARIABLE = "SPEAKERID_BACKGROUND"
EIGHT_BIT_SIZE = 100_000  # arrays this large are rows of directions, which lose nothing that matters in 8 bits


@dataclass(frozen=True, eq=False)
class Background:
    """The model of one band."""

    detector: Detector
    encoder: Encoder
    calibration: Calibration


def background(band: Band) -> Background:
    return Background(detector(band), _load(Encoder, f"{band}.encoder"), _load(Calibration, f"{band}.calibration"))


def detector(band: Band) -> Detector:
    """The one part that the papers' methods need too."""
    return _load(Detector, f"{band}.detector")


def background_digest() -> str:
    return _load(bytes, "digest").decode()


def save_background(path: str | Path, bands: Mapping[Band, Background]) -> None:
    arrays = {name: array for band, model in bands.items() for name, array in _flatten(model, str(band))}
    digest = hashlib.sha256(b"".join([str(FORMAT).encode(), *(array.tobytes() for array in arrays.values())]))
    arrays |= {"format": np.array(FORMAT), "digest": np.frombuffer(digest.hexdigest()[:16].encode(), np.uint8)}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _load(kind: type, name: str) -> Any:
    return _read(Path(os.environ.get(PATH_VARIABLE) or RESOURCES / "background.npz"), kind, name)


@cache
def _read(path: Path, kind: type, name: str) -> Any:
    """Each part is read when it is first needed, so that a short job starts quickly."""
    try:
        with np.load(path) as arrays:
            if arrays["format"] != FORMAT:
                raise ValueError("another format")
            return _assemble(kind, name, arrays)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise SpeakerIdError(f"{path} is missing, or is not a background model for this release.") from error


def _flatten(value: Any, name: str) -> Iterator[tuple[str, np.ndarray]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _flatten(getattr(value, field.name), f"{name}.{field.name}")
    elif value.size > EIGHT_BIT_SIZE:
        # Square roots, since a row has a few large values and thousands of small ones that matter as much.
        steps = np.abs(value).max(axis=-1, keepdims=True) / 127**2
        yield name, np.rint(np.sign(value) * np.sqrt(np.abs(value) / steps)).astype(np.int8)
        yield f"{name}.steps", steps.astype(np.float32)
    else:
        yield name, value.astype(np.float32)


def _assemble(kind: Any, name: str, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_assemble(field.type, f"{name}.{field.name}", arrays) for field in fields(kind)))
    array = arrays[name]
    if kind is bytes:
        return array.tobytes()
    if array.dtype != np.int8:
        return array
    return np.multiply(array, np.abs(array), dtype=np.int16) * arrays[f"{name}.steps"]
