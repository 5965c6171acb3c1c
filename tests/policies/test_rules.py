"""Each policy's steps, worked out by hand, and the ways of naming a policy."""

import json
from math import cos, pi, sin

import numpy as np
import pytest

from stylelib import StylelibError, policies, replay, sweep
from stylelib.policies import Policy, Turn, registry
from tests.chats import stage_of, vector


def after(policy, *users, home=(1, 0), repeat=False, **conventions):
    state = policy.start(vector(*home)[None])
    for user in users:
        state = policy.step(state, Turn(vector(*user)[None], np.array([repeat]), **conventions))
    return state.style[0]


# Home is (1, 0), so a user at (4, 4) is a 3-4-5 triangle away.
@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("static", (1, 0)),
        ("uncapped", (4, 4)),
        ("cap:kappa=1", (1.6, 0.8)),
        ("cap:kappa=6", (4, 4)),
        ("ema", (2.5, 2)),
        ("dead_band:epsilon=5", (1, 0)),
        ("dead_band:epsilon=4.9", (4, 4)),
        ("hybrid:kappa=1", (1.6, 0.8)),
        ("hybrid:kappa=3", (2.5, 2)),
        ("hybrid_radius:kappa=3,radius=0.5", (1.3, 0.4)),
        ("cap:kappa=1+ema", (1.3, 0.4)),
        ("kalman:noise=6,wander=1", (1.75, 1)),
        ("hold:alpha=0.2,epsilon=1.1", (1, 0)),
        ("hold:alpha=0.2,epsilon=0.9", (1.6, 0.8)),
    ],
)
def test_one_step(spec, expected):
    np.testing.assert_allclose(after(policies.parse(spec), (4, 4)), vector(*expected))


def test_kalman_without_wander_is_a_running_mean():
    mean = after(policies.kalman(noise=1, wander=0), (4, 4), (1, 2))
    np.testing.assert_allclose(mean, vector(2, 2))


def test_hold_gathers_evidence_while_it_is_still():
    moved = after(policies.hold(alpha=0.5, epsilon=3), (4, 4), (4, 4))
    np.testing.assert_allclose(moved, vector(3.25, 3))


def test_heading_averages_directions_whatever_the_lengths():
    for length in (0.5, 100):
        style = after(policies.heading(alpha=0.5), (0, length))
        assert style[0] == pytest.approx(style[1])


def test_compass_turns_through_a_share_of_the_angle():
    style = after(policies.compass(alpha=1 / 3, habit=0), (0, 6))
    # The user reaches 6 sin 30° = 3 along it, and the length goes a quarter of the way from 1.
    np.testing.assert_allclose(style, 1.5 * vector(cos(pi / 6), sin(pi / 6)))


def test_the_protocol_chooses_the_distance_and_the_cache_hit():
    assert after(policies.dead_band(), (9, 0))[0] == 9
    assert after(policies.dead_band(), (9, 0), distance="cosine")[0] == 1
    assert after(policies.hybrid_cache(), (9, 0))[0] == 1.25
    assert after(policies.hybrid_cache(), (9, 0), repeat=True)[0] == 1
    assert after(policies.hybrid_cache(), (9, 0), cache="similar")[0] == 1


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("hybird", "Did you mean 'hybrid'"),
        ("cap:kapa=1", "Did you mean 'kappa'"),
        ("cap:kappa=-1", "above 0"),
        ("cap:kappa=nan", "finite"),
        ("ema:alpha=1.5", "from 0 to 1"),
        ("cap:0.5", "NAME=NUMBER"),
        ("static:kappa=1", "none to choose"),
    ],
)
def test_a_bad_policy_names_the_cause(spec, message):
    with pytest.raises(StylelibError, match=message):
        policies.parse(spec)


@pytest.mark.parametrize(
    "policy",
    [
        policies.cap(np.float32(0.5)),
        policies.cap(1e20),
        policies.chain(policies.ema(), policies.hybrid_radius(radius=2)),
    ],
)
def test_a_policy_survives_json_and_its_own_spec(policy):
    assert registry.from_dict(json.loads(json.dumps(registry.to_dict(policy)))) == policy
    assert policies.parse(policy.spec) == policy


def test_a_students_policy_works_by_name_in_sweeps_and_in_saved_files(monkeypatch):
    monkeypatch.setitem(registry.FAMILIES, "part", registry.Family(after, {}))

    @policies.register(share=[0.25, 1])
    def part(share=0.5):
        return Policy.from_rule("part", lambda last, target: share * target)

    stage = stage_of([[vector(0, 4)]])
    assert replay(stage, "part:share=0.25").summary().gap[0] == 3
    assert sweep(stage).query("policy == 'part'").gap.tolist() == [3, 0]
    assert registry.from_dict(registry.to_dict(part(0.1))) == part(0.1)


def test_our_own_keys_cannot_be_taken():
    def cap():
        return policies.static()

    with pytest.raises(StylelibError, match="choose another name"):
        policies.register()(cap)
