"""Two ways to compare conditions: is there a difference, and is it too small to matter?"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.errors import StylelibError, require_positive
from stylelib.stats.bootstrap import Interval, mean_interval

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


def observations(values: ArrayLike, treated: ArrayLike, participants: ArrayLike) -> pd.DataFrame:
    """The three as a table, without the rows in which any is missing."""
    given = {"value": values, "treated": treated, "participant": participants}
    columns = {name: np.asarray(column, dtype=object) for name, column in given.items()}
    if len({column.shape for column in columns.values()}) > 1 or columns["value"].ndim != 1:
        raise StylelibError("values, treated and participants must be sequences of one length.")
    table = pd.DataFrame(columns).dropna()
    if not all(flag in (0, 1) for flag in table["treated"].unique()):
        raise StylelibError("treated must be True or False for each row.")
    return table.assign(value=_finite(table["value"]), treated=table["treated"].astype(bool))


def paired_interval(
    values: ArrayLike,
    treated: ArrayLike,
    participants: ArrayLike,
    *,
    resamples: int = 10_000,
    seed: int = 0,
) -> Interval:
    """Treated minus control within each participant: the mean, and its 95% bootstrap interval.

    Every participant counts once, however many rows are theirs. NaN is left out, and so is anyone
    who was seen in one condition only.
    """
    table = observations(values, treated, participants)
    means = table.groupby(["participant", "treated"])["value"].mean().unstack()
    pairs = means.reindex(columns=[False, True]).dropna().to_numpy(float)
    if not len(pairs):
        raise StylelibError("No participant has a value in both conditions, so there is no pair.")
    return mean_interval(pairs[:, 1] - pairs[:, 0], resamples=resamples, seed=seed)


def tost(first: ArrayLike, second: ArrayLike, *, bound: float) -> Equivalence:
    """Two one-sided Welch tests that two independent samples' means are within `bound`.

    NaN is left out.
    """
    from scipy.stats import ttest_ind

    require_positive(bound=bound)
    a, b = (_finite(pd.Series(sample).dropna()) for sample in (first, second))
    if min(len(a), len(b)) < 2 or not (np.ptp(a) or np.ptp(b)):
        raise StylelibError(
            "An equivalence test needs two or more values in each sample, and some spread."
        )
    above = ttest_ind(a + bound, b, equal_var=False, alternative="greater")
    below = ttest_ind(a - bound, b, equal_var=False, alternative="less")
    low, high = ttest_ind(a, b, equal_var=False).confidence_interval(1 - 2 * LEVEL)
    return Equivalence(*map(float, (a.mean() - b.mean(), low, high, max(above[1], below[1]))))


def _finite(values: pd.Series) -> np.ndarray:
    numbers = np.asarray(pd.to_numeric(values, errors="coerce"), dtype=float)
    if not np.isfinite(numbers).all():
        raise StylelibError("The values must be finite numbers, or NaN where one is missing.")
    return numbers
