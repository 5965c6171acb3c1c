"""Users who react to the policy that is replayed."""

import numpy as np
import pytest
from hypothesis import given

from stylelib import policies
from stylelib.core.dialogue import Conversation, Message
from stylelib.core.errors import StylelibError
from stylelib.datasets import load
from stylelib.replays import Protocol, replay
from stylelib.replays.path import simulate
from tests.chats import stage_of, user_sessions, vector

USERS = [[vector(2, 0), vector(0, 2), vector(2, 2)], [vector(4, 0)]]
REPLIES = [[vector(0, 4), vector(1, 0), vector(9, 9)], [vector(9, 9)]]
HALF = Protocol(reaction=0.5)


def test_a_turn_shifts_by_a_share_of_the_policys_last_style_less_the_logged_replys():
    stage = stage_of(USERS, REPLIES, protocol=HALF)
    path = simulate(stage, policies.uncapped())
    # (0, 2) + ((2, 0) - (0, 4)) / 2 = (1, 0); then (2, 2) + ((1, 0) - (1, 0)) / 2.
    assert path.stage.users[stage.session == 0, :2].tolist() == [[2, 0], [1, 0], [2, 2]]
    assert path.stage.users[stage.session == 1, :2].tolist() == [[4, 0]]
    np.testing.assert_array_equal(path.bot, path.stage.users)


def test_a_window_averages_the_turns_as_they_were_shifted():
    stage = stage_of(USERS, REPLIES, protocol=HALF)
    path = simulate(stage, policies.uncapped(), window=2)
    np.testing.assert_allclose(path.bot, path.stage.windowed(2))
    assert not np.allclose(path.bot, stage.windowed(2))


@given(user_sessions)
def test_a_policy_that_writes_as_the_logged_bot_did_meets_the_logged_users(users):
    stage = stage_of(users, users, protocol=HALF)
    np.testing.assert_allclose(simulate(stage, policies.uncapped()).stage.users, stage.users)


@pytest.mark.filterwarnings("ignore:The author")
def test_what_cannot_react_is_refused():
    with pytest.raises(StylelibError, match="reaction"):
        Protocol(reaction=1.5)
    said = ("Hello there.", "omg no way lol", "Kindly elaborate on that.")
    unanswered = load([Conversation(text, (Message("user", text),)) for text in said])
    with pytest.raises(StylelibError, match="no replies"):
        replay(unanswered, "ema", protocol=HALF.replace(persona="archetype")).summary()
