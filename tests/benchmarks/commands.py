"""Whole processes of the command line, beside the peers."""

from tests.benchmarks.timing import SPEAKERID, THREAD_SETTINGS, report, run

PEERS = {"recipe": "sklearn", "Resemblyzer": "resemblyzer"}


def measure(inputs):
    def ours(method, *words, fresh=False):
        library, timings = inputs.scratch / method, []
        for _ in range(3):
            if fresh:
                library.unlink(missing_ok=True)
            timings.append(run(SPEAKERID, "--library", library, *words)[0])
        return min(timings)

    def peers(*words):
        return {
            title: min(
                run(*inputs.peers, peer, "--library", inputs.scratch / peer, *words, environment=threads)[0]
                for threads in 2 * THREAD_SETTINGS
            )
            for title, peer in PEERS.items()
        }

    theirs = peers("train", inputs.enrol)
    for method in ("robust", "mfcc"):
        report(
            f"train 40 speakers, {method}",
            ours(method, "train", "--method", method, inputs.enrol, fresh=True),
            **theirs,
        )
    for clips in (inputs.clips[:1], inputs.clips):
        theirs = peers("identify", "--json", *clips)
        for method in ("robust", "mfcc"):
            report(f"identify {len(clips)} clips, {method}", ours(method, "identify", "--json", *clips), **theirs)
    report("verify one clip", ours("robust", "verify", inputs.clips[0].parent.name, inputs.clips[0]))
    for seconds in (5, 600):
        words = ("analyze", "--json", inputs.file(seconds))
        praat = min(run(*inputs.peers, "sklearn", *words)[0] for _ in range(3))
        report(f"analyze {seconds} s", ours("robust", *words), Praat=praat)
    words = ("timeline", "--rttm", inputs.file(120))
    neural = (
        run(*inputs.peers, "resemblyzer", "--library", inputs.scratch / "resemblyzer", *words, environment=threads)
        for threads in THREAD_SETTINGS
    )
    report("timeline, 120 s", ours("robust", *words), Resemblyzer=min(neural)[0])
