"""A team's own measure of how a chat went, as a number for each session."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylelib.core.errors import StylelibError
from stylelib.core.storage import packaged
from stylelib.logs.account import listed
from stylelib.logs.names import plain
from stylelib.logs.times import number
from stylelib.report.groups import Text, find_column, gives_away, values_of

FEWEST_RATED = 30  # People. With fewer, a correlation's bootstrap cannot be trusted.
_WORDS = {kind: words.split() for kind, words in packaged("report/wording")["outcomes"].items()}
_OUT_OF = re.compile(r"(?<!\s)\s*+(/\s*\d+|out of \d+|stars?|%)$", re.IGNORECASE)


@dataclass(frozen=True)
class Outcome:
    """`values` is NaN where a session has none. If they are words, 1 stands for those `counted`."""

    column: str
    values: pd.Series
    counted: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        share = f"share of “{' or '.join(self.counted)}” in " if self.counted else ""
        return share + self.column


def read_outcome(sessions: pd.DataFrame, name: str, *, quotes: bool, text: Text) -> Outcome:
    """Numbers as they are. Of words, those for success against all others, or one of two."""
    column = find_column(name, sessions.columns)
    values = values_of(sessions, column)
    given = values[(values != "") & ~values.map(plain).isin(_WORDS["not_given"])]
    numbers = given.map(lambda value: number(_OUT_OF.sub("", value))).astype(float)
    if numbers.count() > len(given) / 2 or given.empty:
        return Outcome(column, numbers.reindex(values.index))
    words = sorted(given.unique())
    counted = [word for word in words if plain(word) in _WORDS["good"]]
    if not counted and len(words) <= 2:
        counted = sorted(words, key=lambda word: plain(word) in _WORDS["bad"])[:1]
        counted = [] if not quotes and gives_away(counted, sessions, text) else counted
    if not counted:
        raise StylelibError(
            f"Cannot read {column!r} as an outcome: it holds {listed(words, 5)}. Name a column of "
            "numbers, or of two words such as yes and no."
        )
    shares = given.isin(counted).astype(float).reindex(values.index, fill_value=np.nan)
    return Outcome(column, shares, tuple(counted))
