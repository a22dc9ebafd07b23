"""The default method's accuracy by length of speech, and its errors at each strictness.

python -m tests.benchmarks.accuracy BENCH
"""

import sys
from pathlib import Path

import numpy as np

from engine import Recording, Segment, Strictness, analyse, read_recording
from engine.analysis.band import Band
from engine.models.decision import Decision, decide, decide_claim
from engine.models.methods import ROBUST
from engine.models.recognition import Gallery, heard_seconds, train
from engine.parallel import parallel_map

DEGRADED = ("room", "noise", "telephone")


def speakers_in(folder):
    return {each.name: list(parallel_map(read_recording, sorted(each.iterdir()))) for each in sorted(folder.iterdir())}


def joined(recordings):
    return Recording(np.concatenate([each.samples for each in recordings]), recordings[0].rate)


def gallery_from(speakers, seconds=None):
    def models(recordings):
        heard = [joined(recordings).cut(Segment(0, seconds))] if seconds else recordings
        analyses = [analyse(each) for each in heard]
        return {band: train(ROBUST, analyses, band) for band in Band}

    trained = dict(zip(speakers, parallel_map(models, speakers.values()), strict=True))
    return Gallery(ROBUST, lambda band, _: {name: bands[band] for name, bands in trained.items()})


def clips_from(speakers, seconds=3):
    """(speaker, analysis) for each clip, cut short, or joined with its neighbours to last longer."""
    count = -(-seconds // 3)
    clips = [
        (name, joined(recordings[first : first + count]).cut(Segment(0, seconds)))
        for name, recordings in speakers.items()
        for first in range(0, len(recordings) - count + 1, count)
    ]
    return [(name, analyse(clip)) for name, clip in clips]


def scored(gallery, tests):
    return [(name, gallery.scores(analysis), heard_seconds(ROBUST, analysis)) for name, analysis in tests]


def accuracy(results):
    return 100 * np.mean([max(scores, key=scores.get, default=None) == name for name, scores, _ in results])


def naming_rates(results, names, strictness):
    """With each half of the speakers enrolled in turn: % named right, % named wrong, % of strangers named."""
    known, strangers = [], []
    for half in (names[::2], names[1::2]):
        for name, scores, seconds in results:
            among = {other: scores[other] for other in half if scores}
            said = decide(among, seconds, strictness.threshold(len(half))).speaker
            (known if name in half else strangers).append((said == name, said not in (name, None)))
    return 100 * np.r_[np.mean(known, axis=0), np.mean(strangers, axis=0)[1]]


def verifying_rates(results, strictness):
    """% of true claims accepted, % of them rejected, % of false claims accepted."""
    true, false = [], []
    for name, scores, seconds in results:
        for claim in scores:
            decision = decide_claim(claim, scores, seconds, strictness.threshold(), ROBUST).decision
            (true if claim == name else false).append((decision is Decision.ACCEPT, decision is Decision.REJECT))
    return 100 * np.r_[np.mean(true, axis=0), np.mean(false, axis=0)[0]]


def main(bench):
    enrolled = speakers_in(bench / "enroll")
    folders = {folder.name: speakers_in(folder) for folder in sorted(bench.glob("test/*"))}
    gallery, tests = gallery_from(enrolled), {name: clips_from(speakers) for name, speakers in folders.items()}
    print("top-1 accuracy in %".ljust(32), *folders)
    for seconds in (1, 3, 10):
        figures = (accuracy(scored(gallery, clips_from(speakers, seconds))) for speakers in folders.values())
        print(f"{seconds} s of test speech".ljust(32), *(f"{figure:.1f}" for figure in figures))
    for seconds in (5, 10, 30):
        shorter = gallery_from(enrolled, seconds)
        print(
            f"{seconds} s of enrolment".ljust(32),
            *(f"{accuracy(scored(shorter, each)):.1f}" for each in tests.values()),
        )

    print("\nin %".ljust(33), "named right, named wrong, strangers named; true accepted, true rejected, false accepted")
    for title, names in (("clean", set(folders) - set(DEGRADED)), ("degraded", DEGRADED)):
        results = [result for name in names for result in scored(gallery, tests[name])]
        for strictness in Strictness:
            figures = (*naming_rates(results, list(enrolled), strictness), *verifying_rates(results, strictness))
            print(f"{title}, {strictness}".ljust(32), *(f"{figure:.1f}" for figure in figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
