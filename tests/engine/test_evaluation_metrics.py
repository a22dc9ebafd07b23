import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics as reference

from engine.tasks.evaluation.metrics import Trials, closest, confusion_matrix, rate


@pytest.fixture(params=[None, 0], ids=["distinct", "tied"])
def trials(request):
    rng = np.random.default_rng(0)
    sides = rng.normal(2, 2, 300), rng.normal(-2, 2, 5000)
    return Trials(*(side if request.param is None else side.round(request.param) for side in sides))


def labelled(trials):
    return np.repeat([1, 0], [len(trials.targets), len(trials.impostors)]), np.r_[trials.targets, trials.impostors]


def test_the_det_curve_and_its_figures_agree_with_scikit_learn(trials):
    false_accepts, hits, thresholds = reference.roc_curve(*labelled(trials), drop_intermediate=False)
    assert np.allclose(trials.det_curve(), np.array([thresholds, 1 - hits, false_accepts])[:, ::-1])
    assert trials.equal_error_rate() == pytest.approx(np.maximum(1 - hits, false_accepts).min())
    assert trials.min_dcf() == pytest.approx((0.01 * (1 - hits) + 0.99 * false_accepts).min() / 0.01)


def test_cllr_is_scikit_learns_balanced_log_loss_in_bits(trials):
    labels, scores = labelled(trials)
    weights = 1 / np.bincount(labels)[labels]
    loss = reference.log_loss(labels, 1 / (1 + np.exp(-scores)), sample_weight=weights)
    assert trials.cllr() == pytest.approx(loss / np.log(2))


def test_cases_worked_by_hand():
    # A threshold of 3 misses one target in four and accepts one impostor in four; 5 accepts none and misses two.
    mixed = Trials(np.array([1.0, 3, 5, 6]), np.array([-1.0, 0, 2, 4]))
    assert (mixed.equal_error_rate(), mixed.min_dcf()) == (0.25, 0.5)
    apart = Trials(np.log([3.0]), -np.log([3.0]))
    assert (apart.equal_error_rate(), apart.min_dcf()) == (0, 0)
    assert apart.cllr() == pytest.approx(np.log2(4 / 3))
    assert Trials(np.zeros(2), np.zeros(5)).cllr() == pytest.approx(1)


def test_an_unscored_clip_is_a_miss_and_carries_no_evidence():
    trials = Trials(np.array([np.nan, 50]), np.array([np.nan, -50]))
    assert (trials.equal_error_rate(), trials.min_dcf(), trials.cllr()) == pytest.approx((0.5, 0.5, 0.5))
    assert closest(np.array([[np.nan, np.nan], [1, 1], [0, 1]])).tolist() == [-1, -1, 1]


@pytest.mark.parametrize(("right", "clips"), [(0, 5), (8, 10), (300, 365), (12, 12)])
def test_the_interval_is_wilsons(right, clips):
    low, high = binomtest(right, clips).proportion_ci(method="wilson")
    assert rate(np.arange(clips) < right, np.arange(clips)) == pytest.approx(
        (right / clips, low, high, clips), abs=1e-6
    )


def test_cutting_recordings_into_more_clips_does_not_narrow_the_interval():
    flags, takes = np.arange(10) < 8, np.arange(10)
    assert rate(flags.repeat(5), takes.repeat(5))[:3] == pytest.approx(rate(flags, takes)[:3])


def test_the_confusion_matrix_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, said = rng.integers(0, 4, 200), rng.integers(-1, 4, 200)
    expected = reference.confusion_matrix(truth, said, labels=[0, 1, 2, 3, -1])[:4]
    assert np.array_equal(confusion_matrix(truth, said, 4), expected)
