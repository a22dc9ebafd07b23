import tracemalloc

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from engine.models.em import fit_mixture
from engine.models.mixture import Covariance, MixtureBank

CENTRES = np.array([[-6.0, 0, 1], [0, 7, 2], [6, 0, 3]])
each_covariance = pytest.mark.parametrize("covariance", Covariance)


@pytest.fixture(scope="module")
def frames():
    rng = np.random.default_rng(1)
    shear = np.array([[1, 0.5, 0], [0, 1, 0.3], [0, 0, 1.5]])
    return CENTRES[rng.choice(3, 6000, p=[0.2, 0.3, 0.5])] + rng.normal(size=(6000, 3)) @ shear


def scikit_learn(covariance, components):
    return GaussianMixture(components, covariance_type=covariance[:4], random_state=0)


@each_covariance
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-9), (np.float32, 1e-3)])
def test_likelihoods_agree_with_scikit_learn(frames, covariance, dtype, tolerance):
    reference = scikit_learn(covariance, 5).fit(frames)
    ours = type(fit_mixture(frames, 1).mixture)(
        *(array.astype(dtype) for array in (reference.weights_, reference.means_, reference.covariances_))
    )
    np.testing.assert_allclose(
        ours.log_likelihoods(frames.astype(dtype)), reference.score_samples(frames), atol=tolerance
    )
    responsibilities, _ = ours.expect(covariance.moments(frames.astype(dtype)))
    np.testing.assert_allclose(responsibilities.T, reference.predict_proba(frames), atol=tolerance)


@each_covariance
def test_em_finds_known_parameters_and_climbs_as_high_as_scikit_learn(frames, covariance):
    mixture, curve = fit_mixture(frames, 3, covariance, tolerance=1e-5)
    order = mixture.means[:, 0].argsort()
    np.testing.assert_allclose(mixture.means[order], CENTRES, atol=0.15)
    np.testing.assert_allclose(mixture.weights[order], [0.2, 0.3, 0.5], atol=0.02)
    assert (np.diff(curve) > -1e-6).all()
    assert curve[-1] == pytest.approx(mixture.log_likelihoods(frames).mean(), abs=1e-3)
    assert curve[-1] == pytest.approx(scikit_learn(covariance, 3).fit(frames).score(frames), abs=0.01)


@each_covariance
def test_the_same_input_gives_the_same_mixture(frames, covariance):
    first, second = (fit_mixture(frames, 8, covariance).mixture for _ in range(2))
    np.testing.assert_array_equal(first.coefficients, second.coefficients)


@each_covariance
@pytest.mark.parametrize("count", [1, 5, 400])
def test_variances_are_floored_when_all_frames_are_the_same(covariance, count):
    same = np.full((count, 4), 2.3, np.float32)
    mixture = fit_mixture(same, 16, covariance).mixture
    assert (mixture.variances > 0).all()
    assert np.isfinite(mixture.log_likelihoods(same + 1)).all()


def test_a_bank_scores_mixtures_of_different_sizes_as_each_would_alone(frames):
    mixtures = [fit_mixture(frames, components).mixture for components in (2, 7)]
    alone = [mixture.log_likelihoods(frames).mean() for mixture in mixtures]
    np.testing.assert_allclose(MixtureBank(mixtures).mean_log_likelihoods(frames), alone)


def test_em_needs_no_table_of_all_frames_by_all_components():
    many = np.random.default_rng(0).standard_normal((500_000, 20), np.float32)
    tracemalloc.start()
    fit_mixture(many, 128, iterations=1)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < len(many) * 128 * 4 / 2
