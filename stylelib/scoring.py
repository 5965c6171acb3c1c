"""A row of scores for each conversation, for a statistics package."""

from typing import Any

import pandas as pd

from stylelib import accommodation, chance, datasets
from stylelib.core.dialogue import Dialogues, Speaker
from stylelib.core.errors import StylelibError
from stylelib.datasets.loading import is_name
from stylelib.replays import Protocol, Stage, observe, prepare
from stylelib.replays.describing import described
from stylelib.vectorizers.matching import count_function_words

# With a leading zero, or more digits than a float holds, it is a key.
_NUMBER = r"-?(0|[1-9]\d{0,14})(\.\d+)?"


def scores(source: Any, **options: Any) -> pd.DataFrame:
    """A row for each conversation: its own columns, and how each side follows the other.

    The arguments are those of `load`. A column that starts with `bot_` scores the bot's replies to
    the user, and one with `user_` the user's replies to the bot, under the `robust` protocol.
    """
    data, counts = _with_counts(source, options)
    if not data.answered.any():
        raise StylelibError(f"In {data.name} no user gets a reply, so there is nothing to score.")
    stage = prepare(data, sessions="all")
    stages: dict[Speaker, Stage] = {"bot": stage}
    if (swapped := data.swapped()).answered.any():
        # Users do not start from the persona, so their first step is not scored.
        protocol = Protocol(first_step=False)
        stages["user"] = prepare(swapped, protocol, sessions="all", space=stage.space)

    ours = pd.DataFrame(index=data.sessions.index)
    for side, own in (("bot", ~data.is_user), ("user", data.is_user)):
        sizes = pd.DataFrame({f"{side}_turns": own, f"{side}_words": own * data.words})
        ours = ours.join(sizes.groupby(data.session_index).sum())
    for speaker, each in stages.items():
        means = observe(each).sessions.loc[:, "synchrony":].assign(following=chance.following(each))
        ours = ours.join(means.set_axis(each.kept).add_prefix(f"{speaker}_"))
        if counts is not None:
            ours[f"{speaker}_reciprocal_lsm"] = accommodation.reciprocal_lsm(data, counts, speaker)
            ours[f"{speaker}_coordination"] = accommodation.coordination(data, counts, speaker)
    if counts is not None:
        ours["lsm"] = accommodation.lsm(data, counts)
    theirs = data.sessions.apply(_as_numbers).rename(columns={name: f"log_{name}" for name in ours})
    return described(theirs.join(ours), stage, "following", *["field"] * (counts is not None))


def _with_counts(source: Any, options: dict[str, Any]) -> tuple[Dialogues, pd.DataFrame | None]:
    """The study has no text, and so no counts of function words."""
    if not is_name(source):
        data = datasets.load(source, keep_text=True, **options)
        return data, count_function_words(data.text or ())
    drawn = {name: options[name] for name in ("sample", "seed") if name in options}
    counts = None if source == "study" else datasets.function_words(source, **drawn)
    return datasets.load(source, **options), counts


def _as_numbers(column: pd.Series) -> pd.Series:
    """A CSV's cells are all text. Those of a column of numbers become numbers, if none is lost."""
    given = column.dropna().astype(str)
    if column.name == "session" or not given.str.fullmatch(_NUMBER).all():
        return column
    numbers = pd.to_numeric(column)
    return numbers if numbers.nunique() == given.nunique() else column
