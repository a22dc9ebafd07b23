"""What a study means, in plain words."""

from collections.abc import Sequence

import numpy as np

from engine.tasks.advice import ENOUGH_SPEECH_SECONDS
from engine.tasks.evaluation.results import Study
from engine.tasks.evaluation.splits import PHRASE_SECONDS

VERY_RELIABLE, RELIABLE, FAIRLY_RELIABLE = 0.97, 0.9, 0.75
WEAK_SPEAKER = 0.8
MOST_NAMED = 3


def percent(share: float) -> str:
    """Never 0 or 100 by rounding."""
    rounded = round(100 * share, 1)
    return f"{min(max(rounded, 0.1), 99.9) if 0 < share < 1 else rounded:g}\u00a0%"


def headline(study: Study) -> str:
    """How far to trust these voices. A verdict of reliable needs the interval to bear it out."""
    result = study.principal
    share, low, high, clips = result.held_out.accuracy
    if low >= RELIABLE:
        verdict = "Very reliable" if share >= VERY_RELIABLE else "Reliable"
    elif share >= RELIABLE:
        verdict = "Reliable" if low >= FAIRLY_RELIABLE + 0.1 else "Promising, on few recordings"
    else:
        verdict = "Fairly reliable" if share >= FAIRLY_RELIABLE else "Not reliable"
    return (
        f"{verdict}: the {result.label} method picks the right one of {len(study.speakers)} speakers "
        f"for {percent(share)} of {clips:,} new clips (probably {100 * low:.0f} to {100 * high:.0f}\u00a0%)."
    )


def findings(study: Study) -> list[str]:
    """What Identify would answer, who is confused with whom, and who needs more speech."""
    result, sentences = study.principal, []
    if result.method.calibrated:
        right, wrong, strangers = map(percent, study.naming(result))
        sentences.append(
            f"Identify, which answers only when sure, gives the right name for {right} and a wrong one for {wrong}. "
            f"A stranger would get a name {strangers} of the time."
        )
    else:
        sentences.append("This method cannot tell a stranger.")
    if study.best.held_out.accuracy.low > result.held_out.accuracy.share:
        sentences.append(f"{study.best.label} does better here, with {percent(study.best.held_out.accuracy.share)}.")
    return [*sentences, _confusions(study), *_needs(study)]


def cautions(study: Study) -> list[str]:
    """What limits the figures, and what was left out of them."""
    split, sentences = study.split, []
    if not study.inputs.has_test_set:
        sentences.append(
            f"Each recording was held out in turn and heard in clips of about {PHRASE_SECONDS}\u00a0s. "
            "If they are all from one sitting, expect less on another day or microphone."
        )
    if flattered := list(dict.fromkeys(take.speaker for take in split.takes if take.is_stretch)):
        sentences.append(
            f"With only one recording of {_listed(flattered)}, separate stretches of it were used, "
            "which flatters the result."
        )
    rates = zip(study.speakers, study.principal.held_out.by_speaker, strict=True)
    if untested := [name for name, accuracy in rates if not accuracy.clips]:
        sentences.append(f"There was nothing to test {_listed(untested)} on.")
    if strangers := sorted({take.speaker for take in split.takes} - set(study.speakers)):
        sentences.append(f"Not trained, and so counted as strangers: {_listed(strangers)}.")
    if split.repeats:
        sentences.append(f"Left out, because the same audio is in another recording: {_listed(split.repeats)}.")
    return sentences


def _confusions(study: Study) -> str:
    counts = study.principal.held_out.confusions[:, :-1].copy()
    np.fill_diagonal(counts, 0)
    commonest = np.argsort(-counts, axis=None, kind="stable")[: min(MOST_NAMED, np.count_nonzero(counts))]
    pairs = [
        f"{study.speakers[truth]} for {study.speakers[said]} ({counts[truth, said]})"
        for truth, said in zip(*np.unravel_index(commonest, counts.shape), strict=True)
    ]
    return f"Most often mistaken: {', '.join(pairs)}." if pairs else "Nobody is taken for anybody else."


def _needs(study: Study) -> list[str]:
    seconds = study.training_seconds
    short = sorted((name for name in seconds if seconds[name] < ENOUGH_SPEECH_SECONDS), key=seconds.__getitem__)
    shares = {name: each.share for name, each in zip(seconds, study.principal.held_out.by_speaker, strict=True)}
    weak = sorted((name for name in shares if shares[name] < WEAK_SPEAKER), key=shares.__getitem__)
    sentences = [f"Often missed, so add speech from another sitting: {_listed(weak)}."] if weak else []
    if short:
        sentences.append(f"Under {ENOUGH_SPEECH_SECONDS}\u00a0s of speech, so add more: {_listed(short)}.")
    return sentences or ["Nobody needs more speech."]


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
