"""Small data sets made from numbers, for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from stylelib.core.dialogue import Dialogues, VectorizerId
from stylelib.core.space import StyleSpace
from stylelib.replays.protocol import Protocol
from stylelib.replays.stage import prepare

MADE_UP = VectorizerId("made up", "1")


def vector(*leading):
    return np.array([*leading, *[0.0] * (8 - len(leading))], dtype=float)


def dialogues(users, replies=None, *, repeats=None, words=None, **columns):
    """Sessions of user vectors, each answered by the matching reply, or by a fixed one."""
    flat = np.array([turn for session in users for turn in session], dtype=float)
    bot = np.tile(vector(1, 2), (len(flat), 1)) if replies is None else np.vstack(replies)

    def for_users(values, otherwise):
        both = np.full(2 * len(flat), otherwise)
        if values is not None:
            both[::2] = np.concatenate(values)
        return both

    return Dialogues(
        name="made up",
        vectorizer=MADE_UP,
        offsets=np.cumsum([0, *(2 * len(session) for session in users)]),
        is_user=np.tile([True, False], len(flat)),
        vectors=np.stack([flat, bot], axis=1).reshape(-1, 8),
        words=for_users(words, 5),
        repeat=for_users(repeats, False),
        sessions=pd.DataFrame({"session": [f"s{n}" for n in range(len(users))], **columns}),
        baseline=bot,
    )


def stage_of(users, replies=None, *, home=(1, 0), protocol=None, **more):
    """A stage on which raw and standardised vectors are the same, so sums can be done by hand."""
    space = StyleSpace(MADE_UP, np.zeros(8), np.ones(8), vector(*home), vector(*home))
    return prepare(dialogues(users, replies, **more), protocol or Protocol(), space=space)


def random_users(seed, lengths):
    """Each user has a lasting style, and wobbles around it."""
    random = np.random.default_rng(seed)
    return [random.normal(size=8) + random.normal(size=(length, 8)) for length in lengths]


user_sessions = st.builds(
    random_users, st.integers(0, 10_000), st.lists(st.integers(1, 7), min_size=1, max_size=4)
)
