"""Baselines for chance: the synchrony that a bot scores without following anyone.

Each takes what `stylelib.prepare` gives.
"""

import numpy as np
import pandas as pd

from stylelib.core.geometry import Array, cosine, dot, norm, ratio, unit
from stylelib.policies import Policy
from stylelib.replays.stage import Stage

__all__ = ["best_constant", "dealt", "partner_synchrony"]


def dealt(stage: Stage, *, seed: int = 0) -> Stage:
    """The users' turns dealt out at random across sessions, so that no session has one author."""
    return stage.with_users(np.random.default_rng(seed).permutation(stage.users))


def best_constant(stage: Stage) -> Policy:
    """The policy that keeps one style and has the most synchrony on these sessions.

    Its direction is the mean of the users' unit vectors, weighted as the mean of sessions is.
    """
    weights = 1 / stage.lengths[stage.session]
    direction = unit(weights @ unit(stage.users))
    return Policy.from_rule("best_constant", lambda last, _: np.broadcast_to(direction, last.shape))


def partner_synchrony(stage: Stage) -> pd.DataFrame:
    """For each session, the real bot's synchrony with its own user and with a shuffled partner.

    `shuffled` is the mean cosine of a reply with every user turn of every other session. That is
    the exact mean over all shuffles, so it needs no seed. `above_chance` is the difference.
    """
    users = unit(stage.users)
    totals: Array = np.column_stack([np.bincount(stage.session, column) for column in users.T])
    others = ratio(totals.sum(axis=0) - totals, (len(users) - stage.lengths).astype(float)[:, None])
    by_turn = ratio(dot(stage.replies, others[stage.session]), norm(stage.replies))
    shuffled = stage.session_means(by_turn)
    own = stage.session_means(cosine(stage.replies, stage.users))
    return pd.DataFrame({"synchrony": own, "shuffled": shuffled, "above_chance": own - shuffled})
