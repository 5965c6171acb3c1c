import numpy as np
import pytest

from stylelib.replays.hindsight import hindsight
from stylelib.replays.results import simulate
from stylelib.replays.sweeps import every_policy
from tests.chats import random_users, stage_of, vector


def test_one_turn_lies_between_the_user_and_home():
    path = hindsight(stage_of([[vector(0, 9)]]), weight=0.75)
    assert path.bot[0] == pytest.approx(vector(0.6, 0.8), abs=0.01)


def test_it_beats_every_policy_at_what_it_maximises():
    stage = stage_of(random_users(0, [3, 8, 12]))

    def score(path):
        return path.by_session("synchrony") + 3 * path.by_session("stability")

    best = np.max([score(simulate(stage, policy)) for policy in every_policy()], axis=0)
    assert (score(hindsight(stage, 3)) > best).all()
