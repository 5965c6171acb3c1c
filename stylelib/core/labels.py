"""The label that says a table is recorded, and how it passes to the tables made from it."""

import re
from typing import Any

import pandas as pd

KEY = "recorded"


def label_of(*tables: Any) -> str:
    """The tables' labels as one text, in which no sentence comes twice."""
    return joined(*(getattr(table, "attrs", {}).get(KEY) for table in tables))


def joined(*labels: str | None) -> str:
    sentences = (part for label in labels if label for part in re.split(r"(?<=\.) ", label))
    return " ".join(dict.fromkeys(sentences))


def derived(table: pd.DataFrame, *sources: pd.DataFrame) -> pd.DataFrame:
    """Mark `table` as recorded if one of its sources is: for a table built anew from values."""
    if label := label_of(*sources):
        table.attrs[KEY] = label
    return table


def keep_through_joins() -> None:
    """Make `concat`, `merge` and `join` pass labels on. No other table is affected.

    pandas drops `attrs` unless all inputs have the same. A subclass of DataFrame would not do,
    as it is asked only when it comes first.
    """
    usual = pd.core.generic.NDFrame.__finalize__

    def finalize(self: Any, other: Any, method: str | None = None, **options: Any) -> Any:
        result = usual(self, other, method, **options)
        if method == "concat":
            return derived(result, *other.objs)
        return derived(result, other.left, other.right) if method == "merge" else result

    pd.core.generic.NDFrame.__finalize__ = finalize
