"""Synchrony beside what chance would score."""

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded

HYBRID, DEALT, CONSTANT = "Hybrid", "Hybrid, turns dealt out", "Best constant style"
DEALS = 20


@recorded
def policy_chance(
    dataset: str = "study", kappa: float = 0.25, alpha: float = 0.5, seed: int = 0
) -> pd.DataFrame:
    """Hybrid's synchrony, the same on turns dealt out at random, and the best constant style's.

    The dealt row is the mean of `DEALS` deals. Its interval is the central 95% of those, where the
    others are bootstraps over people.
    """
    hybrid, tables = sl.policies.hybrid(kappa, alpha), []
    seeds = np.random.default_rng(seed).integers(2**32, size=DEALS).tolist()
    for protocol in ("published", "robust"):
        stage = sl.prepare(sl.load(dataset), protocol)
        bots = {HYBRID: hybrid, CONSTANT: sl.chance.best_constant(stage)}
        table = sl.replay(stage, bots, metrics="synchrony").summary(seed=seed)
        dealt = (sl.chance.dealt(stage, seed=each) for each in seeds)
        deals = [sl.sweep(turns, hybrid, metrics=()).synchrony[0] for turns in dealt]
        table.loc[2] = [DEALT, len(stage), np.mean(deals), *np.quantile(deals, [0.025, 0.975])]
        tables.append(table.loc[[0, 2, 1]].assign(protocol=protocol))
    return pd.concat(tables, ignore_index=True).rename(columns={"policy": "bot"})


@recorded
def real_bot_chance(dataset: str = "study", seed: int = 0) -> pd.DataFrame:
    """The real bot's synchrony with its own user and with a shuffled partner, by condition.

    Partners are shuffled within a `condition` (DUO's `prompt`), or among `all` if there is none.
    The `control` is a bot that keeps to its persona, and so follows no one.
    """
    data, tables = sl.load(dataset), []
    for protocol in ("published", "robust"):
        every_turn = sl.Protocol.named(protocol).replace(min_words=0)
        stage = sl.prepare(data, every_turn, sessions=np.ones(len(data), dtype=bool))
        known = [name for name in ("condition", "prompt") if name in stage.sessions]
        groups = stage.sessions[known[0]].astype(str) if known else pd.Series(["all"] * len(stage))
        for condition in sorted(set(groups.dropna())):
            part = stage.select(groups == condition)
            scores = sl.chance.partner_synchrony(part).assign(following=sl.chance.following(part))
            unchanging = sl.chance.partner_synchrony(part, sl.policies.static())
            scores["control"] = unchanging.above_chance
            means = sl.stats.mean_table(scores, clusters=part.people, seed=seed)
            labels = {"protocol": protocol, "condition": condition, "sessions": len(part)}
            tables.append(pd.DataFrame([labels]).join(means))
    return pd.concat(tables, ignore_index=True)
