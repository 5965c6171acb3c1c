"""Turn numbers and times, in their usual spellings, as numbers to sort by."""

import math
import re
from datetime import UTC, datetime
from functools import lru_cache

from stylelib.core.errors import StylelibError

# A time in seconds if its date is day-first, and if it is month-first. None if it cannot be.
Readings = tuple[float | None, float | None]
DAY = 86_400
DATE_ORDERS = ("day-first", "month-first")

_GROUPED = re.compile(r"\d{1,3}(?:([,. '’\u00a0\u202f])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_NUMBERED = re.compile(r"^[^\W\d]*+[ _#-]*+(\d{1,15})\.?")
_EITHER_WAY = re.compile(
    r"^(?:[^\W\d]+\.?,? )?(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)[,T ]*(.*)"
)
_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?", re.I)
_HOURS_EAST = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_HOURS_EAST |= {"PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}


class DateOrder:
    """Reads times, and learns from them whether their dates have the day or the month first."""

    def __init__(self, chosen: str | None) -> None:
        self._chosen = chosen
        self._ruled_out: dict[int, str] = {}  # For a reading, the first date that it cannot read

    def read(self, value: str | float, where: str) -> Readings:
        both = readings(value)
        if both.count(None) == 1:
            self._ruled_out.setdefault(both.index(None), f"{value!r} ({where})")
        return both

    def possible(self, remedy: str) -> tuple[int, ...]:
        """The places in `Readings` that fit every date so far."""
        if self._chosen:
            return (DATE_ORDERS.index(self._chosen),)
        if len(self._ruled_out) == 2:
            raise StylelibError(
                f"The dates are written both ways round: {self._ruled_out[1]} has the day first, "
                f"and {self._ruled_out[0]} the month. Mend them, or {remedy}"
            )
        return tuple(reading for reading in (0, 1) if reading not in self._ruled_out)


def number(value: str | float) -> float | None:
    """A number, also with a decimal comma or with its thousands marked."""
    if isinstance(value, str):
        value = value.strip().lstrip("'")
        if grouped := _GROUPED.fullmatch(value):
            value = value.replace(grouped[1], "")
        value = value.replace(",", ".")
    try:
        result = float(value)
    except (ValueError, OverflowError):
        return None
    return result if math.isfinite(result) else None


def turn_number(value: str | float) -> float | None:
    numbered = _NUMBERED.fullmatch(value.strip()) if isinstance(value, str) else None
    return float(numbered[1]) if numbered else number(value)


def readings(value: str | float) -> Readings:
    if isinstance(value, str):
        if len(value) > 80:
            return None, None
        value = " ".join(value.split())
        if either := _EITHER_WAY.fullmatch(value):
            first, _, second, year, clock = either.groups()
            year = year if len(year) == 4 else f"20{year}"
            return _on_day(year, second, first, clock), _on_day(year, first, second, clock)
    seconds = number(value) if not isinstance(value, str) or ":" not in value else None
    if seconds is not None:
        while seconds > 1e11:  # Milliseconds, microseconds or nanoseconds since 1970.
            seconds /= 1000
    elif isinstance(value, str):
        seconds = _clock(value)
        seconds = _moment(value) if seconds is None else seconds
    return seconds, seconds


def _clock(text: str) -> float | None:
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    hour, minute, second, half = clock.groups()
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    return hours * 3600 + int(minute) * 60 + float((second or "0").replace(",", "."))


def _on_day(year: str, month: str, day: str, clock: str) -> float | None:
    try:
        midnight = datetime(int(year), int(month), int(day), tzinfo=UTC)
    except ValueError:
        return None
    seconds = _clock(clock) if clock else 0
    if seconds is None:
        return _moment(f"{midnight.date()} {clock}")
    return midnight.timestamp() + seconds


def _moment(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _in_words(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


@lru_cache(maxsize=1024)
def _in_words(text: str) -> float | None:
    from dateutil import parser

    # JavaScript ends with the zone's name in brackets, and dateutil reads GMT+2 as two hours west.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)| \(.*\)$", "", text)
    try:
        moment: datetime = parser.parse(
            text,
            default=datetime(2000, 1, 1),
            tzinfos=lambda name, offset: offset or _HOURS_EAST.get(name, 0) * 3600,
        )
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, ArithmeticError):
        return None
