import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.weightstats import ttost_ind

from stylelib.core.errors import StylelibError
from stylelib.stats import tost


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
