import numpy as np
import pytest
from scipy import stats

from sentprune.metrics.agreement import fleiss_kappa
from sentprune.metrics.significance import corrected_margin, corrected_t_test, holm, rank_test


def test_the_t_test_is_students_with_a_wider_variance():
    differences = [0.02, 0.01, 0.04, -0.01, 0.03]
    assert corrected_t_test(differences, 0) == pytest.approx(
        tuple(stats.ttest_1samp(differences, 0))
    )
    assert corrected_t_test(differences, 1 / 4)[0] == pytest.approx(0.018 / (0.45 * 0.00037) ** 0.5)
    assert corrected_t_test([0, 0, 0], 0.5) == (0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_an_interval_that_ends_at_zero_has_p_of_five_percent(seed):
    values = np.random.default_rng(seed).normal(size=10)
    values += corrected_margin(values, 1 / 9) - values.mean()
    assert corrected_t_test(values, 1 / 9)[1] == pytest.approx(0.05)


def test_holm_multiplies_by_the_hypotheses_left_and_keeps_the_order():
    assert holm([0.04, 0.001, 0.6, 0.03]) == pytest.approx([0.09, 0.004, 0.6, 0.09])


def test_ranks_over_tables_give_friedmans_p_and_demsars_critical_difference():
    scores = np.random.default_rng(0).random((14, 4)) + np.array([0, 0, 0, 1])
    found = rank_test(scores)
    assert found.p == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    assert found.mean_ranks[3] == 1
    # 2.569 is the tabled value of Nemenyi's q for four learners at 0.05.
    assert found.critical_difference == pytest.approx(2.569 * (20 / 84) ** 0.5, abs=1e-3)
    apart = np.abs(found.mean_ranks[:, None] - found.mean_ranks) > found.critical_difference
    assert ((found.pairwise_p < 0.05) == apart).all()


def test_two_learners_get_the_sign_test_and_equal_ones_no_finding():
    assert rank_test([[1, 0]] * 6 + [[1, 1]]).p == pytest.approx(2 / 2**6)
    assert rank_test(np.ones((3, 3))).p == 1


def test_fleiss_kappa_is_scotts_pi_for_two_raters():
    # They agree on 7 of 10 items, and 11 of the 20 votes are for the first category.
    chance = 0.55**2 + 0.45**2
    votes = [[2, 0]] * 4 + [[0, 2]] * 3 + [[1, 1]] * 3
    assert fleiss_kappa(votes) == pytest.approx((0.7 - chance) / (1 - chance))
