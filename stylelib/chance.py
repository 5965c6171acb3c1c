"""Baselines for chance: the synchrony that a bot scores without following anyone.

Each takes what `stylelib.prepare` gives.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.geometry import Array, Indices, cosine, dot, norm, ratio, unit
from stylelib.policies import Policy
from stylelib.replays.path import Path, simulate
from stylelib.replays.stage import Stage
from stylelib.stats.bootstrap import numbered

__all__ = ["dealt", "following", "following_by_feature", "partner_synchrony", "places"]

CLIP = 4  # Standard deviations
_CLOSING = 3  # The last turns of a chat, each of which is a place of its own.


def dealt(stage: Stage, *, seed: int = 0) -> Stage:
    """The users' turns dealt out at random across sessions, so that no session has one author."""
    return stage.with_users(np.random.default_rng(seed).permutation(stage.users))


def places(stage: Stage, *, within: ArrayLike | None = None) -> Indices:
    """By turn, a number that the turns at the same place in their chats share.

    Greetings answer greetings, and goodbyes answer goodbyes. So turns share a place if they have
    the same number and, where either is among its chat's last three, are as near the end.
    `within` is a label for each session, which they must then share too.
    """
    number, left = stage.logged_turns
    group = 0 if within is None else numbered(within)[stage.session]
    start: Indices = group * (number.max() + 1) + number
    return start * (_CLOSING + 1) + np.minimum(left, _CLOSING)


def partner_synchrony(stage: Stage, policy: Policy | None = None) -> pd.DataFrame:
    """For each session, the real bot's synchrony with its own user and with a shuffled partner.

    A reply's partners are other people's turns at the same place in their chats. `above_chance`
    is its cosine with its own user, less its mean cosine with all of them: the exact mean over
    all shuffles, so it needs no seed. A turn with no partner is left out of that, and `shuffled`
    is the rest of `synchrony`. Given a `policy`, its targets take the place of the replies.
    """
    path = Path(stage, stage.replies) if policy is None else simulate(stage, policy)
    bot, stage = path.bot, path.stage
    own = stage.session_means(cosine(bot, stage.users))
    unusual = _unusual_users(stage, places(stage), unit(stage.users))
    above = stage.session_means(ratio(dot(bot, unusual), norm(bot)))
    return pd.DataFrame({"synchrony": own, "shuffled": own - above, "above_chance": above})


def following(
    stage: Stage, *, within: ArrayLike | None = None, lines: Indices | None = None
) -> Array:
    """For each session, how far the real replies depart from the usual in the way its user does.

    This is `above_chance` with the mean reply at each place taken off first. Over sessions of one
    length the two have the same mean. But `above_chance` credits a bot that never changes for
    the users who happen to resemble it, and for their chats being the shorter ones. Here such a
    bot, or a scripted one, has 0 in every session. `within` is as for `places`.

    `lines` numbers each turn's reply, if it is a stock line, and is otherwise 0. A line is then
    compared with itself alone, so that picking lines by topic scores 0 too.
    """
    place = places(stage, within=within)
    if lines is not None:
        place = np.where(lines > 0, -lines, place)
    parts = _together(stage, unit(stage.replies), unit(stage.users), place)
    # Rounding error would give a scripted bot something to rank.
    return stage.session_means(parts.sum(axis=1).round(12))


def following_by_feature(stage: Stage, *, within: ArrayLike | None = None) -> pd.DataFrame:
    """`following` in each feature alone: a column of covariances, in squared standard deviations.

    Styles are clipped at `CLIP`, so that one wild turn does not decide.
    """
    replies, users = (styles.clip(-CLIP, CLIP) for styles in (stage.replies, stage.users))
    parts = _together(stage, replies, users, places(stage, within=within)).round(12)
    return pd.DataFrame(
        np.array([*map(stage.session_means, parts.T)]).T, columns=stage.space.features
    )


def _together(stage: Stage, replies: Array, users: Array, place: Indices) -> Array:
    """By turn and feature, how unusual the reply is for its place, times how unusual its user."""
    usual = pd.DataFrame(replies).groupby(place).transform("mean").to_numpy()
    return np.asarray((replies - usual) * _unusual_users(stage, place, users))


def _unusual_users(stage: Stage, place: Indices, styles: Array) -> Array:
    """By turn, the user's style less the mean of the partners'. NaN where there is none."""
    users = pd.DataFrame(styles)
    # A person's other chats are in their own style, so they are no partners.
    everyone, person = users.groupby(place), users.groupby([place, stage.people[stage.session]])
    total = everyone.transform("sum") - person.transform("sum")
    count = everyone.transform("size") - person.transform("size")
    return np.asarray(users - total.div(count.where(count > 0), axis=0))
