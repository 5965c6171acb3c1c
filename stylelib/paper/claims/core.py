"""What a claim is, and the one rule that gives every verdict."""

import math
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import NamedTuple

import pandas as pd

from stylelib.core.names import label

VERDICTS = ("reproduced", "differs", "not_testable")
PRINTED, RECONSTRUCTED, FILES = "as_printed", "reconstructed", "result_files"
BASES = {
    PRINTED: "the method as the paper's text gives it",
    RECONSTRUCTED: "the `published` protocol, which we fitted to the paper's tables",
    FILES: "the scores in the author's own result files",
}

# Tolerances, chosen with our results known. Those for a corpus are in `analyses.replications`.
STUDY_MEAN = 0.01
LAST_DIGIT = 0.001
INTERVAL_END = 0.01
# The paper's line for significance.
SIGNIFICANT = 0.05
_ROUNDING_ERROR = 1e-9


class Claim(NamedTuple):
    """One row of the table. With no `tolerance` it cannot be tested, and `note` says why."""

    source: str
    claim: str
    published: float | None = None
    computed: float | None = None
    tolerance: float | None = None
    cases: int | None = None
    note: str = ""

    @property
    def verdict(self) -> str:
        if self.tolerance is None:
            return "not_testable"
        out_by = _misses(self.published, self.computed, self.tolerance)
        return "reproduced" if out_by <= 1 else "differs"


class Check(NamedTuple):
    """Claims on one topic and basis, and the chapter that shows the work."""

    topic: str
    chapter: str
    basis: str
    claims: Callable[..., Iterable[Claim]]


def _misses(published: float | None, computed: float | None, tolerance: float) -> float:
    """How many tolerances a figure is out by. One that is missing is infinitely far."""
    if published is None or computed is None or math.isnan(computed):
        return math.inf
    return abs(computed - published) / (tolerance + _ROUNDING_ERROR)


def _plain(value: float) -> float:
    return int(value) if isinstance(value, Integral) else float(value)


def figure(
    source: str, claim: str, published: float, computed: float, tolerance: float, note: str = ""
) -> Claim:
    return Claim(source, claim, _plain(published), _plain(computed), tolerance, note=note)


def figures(
    source: str,
    claim: str,
    published: pd.Series,
    computed: pd.Series,
    tolerance: float | pd.Series,
    note: str = "",
) -> Claim:
    """Every figure in `published` must be matched. The row shows the one that is furthest out."""
    table = pd.DataFrame({"published": published, "computed": computed.reindex(published.index)})
    table["tolerance"] = tolerance
    misses = [_misses(*row) for row in table.itertuples(index=False)]
    worst, within = misses.index(max(misses)), sum(each <= 1 for each in misses)
    tally = f"{within} of {len(table)} within tolerance; furthest: {_named(table.index[worst])}."
    paper, ours, allowed = map(float, table.iloc[worst])
    return Claim(source, claim, paper, ours, allowed, note=f"{tally} {note}".strip())


def holds(source: str, claim: str, cases: bool | pd.Series, note: str = "") -> Claim:
    """A claim in words, which must be true in every one of its cases."""
    found = cases if isinstance(cases, pd.Series) else pd.Series([cases])
    failed = found.index[~found.astype(bool)]
    if 0 < len(failed) < len(found):
        note = f"Not for: {'; '.join(map(_named, failed))}. {note}".strip()
    return Claim(source, claim, len(found), len(found) - len(failed), 0, len(found), note)


def untestable(source: str, claim: str, reason: str, published: float | None = None) -> Claim:
    return Claim(source, claim, published, note=reason)


def cells(table: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.Series:
    """The table's values, each named by its row's `keys`, and by its column if there are many."""
    rows = table.set_index(keys)[columns]
    return rows.stack() if len(columns) > 1 else rows[columns[0]]


def _named(key: object) -> str:
    return ", ".join(map(label, key if isinstance(key, tuple) else [key]))
