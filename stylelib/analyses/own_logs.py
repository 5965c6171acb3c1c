"""Tables for the report on a log, and for the chapter that walks through it."""

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.replays import Stage


def real_bot(stage: Stage, seed: int) -> dict[str, float]:
    """The real replies' cosines, and their synchrony with a shuffled partner. Empty with none."""
    if stage.data.is_user.all():
        return {}
    own = sl.observe(stage).sessions[["stability", "coherence"]]
    sessions = sl.chance.partner_synchrony(stage).join(own)
    return dict(sl.stats.mean_table(sessions, clusters=stage.people, seed=seed).iloc[0])


def by_group(stage: Stage, names: pd.Series, order: list[str], seed: int) -> pd.DataFrame:
    """A row for each group. Shuffled partners come from the same group, as its users may differ."""
    rows = []
    for name in order:
        part = stage.select((names == name).to_numpy())
        # With no replies, we compare how far the users move: Uncapped's path is theirs.
        if not (means := real_bot(part, seed)):
            moves = sl.replay(part, "uncapped", metrics="step").summary(seed=seed)
            means = dict(moves.filter(like="step").iloc[0])
        rows.append({"group": name, "sessions": len(part), **means})
    return pd.DataFrame(rows)


def styles(stage: Stage, seed: int) -> pd.DataFrame:
    """For each feature, the users' and the bot's raw means, and how far apart they are in s.d."""
    space = stage.space
    users = np.column_stack([stage.session_means(column) for column in stage.users.T])
    bot = np.column_stack([stage.session_means(column) for column in stage.replies.T])
    if stage.data.is_user.all():
        bot[:] = space.persona
    apart = sl.stats.mean_interval(bot - users, clusters=stage.people, seed=seed)
    raw = {"users": space.to_raw(users.mean(axis=0)), "bot": space.to_raw(bot.mean(axis=0))}
    return pd.DataFrame({"feature": space.features, **raw, **apart.columns("difference")})


def swings(stage: Stage, count: int = 5) -> pd.DataFrame:
    """The sessions in which the bot's style, or with no bot the user's, jumped furthest."""
    moving = stage.users if stage.data.is_user.all() else stage.replies
    change = np.nan_to_num(moving - stage.before(moving))
    most = np.abs(change).argmax(axis=1)
    turns = {
        "session": stage.kept[stage.session] + 1,
        "turn": stage.turn,
        "jump": sl.metrics.norm(change),
        "user_jump": sl.metrics.norm(stage.users - stage.before(stage.users)),
        "feature": np.array(stage.space.features, dtype=object)[most],
        "rose": change[np.arange(len(most)), most] > 0,
    }
    ranked = pd.DataFrame(turns).sort_values("jump", ascending=False, kind="stable")
    return ranked[ranked["jump"] > 0].drop_duplicates("session").head(count).reset_index(drop=True)
