"""How figures and users' own text are put on the screen."""

import html

from engine.text import printable


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 119.5:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def clock(seconds: float, decimals: int = 0) -> str:
    """A position in a recording, such as 1:05.25 or 1:02:03."""
    minutes, rest = divmod(round(max(seconds, 0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{3 + decimals if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], at_most: int = 4) -> str:
    rest = len(names) - at_most
    return ", ".join(names[:at_most]) + (f" and {rest:,} more" if rest > 0 else "")


def tooltip(text: str) -> str:
    """Qt takes a tooltip for markup if it looks like markup, so hand it markup that spells out the text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def shortened(text: str, at_most: int) -> str:
    return text if len(text) <= at_most else text[: at_most - 1] + "…"


def caption(text: str, at_most: int = 60) -> str:
    """Text for a button or a menu, where `&` would mark a shortcut and nothing is elided."""
    return printable(shortened(text, at_most)).replace("&", "&&")
