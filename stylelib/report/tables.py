"""What the report does to its tables: bounding the sweeps, ordering curves, and quoting."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from stylelib.core.dialogue import Conversation
from stylelib.replays import Stage, pareto

SWEPT_TURNS = 50_000
SWEPT_LENGTH = 200
_QUOTE_LENGTH = 300


def for_sweeps(stage: Stage, seed: int) -> Stage:
    """A bounded part of the log: hundreds of settings are tried, each a turn at a time."""
    order = np.random.default_rng(seed).permutation(len(stage))
    fits = np.cumsum(np.minimum(stage.lengths[order], SWEPT_LENGTH)) <= SWEPT_TURNS
    part = stage if fits.all() else stage.select(order[fits])
    if len(part.active) <= SWEPT_LENGTH:
        return part
    active = part.active[:SWEPT_LENGTH]
    early = slice(active.sum())
    users = np.asfortranarray(part.users[early])
    return replace(
        part, active=active, rows=part.rows[early], users=users, repeat=part.repeat[early]
    )


def curves(swept: pd.DataFrame) -> pd.DataFrame:
    """Each policy's own best settings, in the order in which to draw a line through them."""
    own_best = [
        family[pareto(family)].sort_values("stability").drop_duplicates(["stability", "synchrony"])
        for _, family in swept.groupby("policy", sort=False)
    ]
    return pd.concat(own_best, ignore_index=True)


def quoted(swings: pd.DataFrame, stage: Stage, chats: Iterable[Conversation]) -> pd.DataFrame:
    """Each swing's session `key`, and what was said `before`, by the `user`, and `after`."""
    data, reply = stage.data, int(not stage.data.is_user.all())
    keys = data.sessions["session"].iloc[swings["session"] - 1].tolist()
    turns = {chat.key: chat.turns() for chat in chats if chat.key in keys}
    rows, numbers = [], stage.logged_turns[0]
    for key, session, turn in zip(keys, swings["session"] - 1, swings["turn"], strict=True):
        own = (stage.kept[stage.session] == session) & np.isin(numbers, (turn - 1, turn))
        before, now = stage.rows[own] - data.offsets[session]
        texts = (turns[key][place].text for place in (before + reply, now, now + reply))
        cut = (text[:_QUOTE_LENGTH] + ("…" if text[_QUOTE_LENGTH:] else "") for text in texts)
        rows.append((key, *cut))
    return pd.DataFrame(rows, columns=["key", "before", "user", "after"])
