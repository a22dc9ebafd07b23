"""Accuracy on the bench must not drop. All is seeded, and the bounds leave a little room for rounding."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def score(shared):
    def run(*options):
        scorer, speakerid = shared / "tools/score.py", Path(sys.executable).with_name("speakerid")
        command = [sys.executable, scorer, shared / "speech/bench", "--json", f"--command='{speakerid}'", *options]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    return run


def test_the_default_method_in_every_condition(score):
    report = score("--only", "identification")
    for condition, accuracy, equal_error_rate in [
        ("same-sitting", 97.5, 2.2),
        ("other-sitting", 91, 5.3),
        ("room", 78, 8.5),
        ("noise", 79.5, 8.5),
        ("telephone", 82, 8.2),
        ("telephone-both", 83.5, 8.2),
    ]:
        assert report[condition]["accuracy"] >= accuracy, condition
        assert report[condition]["eer"] <= equal_error_rate, condition
        assert report[condition]["cllr"] <= (0.25 if condition.endswith("sitting") else 0.4), condition


def test_strangers_and_other_sounds_get_no_name(score):
    report = score("--only", "strangers")
    assert report.pop("non-speech")["named"] == 0
    least_named = {"half-enrolled": 86, "three-enrolled": 85, "one-enrolled": 88, "half-degraded": 40}
    for cast, figures in report.items():
        assert figures["strangers_named"] <= 2.3, cast
        assert figures["named_wrong"] <= 1, cast
        assert figures["named_right"] >= least_named[cast], cast


def test_the_best_of_the_papers_methods(score):
    report = score("--only", "identification", "--method", "lpcc")
    assert report["same-sitting"]["accuracy"] >= 96.5
    assert report["other-sitting"]["accuracy"] >= 86


def test_pitch_and_who_spoke_when(score):
    report = score("--only", "pitch", "timeline")
    assert report["pitch"]["frame"] <= 4.5
    assert report["timeline"]["wrong"] <= 5.6
