import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from stylelib.core.errors import StylelibError
from stylelib.stats.ranks import holm, rank_correlation


def tied(seed, rows=60):
    random = np.random.default_rng(seed)
    x = random.integers(6, size=rows)
    return x, x + random.integers(8, size=rows), np.arange(rows) // 5


@given(st.integers(0, 1000))
def test_it_is_spearmans_rho_with_ties(seed):
    x, y, clusters = tied(seed)
    found = rank_correlation(x, y, clusters=clusters, resamples=10)
    assert found.rho == pytest.approx(stats.spearmanr(x, y).statistic)


def test_strata_give_the_correlation_of_the_ranks_residuals():
    x, y, clusters = tied(0)
    strata = np.array(list("abc"))[x % 3]
    ranks = pd.DataFrame({"x": x, "y": y}).rank().to_numpy()
    dummies = pd.get_dummies(strata).to_numpy(float)
    residuals = ranks - dummies @ np.linalg.lstsq(dummies, ranks)[0]
    found = rank_correlation(x, y, clusters=clusters, strata=strata)
    assert found.rho == pytest.approx(np.corrcoef(residuals.T)[0, 1])


def test_the_interval_is_that_of_copying_whole_clusters_and_ranking_again():
    x, y, clusters = tied(1)
    rows = np.arange(60).reshape(12, 5)
    draws = rows[np.random.default_rng(5).integers(12, size=(4000, 12))].reshape(4000, 60)
    ranks = [stats.rankdata(values[draws], axis=1) for values in (x, y)]
    expected = np.quantile(stats.pearsonr(*ranks, axis=1).statistic, [0.025, 0.975])
    found = rank_correlation(x, y, clusters=clusters, resamples=4000)
    assert (found.rho_low, found.rho_high) == pytest.approx(expected, abs=0.02)


def test_false_alarms_stay_near_five_per_cent_when_rows_are_alike_within_clusters():
    random, clusters = np.random.default_rng(0), np.arange(240) // 8
    ours, naive = [], []
    for _ in range(300):
        x, y = random.normal(size=(2, 30))[:, clusters] + 0.5 * random.normal(size=(2, 240))
        ours.append(rank_correlation(x, y, clusters=clusters, resamples=200).p < 0.05)
        naive.append(stats.spearmanr(x, y).pvalue < 0.05)
    assert 0.02 < np.mean(ours) < 0.08
    assert np.mean(naive) > 0.3


def test_undefined_rows_are_left_out_and_counted():
    found = rank_correlation([1, 2, np.nan, 3, 4], [1, 3, 9, 2, np.nan], clusters=range(5))
    assert (found.rho, found.rows) == (pytest.approx(0.5), 3)


@pytest.mark.parametrize("x", [[1, 1, 1, 1], [1, 2, np.nan, np.nan]])
def test_no_variation_or_too_few_rows_give_no_figure(x):
    assert np.isnan(rank_correlation(x, [1, 2, 3, 4], clusters=range(4))[:4]).all()


def test_one_cluster_has_an_estimate_and_no_uncertainty():
    found = rank_correlation([1, 2, 3], [3, 2, 1], clusters=[0, 0, 0])
    assert found.rho == pytest.approx(-1)
    assert np.isnan(found[1:4]).all()


def test_one_resample_is_refused():
    with pytest.raises(StylelibError, match="resamples"):
        rank_correlation(*tied(0)[:2], clusters=range(60), resamples=1)


def test_holm_agrees_with_statsmodels():
    p = np.random.default_rng(0).choice(np.geomspace(1e-4, 1, 12), 18)
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def test_holm_counts_a_test_that_could_not_be_run():
    assert holm([0.01, np.nan, 0.02]) == pytest.approx([0.03, 1, 0.04])
