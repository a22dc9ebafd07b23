"""Choosing a verifier for each speaker, and what it may and may not do to Verify."""

from types import SimpleNamespace

import numpy as np
import pytest

from engine.errors import SpeakerIdError
from engine.library.entries import Verifier
from engine.library.library import Library
from engine.library.settings import Settings
from engine.models.decision import Decision, Strictness
from engine.models.methods import METHODS
from engine.tasks.enrol import enrol
from engine.tasks.evaluation.claims import Claims, claims_by_speaker
from engine.tasks.evaluation.per_speaker import Chooser
from engine.tasks.evaluation.results import Outcomes, Result
from engine.tasks.recogniser import Recogniser
from engine.tasks.verifiers import apply_verifiers, library_state, verifiers_in_force

ACCEPT_ALL = Verifier("mfcc", -1e6)
CHOOSER = Chooser(Strictness.BALANCED)


def claims(robust, mfcc, *, takes=20, impostors=20, clips_each=10):
    """Each method is given as the scores of the true and of the false claims."""
    counts = takes, impostors * clips_each
    scores = {
        name: np.concatenate([np.resize(np.array(side, float), n) for side, n in zip(sides, counts, strict=True)])
        for name, sides in (("robust", robust), ("mfcc", mfcc))
    }
    return Claims(
        scores, np.repeat([True, False], counts), np.r_[range(takes), np.arange(impostors).repeat(clips_each)]
    )


DOUBTFUL, APART = ([2, 2, 5], [-5, -5, 2]), ([3], [-1])


def test_a_method_that_is_clearly_better_is_chosen_with_a_threshold_in_the_gap():
    choice = CHOOSER.choose("Ana", claims(([2, 2, 5], [-5, 2.5]), ([3], [-1])))
    assert (choice.is_clear, choice.verifier) == (True, Verifier("mfcc", 1))
    assert (choice.errors, choice.default_errors) == ((0, 20, 0, 200), (14, 20, 0, 200))


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        (claims(([5], [-5]), APART), "nothing does better"),
        (claims(DOUBTFUL, APART, impostors=2, clips_each=100), "too few other voices"),
        (claims(DOUBTFUL, APART, impostors=1), "too few recordings or other speakers"),
        (claims(DOUBTFUL, APART, takes=2), "too few recordings to be sure"),
        (claims(DOUBTFUL, APART, takes=5), "may be chance"),
        (claims(DOUBTFUL, ([3], [-1] * 101 + [4])), "accepts more strangers"),
        (claims(([-1, -1, 5], [-5]), APART), "nothing does better"),
    ],
)
def test_the_default_stays_unless_the_evidence_is_clear(evidence, reason):
    choice = CHOOSER.choose("Ana", evidence)
    assert not choice.is_clear
    assert reason in choice.reason


def test_a_method_that_knows_nothing_more_seldom_displaces_the_default():
    rng, chosen = np.random.default_rng(0), 0
    for _ in range(100):  # These scores are true likelihood ratios, so the default's threshold is the best.
        robust = rng.normal(4.5, 3, 20), rng.normal(-4.5, 3, 200)
        chosen += CHOOSER.choose("Ana", claims(robust, [rng.normal(side, 1) for side in robust])).is_clear
    assert chosen <= 5


def test_strategies_are_measured_on_what_they_were_not_chosen_on():
    # mfcc is perfect on the even takes and useless on the odd ones, which only a fair trial reveals.
    errors = CHOOSER.compare_strategies([claims(([5], [-5]), ([3, -9], [-1]))])
    assert errors["The default"] == errors["Per speaker only where clearly better"] == (0, 20, 0, 200)
    assert errors["A paper's method per speaker"].misses == 20


def test_an_impostor_is_scored_as_if_not_enrolled():
    likelihoods = np.array([[9.0, 3, 0]])
    outcomes = Outcomes.of([SimpleNamespace(take=type("Take", (), {"speaker": "A"}))], "ABC")
    result = Result(METHODS["mfcc"], "", likelihoods - likelihoods.mean(), np.array([3.0]), outcomes, outcomes)
    assert [each.scores["mfcc"][0] for each in claims_by_speaker([result])] == [5, 1.5, -1.5]


@pytest.fixture
def library(enrolled):
    with Library(enrolled) as library:
        yield library


def give(library, name, verifier):
    apply_verifiers(library, {name: verifier}, library_state(library))


def test_verify_uses_an_own_verifier_and_says_so(library, demo):
    give(library, "Carlo", Verifier("mfcc", 0.5))
    check = Recogniser(library).verify("Carlo", demo / "identify/carlo-1.opus")
    assert (check.method, check.threshold, check.detail) == ("mfcc", 0.5, "accepted (own verifier: mfcc)")
    assert Recogniser(library).verify("June", demo / "identify/june-1.opus").detail == "accepted"


def test_no_verifier_can_accept_a_voice_that_the_default_rejects(library, demo):
    recogniser, others = Recogniser(library), [*demo.glob("identify/stranger-*"), *demo.glob("identify/june-*")]
    rejected = [file for file in others if recogniser.verify("Carlo", file).decision is Decision.REJECT]
    give(library, "Carlo", ACCEPT_ALL)
    assert rejected
    assert {recogniser.verify("Carlo", file).decision for file in rejected} == {Decision.REJECT}


@pytest.mark.parametrize("change", ["delete", "enrol", "remove", "strictness"])
def test_verifiers_lapse_when_the_library_changes(library, demo, speakerid, change):
    give(library, "Carlo", ACCEPT_ALL)
    measured_on = library_state(library)
    {
        "delete": lambda: library.delete("June"),
        "enrol": lambda: enrol(library, "Zed", [demo / "identify/stranger-1.opus"]),
        "remove": lambda: library.remove_recording(library.recordings("June")[0].id),
        "strictness": lambda: library.save_settings(Settings(strictness=Strictness.STRICT)),
    }[change]()
    assert Recogniser(library).verify("Carlo", demo / "identify/carlo-1.opus").method == "robust"
    assert speakerid("verifiers", "--json").objects[1]["status"] == "lapsed"
    with pytest.raises(SpeakerIdError, match="Evaluate it again"):
        apply_verifiers(library, {"Carlo": ACCEPT_ALL}, measured_on)


def test_a_verifier_outlasts_renaming_and_can_be_seen_and_reset(library, speakerid):
    give(library, "Carlo", Verifier("mfcc", 0.5))
    library.rename("Carlo", "Zeno")
    own = {"speaker": "Zeno", "method": "mfcc", "threshold": 0.5, "status": "own"}
    assert speakerid("verifiers", "--json").objects[-1] == own
    assert {each["status"] for each in speakerid("verifiers", "--reset", "--json").objects} == {"default"}


def test_a_small_library_keeps_the_default(library, speakerid, demo):
    give(library, "Carlo", ACCEPT_ALL)
    assert "0 speakers" in speakerid("evaluate", "--apply", "--method", "robust", "--method", "lpcc").stderr
    assert verifiers_in_force(library) == {}
    assert "leave FOLDER out" in speakerid("evaluate", demo / "enrol", "--apply", status=2).stderr
