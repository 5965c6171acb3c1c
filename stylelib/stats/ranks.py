"""Spearman's correlation for rows that come in clusters, such as the turns of one session."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stylelib.core.errors import require_count
from stylelib.core.geometry import Array, Indices, dot, ratio
from stylelib.stats.bootstrap import numbered

# Resamples are drawn in blocks of about this many numbers, which stay in the processor's cache.
_BLOCK = 100_000
_ALMOST_ONE = 1 - 1e-12


class Correlation(NamedTuple):
    """An estimate, its 95% interval, its two-sided p-value, and how many rows it rests on."""

    rho: float
    rho_low: float
    rho_high: float
    p: float
    rows: int


def rank_correlation(
    x: ArrayLike,
    y: ArrayLike,
    *,
    clusters: ArrayLike,
    strata: ArrayLike | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Correlation:
    """Spearman's rho, with its uncertainty from resampling whole clusters. NaN rows are left out.

    With `strata`, a label for each row, each stratum's mean rank is taken off first: the partial
    correlation with the label held constant. The interval is a percentile one. The p-value refers
    Fisher's z, over its resampled deviation, to Student's t with one degree less than the clusters.
    """
    from scipy.special import stdtr

    require_count(2, resamples=resamples)
    require_count(0, seed=seed)
    pairs = np.array([x, y], dtype=float)
    known = ~np.isnan(pairs).any(axis=0)
    pairs, rows = pairs[:, known], int(known.sum())
    if rows < 3:
        return Correlation(np.nan, np.nan, np.nan, np.nan, rows)
    cluster = numbered(np.asarray(clusters)[known])
    stratum = numbered(np.zeros(rows) if strata is None else np.asarray(strata)[known])
    ranked = [_Ranked(values, stratum) for values in pairs]

    def correlations(weights: Array) -> Array:
        a, b = (each.centred(weights) for each in ranked)
        weighted = weights * a
        return ratio(dot(weighted, b), np.sqrt(dot(weighted, a) * dot(weights * b, b)))

    rho, count = float(correlations(np.ones((1, rows)))[0]), int(cluster.max()) + 1
    if count < 2 or np.isnan(rho):
        return Correlation(rho, np.nan, np.nan, np.nan, rows)
    random, block = np.random.default_rng(seed), max(1, _BLOCK // rows)
    sizes = (min(block, resamples - done) for done in range(0, resamples, block))
    times = (random.multinomial(count, np.full(count, 1 / count), size) for size in sizes)
    drawn = np.concatenate([correlations(each.astype(float).take(cluster, 1)) for each in times])
    z = np.arctanh(np.clip([rho, *drawn], -_ALMOST_ONE, _ALMOST_ONE))
    t = ratio(np.abs(z[0]), np.nanstd(z[1:], ddof=1))
    low, high = np.nanquantile(drawn, [0.025, 0.975])
    return Correlation(rho, float(low), float(high), float(2 * stdtr(count - 1, -t)), rows)


def holm(p: ArrayLike) -> Array:
    """A family of p-values, corrected by Holm's method.

    A test that could not be run, and so has NaN, still counts as one of the family.
    """
    # Not statsmodels', which runs the garbage collector at every call.
    given = np.nan_to_num(np.asarray(p, float), nan=1.0)
    order = np.argsort(given)
    corrected = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1))
    return np.asarray(np.minimum(corrected, 1)[np.argsort(order)])


class _Ranked:
    """One variable, sorted once: a resample only changes how many times each row counts."""

    def __init__(self, values: Array, stratum: Indices) -> None:
        from scipy.sparse import eye_array

        self._order = np.argsort(values)
        self._first = np.searchsorted(values[self._order], values, "left")
        self._last = np.searchsorted(values[self._order], values, "right")
        self._stratum, self._members = stratum, eye_array(stratum.max() + 1, format="csr")[stratum]

    def centred(self, weights: Array) -> Array:
        """For each row of weights, twice the mid-ranks, less the mean of their stratum."""
        below = np.zeros((len(weights), len(self._order) + 1))
        np.cumsum(weights.take(self._order, axis=1), axis=1, out=below[:, 1:])
        ranks = below.take(self._first, axis=1) + below.take(self._last, axis=1)
        means = (weights * ranks) @ self._members / np.maximum(weights @ self._members, 1)
        centred: Array = ranks - means.take(self._stratum, axis=1)
        return centred
