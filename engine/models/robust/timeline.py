"""Who spoke when: sort the speech by voice, then name each voice from all that it said nearby."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.frames import HOP_SECONDS
from engine.audio.recording import Segment
from engine.models.decision import decide
from engine.models.mixture import Covariance
from engine.models.robust.background import background
from engine.models.robust.diarisation import cluster_pieces, cut_into_pieces
from engine.models.robust.observations import Observations
from engine.models.robust.scoring import VoiceprintGallery
from engine.models.robust.speech import speech_of
from engine.models.robust.streams import ShapeStream
from engine.models.turns import Timeline, Turn
from engine.parallel import parallel_map
from engine.progress import Progress, portion, silent

SECTION_PIECES = 130  # a long recording is taken a few minutes at a time, so that time grows linearly
LONGEST_PAUSE_SECONDS = 0.5
MARGIN_SECONDS = 0.05
LEAST_TURN_SECONDS = 0.15
GAP_BONUS_PER_FRAME = 1.0
EDGE_TRUST = 0.05  # a piece beside a change may hold both voices, so it barely shapes either
RELEVANCE = 8
LEEWAY = 0.7  # under Identify's threshold: one who is enrolled is likelier in a talk than in any one clip


def name_turns(
    analysis: Analysis, gallery: VoiceprintGallery, threshold: float, *, progress: Progress = silent
) -> Timeline:
    if not (speech := speech_of(analysis, progress=portion(progress, 0, 0.4))):
        return Timeline(())
    pieces = cut_into_pieces(speech)
    ends = np.linspace(0, len(pieces), -(-len(pieces) // SECTION_PIECES) + 1).astype(int)

    def name_section(section: Sequence[slice]) -> np.ndarray:
        """For each row, its speaker's place in the gallery, or -1."""
        voices = _voice_of_each_row(analysis, speech, section)
        parts = [section[0].start + np.flatnonzero(voices == voice) for voice in np.unique(voices)]
        places = []
        for rows, ratios in zip(parts, gallery.score_parts(analysis, parts).tolist(), strict=True):
            name = decide(
                dict(zip(gallery.names, ratios, strict=True)), HOP_SECONDS * len(rows), threshold - LEEWAY
            ).speaker
            places.append(gallery.names.index(name) if name else -1)
        return np.array(places)[np.unique(voices, return_inverse=True)[1]]

    named = []
    for section in parallel_map(name_section, (pieces[start:stop] for start, stop in pairwise(ends))):
        named.append(section)
        progress(0.4 + 0.6 * len(named) / (len(ends) - 1), "Finding who spoke when")
    return Timeline(tuple(_turns(analysis, speech.frames, np.concatenate(named), [*gallery.names, None])))


def _voice_of_each_row(analysis: Analysis, speech: Observations, section: Sequence[slice]) -> np.ndarray:
    """Cluster the pieces, then move each change of voice to the frame at which it fits best."""
    _, labels = cluster_pieces(analysis, speech, section)
    starts = np.array([*(piece.start for piece in section), section[-1].stop]) - section[0].start
    voices, heard = np.repeat(labels, np.diff(starts)), speech[section[0].start : section[-1].stop]
    changes = np.flatnonzero(np.diff(labels)) + 1
    trust = np.ones(len(labels), np.float32)
    trust[changes] = trust[changes - 1] = EDGE_TRUST
    fits = _frame_fits(background(analysis.band).encoder.shape, heard, voices, np.repeat(trust, np.diff(starts)))
    gaps = np.minimum(np.diff(heard.frames, prepend=0), LONGEST_PAUSE_SECONDS / HOP_SECONDS)
    settled = 0
    for change in changes:
        first, last = max(starts[change - 1], settled), starts[change + 1]
        before, after = labels[change - 1], labels[change]
        lead = fits[before, first:last] - fits[after, first:last]
        settled = first + int((np.cumsum(lead) - lead + GAP_BONUS_PER_FRAME * gaps[first:last]).argmax())
        voices[first:settled], voices[settled:last] = before, after
    return voices


def _frame_fits(shape: ShapeStream, heard: Observations, voices: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """(V, n): each frame's log-likelihood, but for a constant, under the class means adapted to each voice."""
    responsibilities = shape.classes.expect(Covariance.DIAGONAL.moments(heard.sounds))[0]
    fits = []
    for voice in range(voices.max() + 1):
        own = (responsibilities * trust)[:, voices == voice]
        counts = own.sum(axis=1, keepdims=True)
        means = (own @ heard.lpc[voices == voice] + RELEVANCE * shape.means) / (counts + RELEVANCE)
        scaled = means / shape.variances
        fits.append((responsibilities * (scaled @ heard.lpc.T - (scaled * means).sum(1)[:, None] / 2)).sum(axis=0))
    return np.array(fits)


def _turns(analysis: Analysis, frames: np.ndarray, places: np.ndarray, names: Sequence[str | None]) -> Iterator[Turn]:
    times, span = analysis.times[frames], analysis.recording.span
    breaks = np.flatnonzero((np.diff(places) != 0) | (np.diff(times) > LONGEST_PAUSE_SECONDS)) + 1
    limits = [span.start, *((times[breaks - 1] + times[breaks]) / 2), span.end]
    for (first, stop), (earliest, latest) in zip(pairwise([0, *breaks, len(times)]), pairwise(limits), strict=True):
        if times[stop - 1] - times[first] >= LEAST_TURN_SECONDS:
            start, end = max(times[first] - MARGIN_SECONDS, earliest), min(times[stop - 1] + MARGIN_SECONDS, latest)
            yield Turn(Segment(float(start), float(end)), names[places[first]])
