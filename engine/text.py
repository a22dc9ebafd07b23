"""Keeping users' text harmless where it is shown."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text on one line, with a mark for control characters and for a file name's undecodable bytes."""
    return _UNPRINTABLE.sub("\ufffd", text)
