"""Section 7.1: how well a window of the user's turns predicts the next one (Figure 5)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded
from stylelib.replays import Stage

WINDOWS = (1, 3, 5, 8)
AVERAGED, JOINED = "averaged vectors", "joined text"
# EmpatheticDialogues has about two user turns a session, so no window can differ from another.
LONG_CORPORA = ("duo", "daily_dialog", "persona_chat", "blended_skill_talk")


def predictions(stage: Stage, guesses: list[np.ndarray], seed: int) -> pd.DataFrame:
    """For each window's guesses, their cosine with the user's next turn, over all turns.

    `gain` is the paired difference from a window of one.
    """
    scores = np.transpose([sl.metrics.cosine(stage.before(each), stage.users) for each in guesses])
    table = {"window": WINDOWS, "turns": (~np.isnan(scores)).sum(axis=0)}
    people = stage.people[stage.session]
    for name, values in (("predictive_synchrony", scores), ("gain", scores - scores[:, :1])):
        table |= sl.stats.mean_interval(values, clusters=people, seed=seed).columns(name)
    return pd.DataFrame(table)


@recorded
def predictive_synchrony(
    dataset: str = "study", protocol: str = "published", seed: int = 0
) -> pd.DataFrame:
    """How well each window's mean style predicts. Short turns are kept, as in Figure 5."""
    stage = sl.prepare(sl.load(dataset), sl.Protocol.named(protocol).replace(min_words=0))
    return predictions(stage, [stage.windowed(window) for window in WINDOWS], seed)


def joined_texts(stage: Stage, window: int) -> Iterator[str]:
    """By turn, the user's last `window` messages, or as many as there are, with spaces between."""
    text, rows = stage.data.text or (), np.sort(stage.rows)
    for place, turn in zip(np.searchsorted(rows, stage.rows), stage.turn, strict=True):
        yield " ".join(text[row] for row in rows[place + 1 - min(window, turn) : place + 1])


@recorded
def joined_windows(corpus: str = "duo", sessions: int = 100, seed: int = 0) -> pd.DataFrame:
    """The same on a sample with text, for a window's mean vector and its joined text's vector."""
    data, tables = sl.load(corpus, "default", keep_text=True, sample=sessions, seed=seed), []
    # The study's published scaler is fitted on the bot, and that of `robust` on the users.
    for scaler, protocol in (("bot", sl.Protocol(scaler="baseline")), ("users", sl.Protocol())):
        stage = sl.prepare(data, protocol)
        joined = (sl.vectorizers.vectorize(joined_texts(stage, window)) for window in WINDOWS[1:])
        methods = {
            AVERAGED: [stage.windowed(window) for window in WINDOWS],
            JOINED: [stage.users, *map(stage.space.standardise, joined)],
        }
        for method, guesses in methods.items():
            labels = {"dataset": data.name, "scaler": scaler, "method": method}
            tables.append(predictions(stage, guesses, seed).assign(**labels, sessions=len(stage)))
    return pd.concat(tables, ignore_index=True)


def joined_on_corpora(corpus: str, sessions: int, seed: int) -> pd.DataFrame:
    """Released. `joined_windows` on `corpus`, and on the corpora that have long sessions."""
    names = dict.fromkeys((corpus, *LONG_CORPORA))
    return pd.concat([joined_windows(name, sessions, seed) for name in names], ignore_index=True)
