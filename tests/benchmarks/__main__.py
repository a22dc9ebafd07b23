"""Time every feature through the Python interface, the command line and the window, beside the peers.

    xvfb-run -a python -m tests.benchmarks SPEECH --peers "PYTHON PEERS_SCRIPT"

SPEECH has the folders `bench` and `background`; docs/accuracy.md gives their layout. Keep the machine otherwise idle.
"""

import argparse
import os
import shlex
import tempfile
from pathlib import Path

from tests.benchmarks import commands, kernels, scale, window
from tests.benchmarks.inputs import Inputs
from tests.benchmarks.timing import SPEAKERID, report, run


def evaluation(inputs):
    seconds, _ = run(SPEAKERID, "evaluate", inputs.enrol, "--test", inputs.speech / "bench/test/other-sitting")
    report("evaluate all seven methods on 40 speakers", seconds)


def in_the_window(inputs):
    for speakers in (40, 1000):
        files = (inputs.library(speakers), inputs.file(5), inputs.file(3600), inputs.enrol)
        for name in window.MEASUREMENTS:
            for figure, value in window.measure(name, *files).items():
                report(f"window, {speakers} speakers: {figure}", value, "")


PARTS = {
    "kernels": kernels.measure,
    "commands": commands.measure,
    "scale": scale.measure,
    "evaluation": evaluation,
    "window": in_the_window,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--peers", type=shlex.split, help="the command that runs the peers; `commands` needs it")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    if "commands" in arguments.only and not arguments.peers:
        parser.error("give --peers, or leave out `commands` with --only")
    print(f"{os.cpu_count()} cores, OPENBLAS_CORETYPE={os.environ.get('OPENBLAS_CORETYPE', 'unset')}")
    with tempfile.TemporaryDirectory() as scratch:
        # Users' Pythons keep their byte code, so ours and the peers' do too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        inputs = Inputs(arguments.speech.resolve(), arguments.peers, Path(scratch))
        for part in arguments.only:
            PARTS[part](inputs)


main()
