"""Intervals to rest a verdict on. A bootstrap's are too narrow when people are few.

The jackknife leaves out one cluster at a time, and sees how far the mean moves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stylelib.core.errors import require_between
from stylelib.core.geometry import Array, Indices
from stylelib.stats.bootstrap import Interval, defined_mean, numbered


class _Jackknife(NamedTuple):
    """A mean, and each cluster's `influence` on it. The influences' squares sum to its variance."""

    mean: float
    influence: Array
    degrees_of_freedom: float
    rows: int
    sum_of_squares: float

    @property
    def variance(self) -> float:
        return float(self.influence @ self.influence)


def _jackknife(values: ArrayLike, cluster: Indices) -> _Jackknife:
    given = np.asarray(values, dtype=float)
    mean, known = float(defined_mean(given)), ~np.isnan(given)
    deviations = np.where(known, given - mean, 0.0)
    sizes, rows = np.bincount(cluster, known), int(known.sum())
    if (count := np.count_nonzero(sizes)) < 2:
        return _Jackknife(mean, np.full(len(sizes), np.nan), np.nan, rows, np.nan)
    influence = np.bincount(cluster, deviations) / (rows - sizes) * np.sqrt((count - 1) / count)
    # A few people with most of the rows count as a few people (Kish's effective size).
    degrees_of_freedom = max(rows**2 / float(sizes @ sizes) - 1, 1)
    return _Jackknife(mean, influence, degrees_of_freedom, rows, float(deviations @ deviations))


def standard_error(values: ArrayLike, clusters: ArrayLike) -> float:
    """The mean's standard error, from leaving out one cluster at a time. NaN is left out."""
    return float(np.sqrt(_jackknife(values, numbered(clusters)).variance))


def t_interval(
    values: ArrayLike, minus: ArrayLike | None = None, *, clusters: ArrayLike, level: float = 0.95
) -> Interval:
    """A mean with Student's interval, on the error from leaving out one cluster at a time.

    NaN is left out, and under two clusters have no interval. `minus` is another group's values,
    whose mean is taken off: give both for every row, with NaN outside the group. A cluster may be
    in both groups. For a paired comparison, pass the differences as `values`.
    """
    from scipy.special import stdtrit

    require_between(0, 1, level=level)
    cluster = numbered(clusters)
    first = _jackknife(values, cluster)
    mean, variance, degrees_of_freedom = first.mean, first.variance, first.degrees_of_freedom
    if minus is not None:
        second = _jackknife(minus, cluster)
        mean, (variance, degrees_of_freedom) = mean - second.mean, _welch(first, second)
    half_width = stdtrit(degrees_of_freedom, (1 + level) / 2) * np.sqrt(variance)
    return Interval(*np.array([mean, mean - half_width, mean + half_width]))


def _welch(first: _Jackknife, second: _Jackknife) -> tuple[float, float]:
    """The variance of the difference between two means, and its degrees of freedom."""
    degrees_of_freedom = [first.degrees_of_freedom, second.degrees_of_freedom]
    if np.isnan(degrees_of_freedom).any():
        return np.nan, np.nan
    # A small group's values can be alike by luck, so it is taken to vary as much as both do.
    pooled = (first.sum_of_squares + second.sum_of_squares) / (first.rows + second.rows - 2)
    variances = np.array([max(each.variance, pooled / each.rows) for each in (first, second)])
    if not variances.all():
        return 0.0, 1.0
    variance = max(variances.sum() - 2 * first.influence @ second.influence, 0.0)
    return variance, variances.sum() ** 2 / (variances**2 / degrees_of_freedom).sum()
