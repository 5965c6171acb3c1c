"""A column of times, as weeks or months."""

import re
from typing import NamedTuple

import pandas as pd

from stylelib.core.errors import StylelibError
from stylelib.logs.names import USUAL, plain
from stylelib.logs.times import DateOrder, as_date, number

_LONGEST_IN_WEEKS = pd.Timedelta(weeks=8)
_NAMED_FOR_A_TIME = re.compile(r"^.*(date|time|stamp|edat|edon)(utc|ms)?|day|week|month")
# From 2001 to 2100, in seconds. Clocks, weekdays and counts read as times before these.
_PLAUSIBLE = (978_307_200, 4_102_444_800)
_SETTLE = "pass --dates day-first or --dates month-first."
_MONTH = re.compile(r"20\d\d-[01]\d|^[^\W\d]+ 20\d\d")


class Periods(NamedTuple):
    """Each session's period, or NaN if it has no time; and when each period starts, in order."""

    names: pd.Series
    starts: dict[str, pd.Timestamp]


def periods(column: str, values: pd.Series, few: int, dates: str | None) -> Periods | None:
    """Weeks, or months if the log is long. None unless the column holds times.

    Unless its name says so, a `few` dates are taken for labels, as a model's releases are, and
    numbers for keys.
    """
    distinct = pd.Series(values[values != ""].unique(), dtype=object)
    named = plain(column) in USUAL["time"] or _NAMED_FOR_A_TIME.fullmatch(plain(column))
    if distinct.empty or (not named and (len(distinct) <= few or number(distinct[0]) is not None)):
        return None
    if _seconds(distinct[:50], column, DateOrder(dates)).notna().any(axis=1).mean() <= 0.5:
        return None
    order = DateOrder(dates)
    both = _seconds(distinct, column, order)
    seconds, *others = (both[reading] for reading in order.possible(_SETTLE))
    if not all(map(seconds.equals, others)):
        raise StylelibError(f"The dates in {column!r} could be read either way round: {_SETTLE}")
    moments = pd.to_datetime(values.map(dict(zip(distinct, seconds, strict=True))), unit="s")
    start, form = moments.dt.to_period("W").dt.start_time, "the week of {0.day} {0:%B %Y}"
    first, last = moments.quantile([0.02, 0.98])  # A stray date does not make a log long.
    if last - first > _LONGEST_IN_WEEKS or all(map(_MONTH.fullmatch, distinct)):
        start, form = moments.dt.to_period("M").dt.start_time, "{:%B %Y}"
    names = {day: form.format(day) for day in sorted(start.dropna().unique())}
    return Periods(start.map(names), {name: day for day, name in names.items()})


def _seconds(values: pd.Series, column: str, order: DateOrder) -> pd.DataFrame:
    """Each value as a time, if its day comes first and if its month does."""
    table = pd.DataFrame([order.read(as_date(value), column) for value in values], dtype=float)
    return table.where(table.ge(_PLAUSIBLE[0]) & table.le(_PLAUSIBLE[1]))
