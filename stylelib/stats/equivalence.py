"""A test of equivalence: is a difference too small to matter?"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.errors import StylelibError, require_positive

LEVEL = 0.05


class Equivalence(NamedTuple):
    """The first mean minus the second, its 90% interval, and the larger of the two one-sided p.

    The interval lies within the bound exactly when p is under 0.05.
    """

    difference: float
    low: float
    high: float
    p: float

    @property
    def equivalent(self) -> bool:
        return self.p < LEVEL


def tost(first: ArrayLike, second: ArrayLike, *, bound: float) -> Equivalence:
    """Two one-sided Welch tests that two independent samples' means are within `bound`.

    NaN is left out.
    """
    from scipy.stats import ttest_ind

    require_positive(bound=bound)
    a, b = (
        np.asarray(pd.to_numeric(pd.Series(x).dropna(), "coerce"), float) for x in (first, second)
    )
    if not np.isfinite([*a, *b]).all():
        raise StylelibError("The values must be finite numbers, or NaN where one is missing.")
    if min(len(a), len(b)) < 2 or not (np.ptp(a) or np.ptp(b)):
        raise StylelibError(
            "An equivalence test needs two or more values in each sample, and some spread."
        )
    above = ttest_ind(a + bound, b, equal_var=False, alternative="greater")
    below = ttest_ind(a - bound, b, equal_var=False, alternative="less")
    low, high = ttest_ind(a, b, equal_var=False).confidence_interval(1 - 2 * LEVEL)
    return Equivalence(*map(float, (a.mean() - b.mean(), low, high, max(above[1], below[1]))))
