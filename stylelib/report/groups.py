"""Grouping sessions by a column, without giving away a key or a message that the column holds."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stylelib.core.dialogue import Conversation
from stylelib.core.errors import StylelibError, require_choice
from stylelib.core.geometry import Indices, Mask
from stylelib.logs.fields import label
from stylelib.logs.names import USUAL, plain
from stylelib.report.periods import periods

Text = Callable[[], Iterable[Conversation]]

MOST_GROUPS = 12
FEWEST_IN_A_GROUP = 5  # People
# A log's values are stripped, so with the space at the end none can be taken for these.
_NONE, _REST = "(no value) ", "(all others) "
_PERSONAL = re.compile(
    "(user|customer|client|visitor|participant|person|member|patient|student|account|sender|author"
    "|speaker|owner|contact|device|order|ticket|first|last|full|nick|sur|display)?"
    "(id|key|name|number|no|uuid|handle|login)?(column)?"
    "|^.*(email|phone|address|token|secret|password|comment|title|subject|summary)s?|ip|text(column)?"
)
# A name for a kind of thing: a few short words, with no address, sentence or long run of digits.
_CATEGORY = re.compile(r"[^\s@?!,]{1,48}( [^\s@?!,]{1,20}){0,3}")
_KEY = re.compile(r"\d{5}|[0-9a-f]{12}|://|(\d+\.){3}\d|\d{3}\D\d{3}\D\d{3}", re.IGNORECASE)
_RELEASE_DATE = re.compile(r"(?<!\d)20\d\d[01]\d[0-3]\d(?!\d)")


@dataclass(frozen=True)
class Groups:
    """Sessions, grouped by a column.

    Attributes:
        names: For each session, the name of its group.
        hidden: For each stand-in name, the real value.
        starts: If the groups are weeks or months, when each starts, in order.
    """

    column: str
    names: pd.Series
    hidden: dict[str, str] = field(default_factory=dict)
    starts: dict[str, pd.Timestamp] = field(default_factory=dict)

    @property
    def order(self) -> list[str]:
        def rank(name: str) -> tuple[bool, Any]:
            return name in (_NONE, _REST), self.starts.get(name, name)

        return sorted(self.names.unique(), key=rank)

    def comparable(self, people: Indices) -> list[str]:
        """The groups that have enough people to be compared."""
        sizes = pd.Series(people).groupby(self.names).nunique()
        return [n for n in self.order if sizes[n] >= FEWEST_IN_A_GROUP and n not in (_NONE, _REST)]

    def pairs(self, people: Indices) -> dict[tuple[str, str], tuple[Mask, Mask]]:
        """What to set against what: two sides' names, and their sessions.

        Every two groups are a pair. Over time, a lasting change sets the periods from one on
        against those before, and a passing one sets a period against the others.
        """
        if not self.starts:
            known = self.comparable(people)
            sides = {(b, a): ([b], [a]) for a, b in combinations(known, 2)}
        else:
            known = list(self.starts)
            sides = {
                (f"From {name} on", "before"): (known[at:], known[:at])
                for at, name in enumerate(known)
            } | {
                (f"In {name}", "at other times"): ([name], [n for n in known if n != name])
                for name in known[1:-1]
            }
        codes, values = pd.factorize(self.names)
        masks = {key: tuple(values.isin(side)[codes] for side in two) for key, two in sides.items()}
        return {
            key: two
            for key, two in masks.items()
            if all(len(pd.unique(people[side])) >= FEWEST_IN_A_GROUP for side in two)
        }


def find_column(by: str, columns: Iterable[str]) -> str:
    known = list(columns)
    if known == ["session"] and by != "session":
        raise StylelibError(f"Cannot use {by!r}: this log has no other columns.")
    alike = [name for name in known if plain(name) == plain(by)]
    column = alike[0] if alike and by not in known else by
    try:
        require_choice("column", column, known)
    except StylelibError as error:
        raise StylelibError(f"{error} One that is empty in every row is left out.") from None
    return column


def values_of(sessions: pd.DataFrame, column: str) -> pd.Series:
    """A column as text, which is empty where a session has no value."""
    return sessions[column].astype(object).where(sessions[column].notna(), None).map(label)


def group(
    sessions: pd.DataFrame, by: str, *, quotes: bool, text: Text, dates: str | None = None
) -> Groups:
    column = find_column(by, sessions.columns)
    values = values_of(sessions, column)
    if found := periods(column, values, MOST_GROUPS, dates):
        return Groups(column, found.names.fillna(_NONE), starts=found.starts)
    counts = values[values != ""].value_counts()
    kept = list(counts.index[:MOST_GROUPS])
    private = not quotes and (
        _names_people(column) or _mostly_distinct(counts) or gives_away(kept, sessions, text)
    )
    shown = {
        value: f"Group {chr(ord('A') + rank)}" if private else value
        for rank, value in enumerate(kept)
    }
    names = values.map(shown | {"": _NONE}).fillna(_REST)
    return Groups(column, names, {name: value for value, name in shown.items() if private})


def _names_people(column: str) -> bool:
    name = plain(column)
    return bool(_PERSONAL.fullmatch(name)) or name in (*USUAL["session"], *USUAL["participant"])


def _mostly_distinct(counts: pd.Series) -> bool:
    """Keys and free text seldom repeat. A handful of sessions may well have a value each."""
    return bool(len(counts) > 50 or (len(counts) > 3 and np.median(counts) < 2))


def gives_away(values: list[str], sessions: pd.DataFrame, text: Text) -> bool:
    for value in values:
        if not _CATEGORY.fullmatch(value) or _KEY.search(_RELEASE_DATE.sub("", value)):
            return True
    # Ratings from 1 to 5 are no secret just because the sessions are numbered too.
    words = [value for value in values if not value.isdigit()]
    keys = [name for name in ("session", "participant") if name in sessions]
    if sessions[keys].isin(words).any(axis=None):
        return True
    return bool(words) and _all_said(set(words), text())


def _all_said(values: set[str], chats: Iterable[Conversation]) -> bool:
    """Whether the column copies messages. One label that a user happened to type is no sign."""
    unsaid = set(values)
    for chat in chats:
        unsaid.difference_update(message.text.strip() for message in chat.messages)
    return not unsaid or any(" " in value for value in values - unsaid)
