import json
import os
from math import log2, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import stylelib as sl
from stylelib.datasets import published
from tests.chats import dialogues, random_users, stage_of, vector

CHAT = [vector(0, 2), vector(3, 4), vector(3, 4), vector(0, 2)]


def test_every_metric_by_hand():
    row = sl.replay(stage_of([CHAT]), "uncapped").summary().iloc[0]
    expected = {
        "synchrony": 1,
        "stability": (0 + 0.8 + 1 + 0.8) / 4,
        "coherence": (0 + 0.6 + 0.6 + 0) / 4,
        "register_flip_rate": 2 / 3,
        "cache_hit_rate": 0,
        "gap": 0,
        "step": 2 * sqrt(13) / 3,
        "drift": (sqrt(5) + sqrt(20)) / 2,
        "prompt_churn": 2 / 3,
        "legibility": 1 - 1 / 12,
        "instruction_entropy": 1,
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_entropy_counts_distinct_deltas():
    chat = [vector(1), vector(2), vector(-1), vector(0, 1), vector(0, 0, 1)]
    entropy = sl.replay(stage_of([chat]), "uncapped").summary().instruction_entropy[0]
    assert entropy == pytest.approx(0.4 * log2(2.5) + 0.6 * log2(5))


def test_sessions_count_equally_and_undefined_values_are_left_out():
    users = [[vector(1)] * 3, [vector(), vector(0, 1)], [vector()]]
    result = sl.replay(stage_of(users), "static")
    np.testing.assert_equal(result.sessions.synchrony.tolist(), [1, 0, np.nan])
    assert result.summary().synchrony[0] == 0.5


def test_the_first_step_can_be_left_out():
    stage = stage_of([CHAT], protocol=sl.Protocol(first_step=False))
    assert sl.replay(stage, "uncapped").summary().stability[0] == pytest.approx(2.6 / 3)


def test_cache_hits_are_counted():
    stage = stage_of([CHAT], repeats=[[False, False, True, False]])
    assert sl.replay(stage, ["hybrid", "hybrid_cache"]).summary().cache_hit_rate.tolist() == [
        0,
        0.25,
    ]


def test_a_window_averages_what_the_policy_sees_but_not_what_it_is_scored_on():
    users = [[vector(9)], [vector(2), vector(4), vector(12)]]
    turns = sl.replay(stage_of(users), "uncapped", window=2).turns
    assert turns.informality.tolist() == [9, 2, 3, 8]
    assert turns.gap.tolist() == [0, 0, 1, 4]


def test_turns_and_sessions_come_back_in_the_datas_order_with_its_columns():
    result = sl.replay(stage_of(random_users(0, [1, 3, 2]), policy=["a", "b", "c"]), "ema")
    assert result.turns.session.tolist() == ["s0", "s1", "s1", "s1", "s2", "s2"]
    assert result.turns.turn.tolist() == [1, 1, 2, 3, 1, 2]
    assert result.sessions.log_policy.tolist() == ["a", "b", "c"]
    by_turn = result.turns.groupby("session").synchrony.mean()
    np.testing.assert_allclose(result.sessions.synchrony, by_turn)


def test_the_real_bot_is_measured_on_its_replies():
    row = sl.observe(stage_of([[vector(1), vector(0, 1)]], [vector(3, 4), vector(0, 2)])).summary()
    assert row[["synchrony", "stability"]].iloc[0].tolist() == pytest.approx([0.8, 0.7])


def test_policies_that_share_a_key_are_told_apart():
    summary = sl.replay(stage_of([CHAT]), ["cap", "cap:kappa=1", "ema"]).summary()
    assert summary.policy.tolist() == ["cap:kappa=0.25", "cap:kappa=1", "ema"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"policies": []}, "at least one"),
        ({"policies": ["cap", "cap"]}, "twice"),
        ({"policies": sl.policies.cap}, "Expected a policy"),
        ({"policies": sl.Policy.from_rule("flat", lambda last, target: target[0])}, "shape"),
        ({"protocol": "publised"}, "Did you mean 'published'"),
        ({"metrics": ["sinchrony"]}, "Did you mean 'synchrony'"),
        ({"sessions": [0]}, "True or False"),
        ({"protocol": sl.Protocol(min_turns=9)}, "nothing to replay"),
        ({"window": 0}, "whole number"),
    ],
)
def test_mistakes_name_their_cause(arguments, message):
    with pytest.raises(sl.StylelibError, match=message):
        sl.replay(dialogues([CHAT]), **arguments)


