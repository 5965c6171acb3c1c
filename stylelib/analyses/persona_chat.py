"""The search for why Cap on Persona-Chat does not reproduce, for the chapter Replications."""

from dataclasses import replace

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.replications import differences


def attempts() -> pd.DataFrame:
    """Readings of the paper's "Persona-Chat", each replayed at the paper's settings.

    A row for each `attempt` and policy. `start` is the distance from the origin to home.
    """
    chat, blend = sl.load("persona_chat", "light"), sl.load("blended_skill_talk", "light")
    chat_mean, blend_mean = chat.vectors.mean(axis=0), blend.vectors.mean(axis=0)
    # A list of histories has each turn once for every later reply of its session.
    turns_left = chat.offsets[chat.session_index + 1] - np.arange(len(chat.words))
    histories = np.repeat(chat.vectors, turns_left // 2, axis=0)
    protocol, tables = sl.Protocol.named("published"), []
    usual = protocol.fit(chat)
    # The sessions, the vectors that the scaler is fitted on, and a raw home if not the origin.
    for attempt, data, fitted_on, home in [
        ("Persona-Chat", chat, chat.vectors, None),
        ("Persona-Chat, scaler on histories", chat, histories, None),
        ("Persona-Chat, from the archetype", chat, chat.vectors, usual.to_raw(usual.persona)),
        ("Persona-Chat, from BST's mean", chat, chat.vectors, blend_mean),
        ("BST", blend, blend.vectors, None),
        ("BST, Persona-Chat's scaler", blend, chat.vectors, None),
        ("BST, from Persona-Chat's mean", blend, blend.vectors, chat_mean),
        ("BST, from the opposite point", blend, blend.vectors, 2 * blend_mean - chat_mean),
    ]:
        space = protocol.fit(replace(data, vectors=fitted_on))
        if home is not None:
            space = replace(space, home=space.standardise(home))
        stage = sl.prepare(data, protocol, space=space)
        table = sl.replay(stage, ["uncapped", "ema", "cap"], metrics=sl.metrics.COSINES).summary()
        table.insert(0, "attempt", attempt)
        tables.append(table.assign(start=np.linalg.norm(space.home)))
    return pd.concat(tables, ignore_index=True)


def attempts_beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Released. Cap under each attempt, with any policy's largest miss."""
    misses = differences(ours, theirs, by="attempt").query("metric != 'coherence'")
    cap = ours[ours["policy"] == "cap"].drop(columns=["policy", "sessions"])
    return cap.assign(largest_miss=cap["attempt"].map(misses.groupby("attempt")["distance"].max()))
