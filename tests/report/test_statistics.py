"""Against SciPy, statsmodels 0.15, hand calculations and simulation."""

from itertools import combinations

import numpy as np
import pytest
from housewright.evaluation.report.statistics import (
    mean_score,
    paired,
    pass_at,
    rate,
    sign_flip_test,
    student,
)
from pytest import approx
from scipy import stats


def by_task(passes, samples=1):
    return {f"t{n}": [i < passed for i in range(samples)] for n, passed in enumerate(passes)}


@pytest.mark.parametrize(
    ("passed", "tasks"), [(81, 263), (15, 148), (0, 20), (1, 29), (7, 7), (1, 1), (1, 2)]
)
def test_one_sample_a_task_gives_wilsons_interval(passed, tasks):
    estimate = rate(by_task([1] * passed + [0] * (tasks - passed)))
    expected = stats.binomtest(passed, tasks).proportion_ci(method="wilson")
    assert (estimate.value, estimate.low, estimate.high) == approx((passed / tasks, *expected))


def test_several_samples_give_the_interval_of_statsmodels_clustered_error():
    # OLS on a constant, clustered by task: 0.12268; Korn and Graubard's size: 12.938; then Wilson.
    estimate = rate(by_task([5, 5, 4, 0, 0, 1, 3, 5, 0, 2, 5, 4], 5))
    assert (estimate.value, estimate.low, estimate.high) == approx((34 / 60, 0.3138105, 0.7889974))
    assert (estimate.tasks, estimate.episodes) == (12, 60)


@pytest.mark.parametrize("passes", [[1] * 6 + [0] * 14, [0] * 20])
def test_repeating_the_same_results_buys_no_precision(passes):
    once, often = rate(by_task(passes)), rate(by_task([10 * each for each in passes], 10))
    assert (often.low, often.high) == approx((once.low, once.high))


def test_each_task_weighs_the_same_whatever_its_samples():
    assert rate({"easy": [1] * 9, "hard": [0]}).value == 0.5


@pytest.mark.parametrize(("tasks", "shape"), [(13, (0.3, 0.7)), (65, (0.3, 0.7)), (40, (6, 14))])
def test_intervals_cover_the_truth_when_tasks_differ_in_difficulty(tasks, shape):
    random, rounds, hits = np.random.default_rng(1), 400, np.zeros(2)
    for _ in range(rounds):
        chances = random.beta(*shape, tasks)
        first, second = (by_task(random.binomial(5, each), 5) for each in (chances, chances / 2))
        one, gap = rate(first), paired(first, second)
        hits += one.low <= 0.3 <= one.high, gap.low <= 0.15 <= gap.high
    assert (hits / rounds > 0.925).all() and hits[0] / rounds < 0.99


@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_pass_at_k_is_the_share_of_all_draws_that_hold_a_pass(k):
    passes = by_task([0, 1, 2, 5], 6)
    draws = [any(draw) for each in passes.values() for draw in combinations(each, k)]
    assert pass_at(k, passes).value == approx(np.mean(draws))


def test_pass_at_k_leaves_out_tasks_with_fewer_samples():
    passes = {"a": [1, 0], "b": [0]}
    assert (pass_at(2, passes).value, pass_at(2, passes).tasks, pass_at(3, passes)) == (1, 1, None)


@pytest.mark.parametrize("freedom", [1, 2, 5, 12, 64, 1199, 100_000])
def test_students_t(freedom):
    assert student(freedom) == approx(stats.t.ppf(0.975, freedom), rel=1e-6)


def test_a_mean_score_has_students_interval_of_the_task_means():
    estimate = mean_score({"a": [0.5, 0.7], "b": [0.4], "c": [0.55, 0.45, 0.5], "d": [0.7]})
    expected = stats.ttest_1samp([0.6, 0.4, 0.5, 0.7], 0).confidence_interval()
    assert (estimate.value, estimate.low, estimate.high) == approx((0.55, *expected))
    assert mean_score({"a": [0.5, 0.7]}).low is None


def test_a_paired_table_gives_bonett_and_price_and_mcnemar():
    # 1 both, 1 only the first, 7 only the second, 12 neither: -6/23 ± 1.96 × √((10/23 - (6/23)²) / 23).
    first, second = by_task([1, 1] + [0] * 19), by_task([1, 0] + [1] * 7 + [0] * 12)
    gap = paired(first | {"alone": [1]}, second)
    assert (gap.value, gap.low, gap.high) == approx((-0.286, -0.508, -0.013), abs=5e-4)
    assert (gap.tasks, gap.first_better, gap.second_better) == (21, 1, 7)
    assert gap.p == approx(stats.binomtest(1, 8).pvalue)


def test_agents_that_never_differ_are_not_proved_equal():
    gap = paired(by_task([1, 0, 1]), by_task([1, 0, 1]))
    assert (gap.value, gap.p) == (0, 1) and gap.low < -0.5 < 0.5 < gap.high
    assert paired({"a": [1]}, {"b": [1]}) is None


@pytest.mark.parametrize("seed", range(4))
def test_the_sign_flip_test_is_scipys_permutation_test(seed):
    random = np.random.default_rng(seed)
    gaps = random.integers(0, 6, 11) / 5 - random.integers(0, 3, 11) / 3
    exact = stats.permutation_test([np.round(gaps * 15)], np.sum, permutation_type="samples")
    assert sign_flip_test(gaps.tolist()) == approx(exact.pvalue)
