"""Turns of a log that are far from prose: one pasted table would set the scale for all of them."""

from dataclasses import replace

import numpy as np

from stylelib.core.dialogue import Dialogues, find_feature

OUTLIERS = "turns far from prose, such as pasted tables"
# The two features that have no bound, each with its open side and a value that prose seldom passes.
_LIMITS = {"sentence_length": (1, 40.0), "readability": (-1, -100.0)}
# A turn must also be far out for its side of this log: Tukey's fence, in interquartile ranges.
_FAR_OUT = 3


def with_outliers_marked(data: Dialogues) -> Dialogues:
    outlying = np.zeros(len(data.is_user), dtype=bool)
    for feature, (sign, limit) in _LIMITS.items():
        column = find_feature(feature, data.features)
        for side in (data.is_user, ~data.is_user):
            if column is not None and side.any():
                values = sign * data.vectors[side, column]
                low, high = np.quantile(values, [0.25, 0.75])
                outlying[side] |= values > max(sign * limit, high + _FAR_OUT * (high - low))
    return replace(data, outlying=outlying, baseline=data.vectors[~data.is_user & ~outlying])


def count_outliers(data: Dialogues) -> int:
    return 0 if data.outlying is None else int(data.outlying.sum())
