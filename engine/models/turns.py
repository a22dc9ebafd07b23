"""Who spoke when, as a value."""

from dataclasses import dataclass

from engine.audio.recording import Segment

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Turn:
    segment: Segment
    speaker: str | None
    """None for a stranger."""


@dataclass(frozen=True)
class Timeline:
    turns: tuple[Turn, ...]

    @property
    def talk_seconds(self) -> dict[str | None, float]:
        """Each speaker's total, longest first."""
        totals: dict[str | None, float] = {}
        for turn in self.turns:
            totals[turn.speaker] = totals.get(turn.speaker, 0) + turn.segment.seconds
        return dict(sorted(totals.items(), key=lambda item: -item[1]))
