import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylelib import Protocol, chance, policies
from tests.chats import random_users, stage_of, vector


def test_dealing_keeps_the_turns_and_breaks_up_the_sessions():
    stage = stage_of(random_users(0, [5, 5, 5]))
    dealt = chance.dealt(stage, seed=1)
    assert sorted(dealt.users[:, 0]) == sorted(stage.users[:, 0])
    assert not np.array_equal(dealt.users, stage.users)


def test_a_shuffled_partner_is_another_persons_turn_at_the_same_place():
    east, north, west = vector(2), vector(0, 1), vector(-1)
    users = [[east, north], [north, west], [east]]
    stage = stage_of(users, [vector(3, 4), north, north, east, east])
    # The lone turn of the third chat opens it and closes it, which no other turn does.
    expected = [[0.8, 0.4, 0.4], [0, 0, 0], [1, np.nan, np.nan]]
    np.testing.assert_allclose(chance.partner_synchrony(stage), expected, atol=1e-12)
    uncapped = chance.partner_synchrony(stage, policies.uncapped())
    np.testing.assert_allclose(uncapped.above_chance, [1, 1, np.nan], atol=1e-12)


def test_a_persons_other_chats_are_no_partners():
    users = [[vector(1)], [vector(1)], [vector(0, 1)]]
    stage = stage_of(users, users, participant=["a", "a", "b"])
    assert chance.partner_synchrony(stage).shuffled.tolist() == pytest.approx([0, 0, 0])


def test_places_count_the_turns_that_a_protocol_drops():
    words = [[1, 5, 5, 5, 5], [5] * 5, [5] * 6]
    stage = stage_of(random_users(0, [5, 5, 6]), protocol=Protocol(min_words=3), words=words)
    places = pd.Series(chance.places(stage)).groupby(stage.session).agg(list)
    assert places[0] == places[1][1:]
    assert places[2][:2] == places[1][:2]
    assert not set(places[2][2:]) & set(places[1])


@given(st.integers(0, 1000), st.lists(st.integers(1, 9), min_size=10, max_size=30))
def test_a_script_with_openings_and_closings_follows_no_one(seed, lengths):
    lines = np.random.default_rng(seed).normal(size=(12, 8))
    scripts = [[*lines[:length][:-3], *lines[-min(length, 3) :]] for length in lengths]
    users = [3 * np.array(s) + u for s, u in zip(scripts, random_users(seed, lengths), strict=True)]
    stage = stage_of(users, [line for script in scripts for line in script])
    assert set(pd.Series(chance.following(stage)).dropna()) == {0}
    assert abs(chance.partner_synchrony(stage).above_chance.mean()) < 0.05


@given(st.integers(0, 1000), st.integers(2, 6), st.integers(1, 6))
def test_over_sessions_of_one_length_following_is_own_user_less_partners(seed, sessions, length):
    users, replies = (np.array(random_users(s, [length] * sessions)) for s in (seed, seed + 1))
    stage = stage_of(users, replies.reshape(-1, 8))
    u, b = (each / np.linalg.norm(each, axis=2, keepdims=True) for each in (users, replies))
    cosines = np.einsum("itf,jtf->ij", b, u) / length
    expected = cosines.diagonal().mean() - cosines[~np.eye(sessions, dtype=bool)].mean()
    assert chance.following(stage).mean() == pytest.approx(expected, abs=1e-9)
    assert chance.partner_synchrony(stage).above_chance.mean() == pytest.approx(expected)


def test_following_gives_no_credit_for_resembling_the_users_whose_chats_are_short():
    stage = stage_of([[vector(1)] * 5] + [[vector(-1)] * 40] * 2, [vector(1)] * 85)
    assert chance.partner_synchrony(stage).above_chance.mean() > 0.5
    assert chance.following(stage).tolist() == [0, 0, 0]


def test_following_within_groups_gives_no_credit_for_routing():
    users = [[vector(1, 0.1 * n)] for n in range(3)] + [[vector(-1, 0.1 * n)] for n in range(3)]
    stage = stage_of(users, [vector(1)] * 3 + [vector(-1)] * 3)
    assert chance.following(stage).mean() > 1
    assert chance.following(stage, within=list("aaabbb")).tolist() == [0] * 6


def test_following_by_feature_is_the_covariance_in_the_feature_that_is_copied():
    users = random_users(0, [6] * 400)
    stage = stage_of(users, [0.5 * own * vector(0, 1) for own in users])
    found = chance.following_by_feature(stage).mean()
    assert found["sentiment"] == pytest.approx(0.5 * stage.users[:, 1].var(), abs=0.03)
    assert not found.drop("sentiment").any()