@pytest.mark.data
@pytest.mark.filterwarnings("ignore:These choices leave the persona at the origin")
@pytest.mark.parametrize(("protocol", "cache_hits"), [("published", 0.215), ("robust", 0.013)])
def test_the_study_matches_an_independent_replay(cli, protocol, cache_hits):
    status, output, _ = cli("replay", "study", "--protocol", protocol, "--format", "json")
    ours = pd.DataFrame(json.loads(output)).set_index("policy")
    assert status == 0
    assert ours.cache_hit_rate["hybrid_cache"] == pytest.approx(cache_hits, abs=0.001)
    # Synchrony, stability, coherence, flips, gap, step and drift of Hybrid+Radius.
    expected = {
        "published": [0.8474, 0.8726, 0.1049, 0.1132, 40.6779, 0.1521, 0.645],
        "robust": [0.21, 0.9931, 0.9706, 0.0, 2.0847, 0.1884, 0.6378],
    }[protocol]
    metrics = ["synchrony", "stability", "coherence", "register_flip_rate", "gap", "step", "drift"]
    assert ours.loc["hybrid_radius", metrics].tolist() == pytest.approx(expected, abs=0.001)
    # A data folder may have the whole independent replay beside it.
    for path in Path(os.environ["STYLELIB_DATA"]).parent.glob("reference/study_replayed.csv"):
        whole = pd.read_csv(path).query("protocol == @protocol").set_index("policy")[metrics]
        np.testing.assert_allclose(ours.loc[whole.index, metrics], whole, atol=0.001)
    if protocol == "published":
        paper = published("means", dataset="study").set_index("policy")
        np.testing.assert_allclose(ours.loc[paper.index, paper.columns], paper, atol=0.01)


def test_an_interval_resamples_people():
    # Ten copies of each person's chat say no more than one does.
    users = random_users(0, [4] * 6)
    people = np.repeat(range(6), 10)
    once = sl.replay(stage_of(users), "ema").summary()
    copies = sl.replay(stage_of([users[one] for one in people], participant=people), "ema")
    pd.testing.assert_frame_equal(copies.summary().assign(sessions=6), once)
    by_session = copies.summary(clusters=range(60))
    assert by_session.synchrony_low[0] > once.synchrony_low[0]


def test_duos_interval_is_over_its_39_people():
    row = sl.replay(sl.load("duo"), "hybrid").summary().iloc[0]
    assert [row.synchrony_low, row.synchrony_high] == pytest.approx([0.240, 0.325], abs=5e-4)


def test_compare_pairs_the_sessions():
    # Static's gap is 1, 5 and 9. A step of 1 takes exactly 1 off each.
    stage = stage_of([[vector(2)], [vector(6)], [vector(10)]])
    result = sl.replay(stage, ["static", sl.policies.cap(1)], metrics="gap")
    gain = result.compare("static")
    assert list(gain) == list(result.summary())
    assert gain.to_numpy().tolist() == [["static", 3, 0, 0, 0], ["cap", 3, -1, -1, -1]]
    assert result.compare(sl.policies.cap(1)).gap[0] == 1
    with pytest.raises(sl.StylelibError, match="Did you mean 'static'"):
        result.compare("statik")


def test_a_sweep_keeps_the_names_of_a_mapping():
    named = {"slow": "cap:kappa=0.1", "quick": sl.policies.cap(2)}
    swept = sl.sweep(stage_of([CHAT]), named)
    assert swept[["policy", "kappa"]].to_numpy().tolist() == [["slow", 0.1], ["quick", 2]]


@pytest.mark.data
@pytest.mark.filterwarnings("ignore::stylelib.StylelibWarning")
@pytest.mark.parametrize("dataset", ["study", "duo"])
def test_a_named_protocol_is_the_same_as_its_name(dataset):
    def synchrony(protocol):
        return sl.replay(sl.load(dataset), "hybrid", protocol=protocol).summary().synchrony[0]

    named = sl.Protocol.named("published")
    assert synchrony(named) == synchrony(named.replace(min_turns=1)) == synchrony("published")
    if dataset == "study":
        assert synchrony(named) == pytest.approx(0.828, abs=5e-4)
        assert named.fit(sl.load(dataset)).scale[0] == pytest.approx(0.0115, abs=1e-4)
        # A choice that is asked for holds, even if it is the one that text would get.
        assert synchrony(named.replace(scaler="all")) != synchrony(named)
