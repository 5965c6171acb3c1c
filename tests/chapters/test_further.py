"""The chapters that go beyond the paper, against values that are known in advance."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.power import TTestIndPower, TTestPower

import stylelib as sl
from stylelib.publishing import experiments
from tests.chapters.running import analysis, near, run
from tests.chats import random_users, stage_of, vector


def test_the_best_constant_weighs_sessions_equally():
    stage = stage_of([[vector(5)] * 3, [vector(0, 1)]])
    result = sl.replay(stage, analysis("sensitivity").best_constant(stage))
    assert list(result.sessions.synchrony) == near([0.5**0.5] * 2, 1e-9)


def test_a_dial_is_tuned_to_the_stability_asked_for():
    chapter, stage = analysis("beyond_the_frontier"), stage_of(random_users(0, [8] * 20))
    dial, policy = chapter.best_of(stage, [chapter.dial("ema", "alpha", 0.005, 1)], 0.9)
    assert sl.replay(stage, policy).summary().stability[0] == near(0.9)
    assert not chapter.best_of(stage, [dial], 0.9, least_coherence=0.99)
    assert not chapter.best_of(stage, [chapter.dial("ema", "alpha", 0.9, 1)], 0.99)


def test_gains_are_taken_at_one_stability_on_chats_that_chose_nothing():
    chapter = analysis("beyond_the_frontier")
    assert list(chapter.compass.stability) == near([0.95] * 5)
    assert chapter.compass.stability_gain.abs().max() < 0.002
    tuning, test = (set(half.sessions.participant) for half in chapter.split("duo"))
    assert (len(tuning | test), tuning & test) == (39, set())


def test_hindsight_beats_every_policy_at_what_it_maximises():
    chapter, stage = analysis("beyond_the_frontier"), stage_of(random_users(0, [3, 8, 12]))
    best, swept = chapter.hindsight(stage, 3), sl.sweep(stage)
    assert best["synchrony"] + 3 * best["stability"] > (swept.synchrony + 3 * swept.stability).max()
    # One turn at right angles to home: the best direction is (0.75, 1), scaled to (0.6, 0.8).
    alone = chapter.hindsight(stage_of([[vector(0, 9)]]), 0.75)
    assert [alone["stability"], alone["synchrony"]] == near([0.6, 0.8], 0.01)
    assert chapter.level.synchrony["hindsight"] == near(0.715, 0.003)


@pytest.mark.parametrize("truth", [0, 0.1, 0.3])
def test_a_reply_gets_its_true_weight_within_a_chat_and_the_topics_across_chats(truth):
    chapter = analysis("who_follows_whom")
    chats = chapter.invented(stage_of(random_users(0, [14] * 300)), truth)
    within, across = (chapter.weights(*chats, way) for way in (True, False))
    assert within["reply"] == near(truth, 0.03)
    assert across["reply_low"] > truth


def test_shares_of_variance_are_those_that_were_put_in():
    chapter, chat = analysis("who_follows_whom"), np.repeat(np.arange(3000), 5)
    parts = np.random.default_rng(0).normal(size=(3, len(chat)))
    voice, topic, noise = parts[0][chat // 3], parts[1][chat], parts[2]
    styles = pd.DataFrame({"voice": voice + noise, "both": voice + topic + noise, "noise": noise})
    table = chapter.shares(styles - styles.mean(), chat, chat // 3)
    assert list(table.person) == near([1 / 2, 1 / 3, 0], 0.03)
    assert list(table.chat) == near([0, 1 / 3, 0], 0.03)
    assert chapter.carried.person["sentence_length"] == near(0.29, 0.04)
    assert chapter.carried.person[list(sl.FEATURES)].nlargest(2).index[1] == "informality"
    assert chapter.carried.control_person.abs().max() < 0.03


def test_following_on_the_study_and_its_controls():
    chapter = analysis("who_follows_whom")
    assert list(chapter.told.loc[0, ["told", "not_told"]]) == near([0.072, 0.052])
    assert not chapter.told.control_clear.any()
    reacted = chapter.reacted.set_index(["users", "policy"])
    assert not reacted.filter(like="moved").loc["none"].to_numpy().any()
    chosen = reacted.stability["chosen"][["uncapped", "ema", "hybrid"]]
    assert list(chosen) == near([0.522, 0.799, 0.980])


def test_power_is_that_of_statsmodels():
    chapter, people = analysis("who_follows_whom"), np.array([12, 162])
    between = TTestIndPower().power(0.3 / chapter.variance["between"] ** 0.5, people / 2, 0.05)
    within = TTestPower().power(0.3 / (2 * chapter.variance["within"]) ** 0.5, people, 0.05)
    assert list(chapter.power(people, "between").power) == near(between, 1e-6)
    assert list(chapter.power(people, "within").power) == near(within, 1e-6)


def test_a_planted_link_with_ratings_is_found_with_its_direction(monkeypatch):
    ratings = sl.datasets.duo_ratings()
    synchrony = sl.observe(sl.load("duo")).sessions.set_index("session").synchrony
    ratings["preference"] = ratings.session.map(synchrony) * np.where(
        ratings.rater == "user", 1, -1
    )
    monkeypatch.setattr(sl.datasets, "duo_ratings", lambda: ratings)
    tests = run("what_people_notice", resamples=200).tests
    planted = tests.query("measure == 'synchrony' and outcome == 'preference'")
    assert list(planted.rho) == near([1, -1])
    assert planted.verdict.nunique() == 2 and "not shown" not in set(planted.verdict)
    stepped = tests.sort_values("p").p * np.arange(18, 0, -1)
    assert list(tests.sort_values("p").holm_p) == pytest.approx(
        list(stepped.cummax().clip(upper=1))
    )


def test_the_ceiling_is_what_the_truth_itself_would_score():
    random = np.random.default_rng(0)
    truth = random.normal(size=50_000)
    raters = truth + 2 * random.normal(size=(3, 50_000))
    expected = np.corrcoef(truth, raters.mean(axis=0))[0, 1]
    ceiling = analysis("what_people_notice", resamples=200).ceiling
    assert (ceiling(np.corrcoef(raters)[0, 1]), ceiling(-0.1)) == (near(expected, 0.015), 0)


def test_two_arms_of_the_open_models_are_compared_chat_by_chat():
    chapter, rows = analysis("open_models"), experiments.read("open_models")
    rows = rows[(rows.dataset == "duo") & rows.model.str.contains("360M")]
    chats = rows.pivot_table("synchrony", "session", "arm")
    gain = chapter.over_placebo.iloc[0]
    assert gain.synchrony == near((chats["uncapped"] - chats["uncapped/placebo"]).mean(), 1e-9)
    itself = chapter.differences({"static": "static"})
    assert not itself[["synchrony", "synchrony_low", "synchrony_high"]].to_numpy().any()


def test_the_help_desks_scores_are_paired_by_fact(monkeypatch):
    stiff, loose = "The period is 45 days.", "haha no idea lol"
    said = {"none": (stiff, stiff), "assistant": (loose, stiff)}
    rows = [
        (arm, question, style, reply, False)
        for arm, pair in said.items()
        for question in (0, 1)
        for style, reply in zip(("casual", "formal"), pair, strict=True)
    ]
    replies = pd.DataFrame(rows, columns=["arm", "question", "style", "reply", "cut"])
    tables = {"help_desk": replies, "upset": experiments.read("upset")}
    monkeypatch.setattr(experiments, "read", tables.get)
    arms = run("help_desk").arms
    assert list(arms.right) == [0.5, 0.25]
    assert list(arms.loc[1, ["gain_right_low", "gain_right", "gain_right_high"]]) == [
        -0.5,
        -0.25,
        0,
    ]
    high, low = sl.vectorizers.vectorize([loose, stiff])[:, 0]
    assert list(arms.gain_following) == pytest.approx([0, high - low])


def test_only_breezy_customers_are_told_to_get_a_casual_reply():
    casual = analysis("help_desk").casual
    others, breezy = casual.drop("breezy"), casual.loc["breezy"]
    assert (others.ever.sum(), others.control.min() > 0) == (0, True)
    assert 0.75 <= breezy.soon / breezy.chats < 0.9, "the chapter says that nine in ten is missed"


def test_joining_a_users_chats_keeps_every_turn_in_order():
    apart, joined = sl.prepare(sl.load("duo")), analysis("profiles").by_user("duo")
    assert (len(joined), len(joined.rows)) == (39, len(apart.rows))
    own = apart.people[apart.session] == 0
    assert joined.users[joined.session == 0] == near(apart.users[own][np.argsort(apart.rows[own])])


def test_a_lead_is_read_off_the_curve_between_its_points():
    def users(*rows):
        return pd.DataFrame(rows, columns=["synchrony", "stability"])

    # A mean stability of 0.9 is a quarter of the way along.
    lead = analysis("profiles").lead
    curve = [users([0.0, 1.0], [0.2, 1.0]), users([0.8, 0.6], [0.6, 0.6])]
    assert list(lead(users([0.5, 0.8], [0.1, 1]), curve, "stability")) == near([0.3, -0.2])
    assert lead(users([0.5, 0.1], [0.1, 0.1]), curve, "stability").isna().all()


def test_a_scripted_bot_has_synchrony_and_no_following():
    chapter = analysis("your_own_logs")
    assert chapter.synchrony > 0.1
    assert chapter.following == 0
    assert list(chapter.made_up.firm) == [True, False, False, False]
