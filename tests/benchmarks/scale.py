"""Large libraries and long recordings, through the Python interface and the command line."""

import shutil
from functools import partial

from engine import Library, Listener, Recogniser, Recording, enrol
from tests.benchmarks.inputs import RATE
from tests.benchmarks.timing import SPEAKERID, best_of_thread_settings, best_seconds, report, run


def open_library(path):
    with Library(path) as library:
        Recogniser(library).prepare()


def add_speaker(path, recording):
    with Library(path) as library:
        seconds = best_seconds(lambda: enrol(library, "Newcomer", [recording]), 1)
        library.delete("Newcomer")
    return seconds


def listen(recogniser, samples):
    listener = Listener(recogniser, RATE)
    for start in range(0, len(samples), RATE // 4):
        listener.feed(samples[start : start + RATE // 4])


def measure(inputs):
    newcomer, clip = sorted(inputs.enrol.glob("*/*"))[0], Recording(inputs.talk[: 5 * RATE], RATE)
    empty = inputs.scratch / "empty.speakerid"
    report("add the first speaker", min(add_speaker(empty, newcomer) for _ in range(5)))
    copy = shutil.copy(inputs.library(1000), inputs.scratch / "copy.speakerid")
    report("add a speaker to 1000", min(add_speaker(copy, newcomer) for _ in range(5)))
    for speakers in (40, 1000):
        path = inputs.library(speakers)
        report(f"open {speakers} speakers and load their models", best_seconds(partial(open_library, path)))
        with Library(path) as library:
            recogniser = Recogniser(library)
            report(
                f"identify 5 s among {speakers}",
                1000 * best_of_thread_settings(partial(recogniser.identify, clip)),
                "ms",
            )
            minute = best_of_thread_settings(partial(listen, recogniser, inputs.talk[: 60 * RATE]), 1)
            report(f"listen among {speakers}, share of the time", 100 * minute / 60, "%")

    for hours in (1, 6):
        for command in ("analyze", "timeline"):
            seconds, megabytes = run(SPEAKERID, "--library", inputs.library(40), command, inputs.file(3600 * hours))
            report(f"{command} {hours} h", seconds)
            report(f"{command} {hours} h, peak memory", megabytes, "MB")
