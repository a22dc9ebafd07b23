"""Exporting who spoke when, endpoints and voiced segments for other programs. Times are the original file's."""

from collections.abc import Iterator
from pathlib import Path

from engine.analysis.analysis import Analysis
from engine.audio.recording import Segment
from engine.models.turns import UNKNOWN, Timeline
from engine.text import printable
from engine.writing import write_text

Tier = list[tuple[Segment, str]]
"""Labelled stretches, in order and apart."""


def tiers(analysis: Analysis, timeline: Timeline | None = None) -> dict[str, Tier]:
    return ({"speaker": _lane(timeline)} if timeline else {}) | {
        "endpoints": [(analysis.endpoints, "speech")] if analysis.endpoints else [],
        "voiced": [(segment, "voiced") for segment in analysis.voiced],
    }


def rttm_text(timeline: Timeline, name: str) -> str:
    """The turns as RTTM, for the recording called `name`."""
    return _rttm(_lane(timeline), name)


def write_rttm(path: str | Path, analysis: Analysis, timeline: Timeline | None = None) -> None:
    """RTTM has one tier: the turns if there is a timeline, or else the endpoints and voiced segments."""
    write_text(path, _rttm(_lane(timeline) if timeline else _flattened(tiers(analysis)), analysis.recording.name))


def write_audacity_labels(path: str | Path, analysis: Analysis, timeline: Timeline | None = None) -> None:
    labels = _flattened(tiers(analysis, timeline))
    write_text(path, "".join(f"{start:.6f}\t{end:.6f}\t{label}\n" for (start, end), label in labels))


def write_textgrid(path: str | Path, analysis: Analysis, timeline: Timeline | None = None) -> None:
    """Praat's long text format, with an interval tier for each of `tiers`."""
    named = tiers(analysis, timeline)
    ends = [segment.end for segment, _ in _flattened(named)]
    end = round(max(analysis.recording.span.end, *ends, 0.001), 6)  # Praat refuses a grid of no length.
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end:.6f}"]
    lines += ["tiers? <exists>", f"size = {len(named)}", "item []:"]
    for number, (name, tier) in enumerate(named.items(), 1):
        intervals = list(_without_gaps(tier, end))
        lines += [f"    item [{number}]:", '        class = "IntervalTier"', f'        name = "{name}"']
        lines += ["        xmin = 0", f"        xmax = {end:.6f}", f"        intervals: size = {len(intervals)}"]
        for index, (start, stop, label) in enumerate(intervals, 1):
            text = label.replace('"', '""')
            lines += [f"        intervals [{index}]:", f"            xmin = {start:.6f}"]
            lines += [f"            xmax = {stop:.6f}", f'            text = "{text}"']
    write_text(path, "\n".join(lines) + "\n")


def _lane(timeline: Timeline) -> Tier:
    return [(turn.segment, printable(turn.speaker or UNKNOWN)) for turn in timeline.turns]


def _flattened(named: dict[str, Tier]) -> Tier:
    return sorted((label for tier in named.values() for label in tier), key=lambda label: label[0].start)


def _rttm(tier: Tier, name: str) -> str:
    recording = _one_word(Path(printable(name)).stem) or "recording"
    return "".join(
        f"SPEAKER {recording} 1 {segment.start:.3f} {segment.seconds:.3f} <NA> <NA> {_one_word(label)} <NA> <NA>\n"
        for segment, label in tier
    )


def _one_word(text: str) -> str:
    return "_".join(text.split())


def _without_gaps(tier: Tier, end: float) -> Iterator[tuple[float, float, str]]:
    """Praat's intervals cover the whole grid, and none is empty."""
    reached = 0.0
    for segment, label in tier:
        for boundary, text in (round(segment.start, 6), ""), (round(segment.end, 6), label):
            if boundary > reached:
                yield reached, boundary, text
                reached = boundary
    if end > reached:
        yield reached, end, ""
