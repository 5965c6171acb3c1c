"""The tables on data that comes with the package, against values worked out the slow way."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stylelib import policies, vectorizers
from stylelib.analyses.sensitivity import baselines, choices, spaces, validity, windows
from stylelib.core.dialogue import FEATURES, Conversation, Message
from stylelib.datasets import conversations, load
from stylelib.replays.protocol import Protocol
from stylelib.replays.results import replay
from stylelib.replays.stage import prepare


def cos(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.fixture(scope="module")
def pairs():
    """For each of the sample's chats, its (user's text, reply) pairs."""
    return [
        [
            (turn.text, reply.text)
            for turn, reply in zip(chat.turns(), chat.turns()[1:], strict=False)
            if turn.speaker == "user"
        ]
        for chat in conversations("sample")
    ]


@pytest.fixture(scope="module")
def styles():
    space = Protocol().fit(load("sample"))
    return lambda texts: space.standardise(vectorizers.vectorize(list(texts)))


def test_windows_predict_the_next_turn_of_the_same_session(pairs, styles):
    averaged, joined = [], []
    for chat in pairs:
        said = [text for text, _ in chat]
        each = styles(said)
        together = styles(" ".join(said[max(0, t - 3) : t]) for t in range(1, len(said)))
        for t in range(1, len(said)):
            averaged.append(cos(each[max(0, t - 3) : t].mean(axis=0), each[t]))
            joined.append(cos(together[t - 1], each[t]))

    table = windows.joined_windows("sample").set_index(["scaler", "method", "window"]).sort_index()
    for method, expected in ((windows.AVERAGED, averaged), (windows.JOINED, joined)):
        one, three = table.loc["users", method, 1], table.loc["users", method, 3]
        assert three.predictive_synchrony == pytest.approx(np.mean(expected), abs=1e-4)
        assert three.gain == pytest.approx(three.predictive_synchrony - one.predictive_synchrony)
        assert three.turns == len(expected)
    alone = windows.predictive_synchrony("sample", "robust").set_index("window")
    assert alone.predictive_synchrony[3] == pytest.approx(np.mean(averaged), abs=1e-4)


def test_the_seed_draws_the_sample():
    first, again, other = (windows.joined_windows("sample", 4, seed) for seed in (0, 0, 1))
    pd.testing.assert_frame_equal(first, again)
    assert set(first.sessions) == {4}
    assert first.predictive_synchrony[0] != other.predictive_synchrony[0]


def test_synchrony_against_lsm_with_the_real_reply_and_with_every_reply(pairs, styles):
    said, replies = zip(*(pair for chat in pairs for pair in chat), strict=True)
    cosines = np.array([[cos(u, b) for b in styles(replies)] for u in styles(said)])
    matching = vectorizers.lsm(said, replies)
    rho = validity.text_validity("sample").set_index("variant").rho
    for variant, ours in (
        (validity.ALL, cosines.diagonal()),
        (validity.ANY_REPLY, cosines.mean(1)),
    ):
        expected = stats.spearmanr(ours, matching, nan_policy="omit").statistic
        assert rho[variant] == pytest.approx(expected, abs=2e-3)


def test_a_turn_with_no_reply_is_not_paired_with_the_next_sessions():
    def chat(key, *texts):
        return Conversation(key, tuple(map(Message, ("user", "bot"), texts)))

    data = load([chat("a", "Hello there"), chat("b", "Hi", "Good day.")], keep_text=True)
    said, replies = prepare(data).exchanges()
    assert dict(zip(said, replies, strict=True)).get("Hello there", "") == ""
    assert replies[said.index("Hi")] == "Good day."


def test_a_feature_left_out_plays_no_part():
    stage = prepare(load("sample"))
    noisy = stage.users + 50 * np.eye(8)[FEATURES.index("sentiment")]
    quiet, loud = (
        choices.headline(choices.without(each, "sentiment"), 0.25, 0.5, 0)
        for each in (stage, stage.with_users(noisy))
    )
    assert quiet == loud != choices.headline(stage, 0.25, 0.5, 0)
    assert choices.without(stage, "sentiment").space.home[1] == 0 != stage.space.home[1]


def test_each_flip_changes_one_choice():
    table = choices.choices_flipped("sample").set_index(["protocol", "changed"]).sort_index()
    assert set(table.loc["robust"].index) == set(choices.CHOICES)
    means = replay(
        load("sample"), ["hybrid", "uncapped"], protocol=Protocol(home="centroid")
    ).summary()
    row = table.loc["robust", "home"]
    assert row.to == "centroid"
    assert row.synchrony == pytest.approx(means.synchrony[0])
    assert row.stability_gain == pytest.approx(means.stability[0] - means.stability[1])


@pytest.mark.parametrize(
    ("synchrony", "stability", "holds"),
    [
        ([0, 0.5, 1], [1, 0.5, 0.5], True),
        ([np.nan, 0.5, 1], [np.nan, 0.9, 0.5], True),
        ([0, 0.6, 0.5], [1, 0.9, 0.5], False),
        ([0, 0.5, 1], [1, 0.4, 0.5], False),
    ],
)
def test_the_order_needs_both_metrics(synchrony, stability, holds):
    assert choices.in_order(np.array(synchrony), np.array(stability)) is holds


def test_the_largest_shift_may_be_down():
    table = pd.DataFrame(
        {
            "protocol": list("aaab"),
            "changed": ["nothing", "x", "y", "z"],
            "synchrony": [5, 6, 2, 99],
        }
    )
    row = choices.largest_shift(table, "a")
    assert (row.changed, row["shift"]) == ("y", -3)


def test_a_sweep_holds_the_other_settings_at_those_given():
    swept = choices.sweeps("sample", kappa=0.6, alpha=0.3)
    data = load("sample")
    for key, setting, value, expected in (
        ("hybrid_radius", "radius", 2, replay(data, policies.hybrid_radius(0.6, 0.3, 2))),
        ("hybrid", "window", 5, replay(data, policies.hybrid(0.6, 0.3), window=5)),
    ):
        line = choices.one_sweep(swept, "robust", key, setting).set_index([setting, "metric"])
        assert line.cosine[value, "stability"] == pytest.approx(expected.summary().stability[0])
    ema = swept.query("protocol == 'robust' and policy == 'ema'").synchrony
    moved = choices.sweep_ranges(swept).set_index("policy").robust["ema"]
    assert moved == pytest.approx(1 - ema.min())


def test_a_scaler_fitted_on_the_users_gives_each_feature_an_equal_share():
    spread = spaces.feature_spread("sample").set_index(["protocol", "feature"])
    assert spread.share["robust"].to_numpy() == pytest.approx(1 / 8)
    assert (spread.zeros["published", "social"], spread.share["published", "social"]) == (1, 0)


def test_a_frozen_bot_scores_only_from_the_origin():
    table = spaces.direction_only("sample").set_index(["protocol", "policy"])
    assert table.closed[:, "frozen"].to_numpy() == pytest.approx(0, abs=1e-4)
    synchrony = table.synchrony
    assert synchrony["robust", "frozen"] == pytest.approx(synchrony["robust", "static"], abs=1e-4)
    assert synchrony["published", "frozen"] > synchrony["published", "static"] + 0.5


def test_partners_are_shuffled_within_a_prompt_where_there_is_one():
    table = baselines.real_bot_chance("duo").query("protocol == 'robust'").set_index("condition")
    assert table.sessions.to_dict() == load("duo").sessions.prompt.value_counts().to_dict()
    assert set(baselines.real_bot_chance("sample").condition) == {"all"}
