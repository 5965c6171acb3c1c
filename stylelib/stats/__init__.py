"""Uncertainty and tests. Nothing here knows about style."""

from stylelib.stats.bootstrap import Interval, defined_mean, mean_interval, mean_table, slopes
from stylelib.stats.comparisons import Equivalence, paired_interval, tost
from stylelib.stats.jackknife import standard_error, t_interval
from stylelib.stats.mixed import MixedFit, mixed_model
from stylelib.stats.ranks import Correlation, holm, rank_correlation

__all__ = [
    "Correlation",
    "Equivalence",
    "Interval",
    "MixedFit",
    "defined_mean",
    "holm",
    "mean_interval",
    "mean_table",
    "mixed_model",
    "paired_interval",
    "rank_correlation",
    "slopes",
    "standard_error",
    "t_interval",
    "tost",
]
