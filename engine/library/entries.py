"""What a library tells about its contents."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Speaker:
    id: int
    """Never used again for another speaker."""
    name: str
    recordings: int
    speech_seconds: float
    contents: str
    """A digest of the speaker's recordings: a model trained on other contents is out of date."""


@dataclass(frozen=True)
class StoredRecording:
    id: int
    name: str
    seconds: float
    speech_seconds: float
    rate: int
    added: datetime
    """In the local time zone."""


@dataclass(frozen=True)
class Verifier:
    """The method and threshold that were found to verify one speaker best."""

    method: str
    threshold: float
