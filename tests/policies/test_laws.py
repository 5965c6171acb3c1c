"""What must hold of the policies on any conversation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylelib import policies, replay
from stylelib.core.dialogue import FEATURES
from stylelib.policies.registry import FAMILIES
from tests.chats import random_users, stage_of, user_sessions, vector

EVERY = [*FAMILIES, "cadence:first=2,every=2,window=3", "compass+kalman+kalman+leash"]
sizes = st.floats(0.01, 5)


def paths(users, policy):
    repeats = [session[:, 0] > 1 for session in users]
    turns = replay(stage_of(users, repeats=repeats), policy, metrics=()).turns
    return [rows[list(FEATURES)].to_numpy() for _, rows in turns.groupby("session")]


def steps(path):
    return np.linalg.norm(np.diff(path, axis=0, prepend=[vector(1)]), axis=1)


@given(user_sessions, sizes, st.sampled_from(["cap", "hybrid", "hybrid_radius", "hybrid_cache"]))
def test_a_capped_step_is_at_most_kappa(users, kappa, key):
    for path in paths(users, f"{key}:kappa={kappa}"):
        assert steps(path).max() <= kappa + 1e-9


@given(user_sessions, sizes, sizes)
def test_the_leash_is_at_most_the_radius(users, kappa, radius):
    for path in paths(users, policies.hybrid_radius(kappa, radius=radius)):
        assert np.linalg.norm(path - vector(1), axis=1).max() <= radius + 1e-9


@given(user_sessions)
def test_alpha_of_one_is_uncapped(users):
    for policy in (policies.ema(1), policies.uncapped()):
        np.testing.assert_allclose(np.vstack(paths(users, policy)), np.vstack(users), atol=1e-12)


@pytest.mark.parametrize("policy", EVERY)
@settings(max_examples=8)
@given(user_sessions, st.integers(1, 6))
def test_no_policy_sees_the_future(policy, users, cut):
    changed = [np.vstack([session[:cut], 3 - session[cut:]]) for session in users]
    for path, other in zip(paths(users, policy), paths(changed, policy), strict=True):
        np.testing.assert_allclose(path[:cut], other[:cut], atol=1e-12)


@pytest.mark.parametrize("policy", EVERY)
@settings(max_examples=8)
@given(user_sessions)
def test_a_batch_equals_its_sessions_one_at_a_time(policy, users):
    alone = [paths([session], policy)[0] for session in users]
    np.testing.assert_allclose(np.vstack(paths(users, policy)), np.vstack(alone), atol=1e-9)


@pytest.mark.parametrize("policy", EVERY)
def test_zero_and_opposite_styles_give_finite_targets(policy):
    awkward = np.array([vector(-1), vector(), vector(1), vector(), vector(-1e6)])
    assert np.isfinite(paths([awkward], policy)[0]).all()


@pytest.mark.parametrize("policy", ["heading", "compass"])
def test_a_direction_comes_with_a_length_that_a_prompt_can_use(policy):
    lengths = np.linalg.norm(np.vstack(paths(random_users(0, [30] * 5), policy)), axis=1)
    assert lengths.min() >= 1 - 1e-9
    settled = paths([np.tile(vector(0, 3), (60, 1))], policy)[0][-1]
    np.testing.assert_allclose(settled, vector(0, 3), atol=1e-3)
