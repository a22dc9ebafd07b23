"""Small libraries of noise, for testing storage without training anything."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from engine.audio.recording import Recording

MODEL = {"means": np.arange(6, dtype=np.float32).reshape(2, 3), "frames": np.array(7), "none": np.zeros((0, 2))}
ROOT = Path(__file__).resolve().parents[2]


def noise(seed):
    return Recording(np.random.default_rng(seed).uniform(-0.9, 0.9, 8000).astype(np.float32), 16000, str(seed))


def add(library, name, *seeds):
    known = library.find(name)
    library.add(name, [(noise(seed), 0.25) for seed in seeds], {"key": MODEL}, based_on=known and known.contents)


def names(library):
    return [speaker.name for speaker in library.speakers()]


def start_python(code, *arguments):
    """Another process, in which `library` is open at the first argument and this module's names are known."""
    opening = (
        "import sys\nfrom engine.library.library import Library\nfrom tests.engine.libraries import *\n"
        "library = Library(sys.argv[1])\n"
    )
    command = [sys.executable, "-c", opening + code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
