"""The one callback that all long work takes."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Told the fraction done and what is being done. It cancels the work by raising `Cancelled`."""


def silent(fraction: float, activity: str) -> None:
    """The `Progress` that shows nothing and never cancels."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A `Progress` for one step, which fills `start` to `end` of the whole job."""
    return lambda fraction, activity: progress(start + fraction * (end - start), activity)


def at(progress: Progress, fraction: float, activity: str) -> Progress:
    """A `Progress` for one of several steps that run side by side: it can cancel, but does not move the bar."""
    return lambda *_: progress(fraction, activity)
