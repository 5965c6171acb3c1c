"""A team's own measure of how a chat went, as a number for each session."""

import re
from dataclasses import dataclass

import pandas as pd

from stylelib.core.errors import StylelibError, warn
from stylelib.core.storage import packaged
from stylelib.core.times import number
from stylelib.logs.account import listed
from stylelib.logs.names import folded, plain
from stylelib.report.groups import find_column, values_of

FEWEST_RATED = 30  # People. With fewer, a correlation's bootstrap cannot be trusted.
_OUTCOMES = packaged("report/wording")["outcomes"]
_WORDS, _DEGREES = (
    {word: float(value) for value, words in _OUTCOMES[kind].items() for word in words.split()}
    for kind in ("words", "degrees")
)
_OUT_OF = re.compile(r"(?<!\s)\s*+(/\s*\d+|out of \d+|stars?|%)$", re.IGNORECASE)
# As in `5 - Very satisfied` and `Poor (1)`.
_LABELLED = re.compile(r"^\(?(-?\d+)(?:\.(?!\d)|[ :=)(–-])++\D+|^\D{1,80}?[ (\[]++(-?\d+)[)\]]?")


@dataclass(frozen=True)
class Outcome:
    """`values` is NaN where a session has none. `order` has the words that were read, if any."""

    column: str
    values: pd.Series
    order: str = ""


def read_outcome(sessions: pd.DataFrame, name: str, order: str = "") -> Outcome:
    """Numbers as they are, and words by their rank from 0, in the usual order or in `order`."""
    column = find_column(name, sessions.columns)
    values = values_of(sessions, column)
    given = [value for value in values.unique() if value]
    if order:
        ranked = [word.strip() for word in order.split("<" if "<" in order else ",")]
        places = {folded(word): float(place) for place, word in enumerate(ranked)}
        worth = {value: places[folded(value)] for value in given if folded(value) in places}
        if len(set(worth.values())) < 2:
            raise StylelibError(f"{column!r} holds {listed(given, 7)}, and not {listed(ranked)}.")
        if others := len(given) - len(worth):
            warn(f"The order leaves out {others} of the values of {column!r}: they count as none.")
        return Outcome(column, values.map(worth), _in_words(worth))
    given = [value for value in given if plain(value) not in _OUTCOMES["not_given"].split()]
    numbers = {value: found for value in given if (found := _number(value)) is not None}
    worth = {value: found for value in given if (found := _worth(value)) is not None}
    if (
        values.isin(numbers).sum() >= values.isin(given).sum() / 2
        and worth.keys() <= numbers.keys()
    ):
        labelled = {value: numbers[value] for value in worth}
        return Outcome(column, values.map(numbers).astype(float), _in_words(labelled))
    if len(given) == 2 and len(worth) == 1 and (known := max(worth.values())):
        worth = dict.fromkeys(given, -known) | worth  # The other of two is its opposite.
    if numbers or len(worth) < len(given):
        raise StylelibError(
            f"Cannot put the values of {column!r} in order: {listed(given, 7)}. Give them from "
            'the lowest to the highest, as in --order "poor < fair < good".'
        )
    ranks = (pd.Series(worth).rank(method="dense") - 1).to_dict()
    return Outcome(column, values.map(ranks), _in_words(ranks))


def _number(value: str) -> float | None:
    labelled = _LABELLED.fullmatch(value := _OUT_OF.sub("", value))
    return number(labelled[1] or labelled[2] if labelled else value)


def _worth(value: str) -> float | None:
    """How good a word of the usual scales is. Only the order of these numbers counts."""
    text = plain(re.sub(r"[-\d]", "", value))
    if text.startswith("neither"):
        return 0.0
    for degree, times in {"": 1.0, **_DEGREES}.items():
        word = text.removeprefix(degree) if text.startswith(degree) else None
        for prefix, sign in (("", 1), ("dis", -1), ("un", -1), ("in", -1)):
            if word and (known := _WORDS.get(word.removeprefix(prefix))) is not None:
                return times * sign * known
        if degree and word == "":  # `Slightly` alone, as an answer to "How useful was it?"
            return times
    return None


def _in_words(worth: dict[str, float]) -> str:
    ranks = pd.Series(list(worth), list(worth.values()), object).sort_values().groupby(level=0)
    return ", ".join(f"{' or '.join(words)} = {rank:g}" for rank, words in ranks)
