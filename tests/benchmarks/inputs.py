"""The recordings and libraries that the speed benchmarks work on, each made once."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks.timing import SPEAKERID

RATE = 16000


@dataclass
class Inputs:
    speech: Path
    peers: list[str]
    """The command that runs the peers' script."""
    scratch: Path

    @property
    def enrol(self):
        return self.speech / "bench/enroll"

    @cached_property
    def clips(self):
        return sorted(self.speech.glob("bench/test/other-sitting/*/*"))

    @cached_property
    def talk(self):
        """Ten minutes of different people, one after another."""
        files = sorted(self.speech.glob("background/librispeech-*/*"))[::5]
        return np.concatenate([soundfile.read(file, dtype="float32")[0] for file in files])[: 600 * RATE]

    def file(self, seconds):
        """That much of the talk, repeated if need be, as FLAC."""
        path = self.scratch / f"{seconds}.flac"
        if not path.exists():
            with soundfile.SoundFile(path, "w", RATE, 1) as file:
                for start in range(0, seconds * RATE, len(self.talk)):
                    file.write(self.talk[: seconds * RATE - start])
        return path

    def library(self, speakers):
        """The 40 speakers of the bench, or that many of the background."""
        path, folder = self.scratch / f"{speakers}.speakerid", self.scratch / f"{speakers} speakers"
        if not path.exists():
            chosen = self.enrol if speakers == 40 else self.speech / "background"
            for speaker in sorted(chosen.iterdir())[-speakers:]:
                shutil.copytree(speaker, folder / speaker.name, copy_function=shutil.copyfile)
            # A few recordings are too poor to enrol, which gives status 1.
            subprocess.run([SPEAKERID, "--library", path, "train", folder], capture_output=True, check=False)
        return path
