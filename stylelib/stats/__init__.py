"""Uncertainty and tests. Nothing here knows about style."""

from stylelib.stats.bootstrap import Interval, mean_interval, mean_table
from stylelib.stats.bootstrap import defined_mean as defined_mean
from stylelib.stats.comparisons import Equivalence, paired_interval, tost
from stylelib.stats.mixed import MixedFit, mixed_model
from stylelib.stats.ranks import Correlation, rank_correlation

__all__ = [
    "Correlation",
    "Equivalence",
    "Interval",
    "MixedFit",
    "mean_interval",
    "mean_table",
    "mixed_model",
    "paired_interval",
    "rank_correlation",
    "tost",
]
