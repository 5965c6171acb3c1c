"""Intervals to rest a verdict on. A bootstrap's are too narrow when people are few."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.errors import require_between
from stylelib.core.geometry import Array, Indices
from stylelib.stats.bootstrap import Interval, defined_mean


class _Sample(NamedTuple):
    """A mean, with how far each cluster pulls it. The pulls' squares add up to its variance."""

    mean: float
    pulls: Array
    freedom: float
    rows: int
    squares: float


def _sample(values: ArrayLike, cluster: Indices) -> _Sample:
    given = np.asarray(values, dtype=float)
    mean, known = float(defined_mean(given)), ~np.isnan(given)
    apart = np.where(known, given - mean, 0.0)
    sizes, rows = np.bincount(cluster, known), int(known.sum())
    if (count := np.count_nonzero(sizes)) < 2:
        return _Sample(mean, np.full(len(sizes), np.nan), np.nan, rows, np.nan)
    pulls = np.bincount(cluster, apart) / (rows - sizes) * np.sqrt((count - 1) / count)
    # A few people with most of the rows count as a few people (Kish's effective size).
    freedom = max(rows**2 / float(sizes @ sizes) - 1, 1)
    return _Sample(mean, pulls, freedom, rows, float(apart @ apart))


def numbered(labels: ArrayLike) -> Indices:
    return np.asarray(pd.factorize(np.asarray(labels), use_na_sentinel=False)[0])


def standard_error(values: ArrayLike, clusters: ArrayLike) -> float:
    """The mean's standard error, from leaving out one cluster at a time. NaN is left out."""
    return float(np.linalg.norm(_sample(values, numbered(clusters)).pulls))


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
    one = _sample(values, cluster)
    mean, variance, freedom = one.mean, float(one.pulls @ one.pulls), one.freedom
    if minus is not None:
        other = _sample(minus, cluster)
        mean, (variance, freedom) = mean - other.mean, _of_difference(one, other)
    reach = stdtrit(freedom, (1 + level) / 2) * np.sqrt(variance)
    return Interval(*np.array([mean, mean - reach, mean + reach]))


def _of_difference(one: _Sample, other: _Sample) -> tuple[float, float]:
    """Its variance, and Welch's degrees of freedom."""
    if np.isnan([one.freedom, other.freedom]).any():
        return np.nan, np.nan
    # A small group's values can be alike by luck, so it is taken to vary as much as both do.
    pooled = (one.squares + other.squares) / (one.rows + other.rows - 2)
    own = np.array([max(each.pulls @ each.pulls, pooled / each.rows) for each in (one, other)])
    if not own.all():
        return 0.0, 1.0
    variance = max(own.sum() - 2 * one.pulls @ other.pulls, 0.0)
    return variance, own.sum() ** 2 / (own**2 / [one.freedom, other.freedom]).sum()
