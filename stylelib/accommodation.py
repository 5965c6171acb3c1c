"""The field's measures of how two speakers' function words match, with a value for each session.

Each takes what `stylelib.load` gives, and its turns' counts from `datasets.function_words`.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.dialogue import Dialogues, Speaker
from stylelib.core.errors import StylelibError, require_choice
from stylelib.core.geometry import Array, Indices
from stylelib.vectorizers.matching import likeness, lsm_from_counts

__all__ = ["coordination", "lsm", "reciprocal_lsm"]


def lsm(data: Dialogues, counts: pd.DataFrame) -> Array:
    """Language style matching of all that the two sides said (Gonzales et al., 2010)."""
    _require_aligned(data, counts)
    sides = (counts.mul(side, axis="index") for side in (data.is_user, ~data.is_user))
    return lsm_from_counts(*(side.groupby(data.session_index).sum() for side in sides))


def reciprocal_lsm(data: Dialogues, counts: pd.DataFrame, speaker: Speaker = "bot") -> Array:
    """How a speaker's turns match those that they answer (Müller-Frommeyer et al., 2019).

    LSM's formula is averaged over a category's replies, and then over categories. A reply counts
    in a category only if the turn before used it, as there is otherwise nothing to match.
    """
    shares = counts.drop(columns="words").div(counts["words"].clip(lower=1) / 100, axis="index")
    before, reply, session = _replies(data, shares, speaker)
    matching = likeness(before, reply).where(before > 0)
    return np.asarray(matching.groupby(session).mean().mean(axis=1).reindex(range(len(data))))


def coordination(
    data: Dialogues,
    counts: pd.DataFrame,
    speaker: Speaker = "bot",
    *,
    least: int = 3,
    groups: ArrayLike | None = None,
) -> Array:
    """How much likelier a speaker's reply is to hold a category if the turn before did.

    This is Danescu-Niculescu-Mizil et al.'s (2012) measure, over their eight categories: all but
    negations. One counts if at least `least` turns before a reply hold it, as in ConvoKit. With
    `groups`, a label for each session, replies are pooled and each session has its group's value.
    """
    holds = counts.drop(columns=["words", "negations"]) > 0
    before, reply, session = _replies(data, holds.astype(float), speaker)
    group = np.arange(len(data)) if groups is None else np.asarray(groups)
    prompted, usual = reply.where(before > 0).groupby(group[session]), reply.groupby(group[session])
    gain = (prompted.mean() - usual.mean()).where(prompted.count() >= least)
    return np.asarray(gain.mean(axis=1).reindex(group))


def _replies(
    data: Dialogues, table: pd.DataFrame, speaker: Speaker
) -> tuple[pd.DataFrame, pd.DataFrame, Indices]:
    """For each of a speaker's replies: the row of the turn before, its own row, and its session."""
    require_choice("speaker", speaker, ("user", "bot"))
    _require_aligned(data, table)
    asked = np.flatnonzero((data if speaker == "bot" else data.swapped()).answered)
    before, reply = (table.iloc[rows].reset_index(drop=True) for rows in (asked, asked + 1))
    return before, reply, data.session_index[asked]


def _require_aligned(data: Dialogues, counts: pd.DataFrame) -> None:
    if len(counts) != len(data.is_user):
        raise StylelibError(
            f"There are counts for {len(counts):,} turns, and {data.name} has "
            f"{len(data.is_user):,}. Give `load` and `function_words` the same arguments."
        )
