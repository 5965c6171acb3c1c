import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.weightstats import ttost_ind

from stylelib.core.errors import StylelibError
from stylelib.stats import paired_interval, tost


def test_each_participant_counts_once_however_many_rows_are_theirs():
    # Ann: 5 - mean(1, 2, 3) = 3. Bo: mean(10, 12) - 10 = 1. Cy has no pair.
    values = [1, 2, 3, 5, 10, 10, 12, 99, np.nan]
    treated = [0, 0, 0, 1, 0, 1, 1, 1, 0]
    people = ["ann"] * 4 + ["bo"] * 3 + ["cy"] * 2
    # A resample of two is (1, 1) a quarter of the time, and (3, 3) another quarter.
    assert paired_interval(values, treated, people) == (2, 1, 3)


def test_pairing_removes_what_differs_between_participants():
    random = np.random.default_rng(0)
    level, effect = random.normal(0, 100, 400), random.normal(1, 2, 400)
    found = paired_interval(
        np.r_[level, level + effect], np.repeat([False, True], 400), np.tile(np.arange(400), 2)
    )
    reach = 1.96 * effect.std() / 20
    assert found == pytest.approx(effect.mean() + np.array([0, -reach, reach]), abs=0.01)


@pytest.mark.parametrize(
    ("values", "treated", "people", "message"),
    [
        ([1, 2], [True, False], ["a", "b"], "no pair"),
        ([], [], [], "no pair"),
        ([1, 2], [True], ["a", "a"], "one length"),
        ([1, 2], ["hybrid", "uncapped"], ["a", "a"], "True or False"),
        ([1, np.inf], [True, False], ["a", "a"], "finite"),
        ([1, "high"], [True, False], ["a", "a"], "finite"),
    ],
)
def test_rows_that_cannot_be_paired_are_refused(values, treated, people, message):
    with pytest.raises(StylelibError, match=message):
        paired_interval(values, treated, people)


def test_tost_of_a_case_worked_by_hand():
    # Each variance is 2, so the error is √2, with 2 degrees of freedom, and t = (3 - 1) / √2.
    # For those degrees, P(T > t) = (1 - t / √(t² + 2)) / 2, and the 95th centile is 2.92.
    found = tost([1, 3, np.nan], [0, 2], bound=3)
    assert found == pytest.approx((1, 1 - 2.92 * 2**0.5, 1 + 2.92 * 2**0.5, 0.146447), abs=1e-4)
    assert not found.equivalent


@given(st.integers(0, 10_000), st.integers(2, 60), st.integers(2, 60), st.floats(0.05, 3))
def test_tost_agrees_with_statsmodels_and_with_its_own_interval(seed, m, n, bound):
    random = np.random.default_rng(seed)
    a, b = random.normal(0.2, 1, m), random.normal(0, 0.3, n)
    found = tost(a, b, bound=bound)
    assert found.p == pytest.approx(ttost_ind(a, b, -bound, bound, usevar="unequal")[0])
    assert found.equivalent == (-bound < found.low and found.high < bound)


@pytest.mark.parametrize(
    ("a", "b", "bound", "message"),
    [
        ([1, np.nan], [1, 2], 1, "two or more"),
        ([1, 1], [2, 2], 1, "spread"),
        ([1, 2], [1, 2], 0, "bound"),
        ([1, np.inf], [1, 2], 1, "finite"),
    ],
)
def test_tost_refuses_what_it_cannot_test(a, b, bound, message):
    with pytest.raises(StylelibError, match=message):
        tost(a, b, bound=bound)
