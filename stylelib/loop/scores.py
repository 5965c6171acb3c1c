"""What a run's replies achieved, by turn and by policy."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stylelib import stats, vectorizers
from stylelib.controller import Chat
from stylelib.controller.steering import echo
from stylelib.core.dialogue import FEATURES, number_people
from stylelib.core.geometry import Indices, cosine, norm
from stylelib.core.names import with_ends
from stylelib.core.storage import encodable
from stylelib.loop.journal import Entry

Observation = dict[str, Any]
People = Mapping[Any, object]

METRICS = ("synchrony", "tracking", "stability", "coherence", "gap", "lsm", "echo")
TOKENS = ("prompt_tokens", "completion_tokens")
VECTORS = ("user", "target", "realised")
_FACTS = ("policy", "session", "turn", "reply", "failure", "cut", *TOKENS)


def observe(entry: Entry, message: str, chat: Chat) -> Observation:
    """A finished turn. One that failed has no realised style, and so no scores."""
    seen = {
        **{name: getattr(entry, name) for name in _FACTS},
        "message": message,
        "delta": chat.delta,
        "echo": echo(entry.reply, message) if entry.reply else np.nan,
        "features": chat.controller.space.features,
        "persona": chat.controller.space.persona,
        "user": chat.user,
        "target": chat.target,
        "realised": np.full_like(chat.target, np.nan) if chat.realised is None else chat.realised,
    }
    return {name: encodable(v) if isinstance(v, str) else v for name, v in seen.items()}


def tabulate(observations: Sequence[Observation], policies: Sequence[str]) -> pd.DataFrame:
    """A row a turn, by policy, session and turn, with a column for each feature of each style."""
    rows = sorted(
        observations, key=lambda o: (policies.index(o["policy"]), o["session"], o["turn"])
    )
    table = pd.DataFrame(rows, columns=[*_FACTS, "message", "delta", "echo"])
    features = rows[0]["features"] if rows else FEATURES
    user, target, realised, persona = (
        np.array([row[name] for row in rows]).reshape(-1, len(features))
        for name in (*VECTORS, "persona")
    )
    later = np.where(table["turn"] > 1, 1.0, np.nan)
    scores = {
        "synchrony": cosine(realised, user),
        "tracking": cosine(realised, target),
        "stability": later * cosine(realised, np.roll(realised, 1, axis=0)),
        "coherence": cosine(realised, persona),
        "gap": norm(realised - user),
        "lsm": vectorizers.lsm([r["message"] for r in rows], [r["reply"] or "" for r in rows]),
        "target_synchrony": cosine(target, user),
        "target_stability": later * cosine(target, np.roll(target, 1, axis=0)),
    }
    for name, styles in zip(VECTORS, (user, target, realised), strict=True):
        scores.update({f"{name}_{feature}": styles[:, at] for at, feature in enumerate(features)})
    return table.assign(**scores)


def summarise(
    turns: pd.DataFrame, *, resamples: int = 10_000, seed: int = 0, people: People | None = None
) -> pd.DataFrame:
    """A row a policy: the mean of sessions' means with its 95% interval, and total tokens.

    `people` gives the user of each session, by its key. They are then what is resampled.
    """
    rows = []
    for policy, own in turns.groupby("policy", sort=False):
        sessions = own.groupby("session")[list(METRICS)].mean()
        row = {"policy": policy, "sessions": len(sessions), "turns": len(own)}
        row |= {"failed": int(own["failure"].notna().sum()), "cut": int(own["cut"].sum())}
        clusters = _users(sessions.index, people)
        means = stats.mean_table(sessions, clusters=clusters, resamples=resamples, seed=seed)
        rows.append(row | means.iloc[0].to_dict() | {name: int(own[name].sum()) for name in TOKENS})
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["policy", "sessions", "turns"])


def differences(turns: pd.DataFrame, *, people: People | None = None) -> pd.DataFrame:
    """A row for each two policies: the later one's scores less its `baseline`'s, in pairs.

    Only turns that have a score under both count. The 95% intervals are Student's, as a run has few
    sessions. `people` is as for `summarise`.
    """
    by_policy = dict(iter(turns.set_index(["session", "turn"]).groupby("policy", sort=False)))
    rows = []
    for baseline, policy in combinations(by_policy, 2):
        paired = by_policy[policy][list(METRICS)] - by_policy[baseline][list(METRICS)]
        sessions = paired.astype(float).groupby("session").mean()
        row, clusters = {"policy": policy, "baseline": baseline}, _users(sessions.index, people)
        for name in METRICS:
            row |= stats.t_interval(sessions[name], clusters=clusters).columns(name)
        rows.append(row)
    return pd.DataFrame(rows, columns=["policy", "baseline", *with_ends(*METRICS)])


def _users(sessions: pd.Index, people: People | None) -> Indices:
    return number_people(pd.Series([(people or {}).get(key) for key in sessions], dtype=object))
