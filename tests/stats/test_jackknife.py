import numpy as np
import pytest
from scipy import stats

from stylelib.stats import standard_error, t_interval

RANDOM = np.random.default_rng(0)
A, B = RANDOM.normal(size=(2, 12))


@pytest.mark.parametrize("level", [0.95, 0.999])
def test_with_a_row_a_person_it_is_students_interval(level):
    expected = stats.ttest_1samp(A, 0).confidence_interval(level)
    found = t_interval([*A, np.nan], clusters=range(13), level=level)
    assert found == pytest.approx([A.mean(), *expected])


def test_the_error_is_that_of_leaving_out_each_cluster():
    clusters = np.array([*"aaaaabbbccde"])
    means = np.array([A[clusters != one].mean() for one in "abcde"])
    assert standard_error(A, clusters) == pytest.approx(np.sqrt(0.8 * sum((means - A.mean()) ** 2)))


def test_copies_of_a_persons_row_add_nothing():
    copied = t_interval(np.repeat(A, 5), clusters=np.repeat(range(12), 5))
    assert copied == pytest.approx(t_interval(A, clusters=range(12)))


def test_two_groups_of_equal_spread_get_the_usual_interval_and_shared_people_a_paired_one():
    other, gaps = -A[::-1] + 1, np.full(12, np.nan)
    apart = t_interval([*A, *gaps], [*gaps, *other], clusters=range(24))
    assert apart[1:] == pytest.approx(stats.ttest_ind(A, other).confidence_interval())
    shared = t_interval([*A, *gaps], [*gaps, *(A + B / 10)], clusters=[*range(12)] * 2)
    assert shared.high - shared.low < (apart.high - apart.low) / 3


def test_a_small_group_that_is_alike_by_luck_is_not_certain():
    rates = np.array([0] * 5 + [1, 0, 0, 0, 0] * 100, float)
    small = np.arange(505) < 5
    found = t_interval(*(np.where(s, rates, np.nan) for s in (small, ~small)), clusters=range(505))
    assert found.low < 0 < found.high


def test_one_person_has_no_interval():
    assert np.isnan(t_interval([1, 2], clusters=[0, 0])[1:]).all()
    assert np.isnan(t_interval([1, 2, np.nan], [np.nan, np.nan, 3], clusters=range(3))[1:]).all()
