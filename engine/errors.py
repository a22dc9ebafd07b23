"""The errors that reach users."""


class SpeakerIdError(Exception):
    """Something that the user can put right. The message says what and how, in plain words."""


class Cancelled(SpeakerIdError):
    """Raised from a progress callback to stop the work that reports to it."""
