"""What a speaker may be called, and when two names are the same."""

import re
import unicodedata

from engine.errors import SpeakerIdError
from engine.models.turns import UNKNOWN
from engine.text import printable

LONGEST_NAME = 255
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def clean_name(text: str) -> str:
    """The name as it is stored and shown: composed, on one line, with single spaces."""
    name = _spelled(text)
    if not name_key(name):
        raise SpeakerIdError("A speaker needs a name.")
    if name_key(name) == UNKNOWN:
        raise SpeakerIdError(f'"{UNKNOWN}" is what strangers are called. Choose another name.')
    if len(name) > LONGEST_NAME:
        raise SpeakerIdError(f"A name can have at most {LONGEST_NAME} characters.")
    return name


def name_key(text: str) -> str:
    """Equal for names that differ only in case, spacing, Unicode form or invisible marks."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", _spelled(text)).casefold())
    return " ".join("".join(letter for letter in folded if unicodedata.category(letter) != "Cf").split())


def _spelled(text: str) -> str:
    # A folder's name may be in another encoding. Spelling its bytes out keeps two such names apart.
    text = text.encode(errors="backslashreplace").decode().replace("\\udc", "\\x")
    return printable(" ".join(unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text)).split()))
