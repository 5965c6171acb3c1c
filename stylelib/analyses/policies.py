"""Tables for the chapter on policies: one chat, turn by turn."""

from collections.abc import Iterable

import pandas as pd

import stylelib as sl
from stylelib.core.errors import require_between
from stylelib.replays import Stage


def one_chat(dataset: str, chat: int) -> Stage:
    """Released. The `chat`-th session of a data set, from 1, in the space of all of them."""
    stage = sl.prepare(sl.load(dataset))
    require_between(1, len(stage), chat=chat)
    return stage.select([chat - 1])


def user_turns(stage: Stage) -> pd.DataFrame:
    """What the user said at each turn, where we have the text, and how informally."""
    table = pd.DataFrame({"turn": stage.turn})
    if stage.data.text is not None:
        table["user"] = [stage.data.text[row] for row in stage.rows]
    return table.assign(
        informality=stage.data.vectors[stage.rows, sl.FEATURES.index("informality")]
    )


def paths(stage: Stage, policies: Iterable[sl.Policy], feature: str) -> dict[str, pd.DataFrame]:
    """Released. One feature of each policy's style and of the user's. Turn 0 is home."""
    home, tables = stage.space.home[sl.FEATURES.index(feature)], {}
    for name, turns in sl.replay(stage, policies, metrics=()).turns.groupby("policy", sort=False):
        user = {"policy": "user", "turn": turns["turn"], feature: turns[f"user_{feature}"]}
        bot = {"policy": name, "turn": [0, *turns["turn"]], feature: [home, *turns[feature]]}
        tables[str(name)] = pd.concat([pd.DataFrame(user), pd.DataFrame(bot)], ignore_index=True)
    return tables
