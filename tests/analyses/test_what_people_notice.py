import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stylelib.analyses import records
from stylelib.analyses import what_people_notice as notice
from stylelib.datasets import conversations, duo_ratings, load
from stylelib.vectorizers import embeddings


@pytest.fixture(scope="module")
def invented():
    """Chats in which everything is noise, but for two links and a difference between the parts."""
    random = np.random.default_rng(0)
    columns = {test.measure for test in notice.PLAN}
    columns |= {f"{test.judge}: {test.outcome}" for test in notice.PLAN}
    table = pd.DataFrame(random.normal(size=(320, len(columns))), columns=sorted(columns))
    table["user: stylistic_similarity"] -= table["gap"] + table["lsm"]
    table.loc[::2, ["stability", "user: consistency"]] += 5
    return table.assign(participant=np.arange(320) // 8, part=["ed", "wow"] * 160)


def test_the_plan_finds_planted_links_with_their_direction_and_nothing_else(invented):
    tests = notice.run_plan(invented, 500, 0)
    found = tests[tests.verdict != notice.NOT_SHOWN]
    assert found[["measure", "judge", "verdict"]].to_numpy().tolist() == [
        ["gap", "user", notice.TRACKS],
        ["lsm", "user", notice.OPPOSITE],
    ]


def test_holms_correction_counts_every_planned_test_even_one_that_cannot_run(invented):
    tests = notice.run_plan(invented.assign(embedding=np.nan), 200, 0).sort_values("p")
    stepped = (tests.p.fillna(1) * np.arange(18, 0, -1)).cummax().clip(upper=1)
    assert list(tests.holm_p) == pytest.approx(list(stepped), rel=1e-9, abs=0)
    assert set(tests.verdict[tests.measure == "embedding"]) == {notice.NOT_SHOWN}


def test_the_ceiling_is_what_the_truth_itself_would_score():
    random = np.random.default_rng(0)
    truth = random.normal(size=50_000)
    raters = truth + 2 * random.normal(size=(3, 50_000))
    expected = np.corrcoef(truth, raters.mean(axis=0))[0, 1]
    assert notice.ceiling(np.corrcoef(raters)[0, 1], 3) == pytest.approx(expected, abs=0.015)
    assert notice.ceiling(-0.1, 3) == 0


def test_the_recorded_embeddings_cover_duo_and_hold_no_rating():
    recorded = notice.chat_embeddings()
    assert list(recorded.session) == list(load("duo").sessions.session)
    assert list(recorded) == ["session", "embedding", "embedding_model"]


def test_no_other_record_has_a_row_for_each_chat():
    saved = map(records.Record.load, records.folder().glob("what_people_notice.*.json"))
    stand_ins = [record.table for record in saved if record.kind == "stand-in"]
    assert stand_ins
    assert all(len(table) < 30 and "session" not in table for table in stand_ins)


@pytest.mark.data
def test_each_chat_is_joined_to_its_own_ratings():
    table = notice.chats().set_index("session")
    for chat in conversations("duo"):
        assert table.loc[chat.key, "user: preference"] == chat.columns["preference"]
    others = duo_ratings().query("rater != 'user'")
    first = others[others.session == others.session.iloc[0]]
    assert table["third parties: consistency"][first.session.iloc[0]] == first.consistency.mean()
    assert table["third parties: consistency"].count() == 96
    assert list(table["prompt: aligned"].isna()) == list(table.prompt == "neutral")


@pytest.mark.data
def test_agreement_is_near_the_mean_correlation_of_the_pairs_of_raters():
    scores = duo_ratings().pivot(index="session", columns="rater", values="consistency").dropna()
    pairs = stats.spearmanr(scores.drop(columns="user")).statistic[np.triu_indices(3, 1)]
    row = (
        notice.agreement(100)
        .set_index(["outcome", "between"])
        .loc["consistency", notice.TWO_OTHERS]
    )
    assert row.rho == pytest.approx(pairs.mean(), abs=0.03)
    assert row["rows"] == len(scores)


@pytest.mark.data
@pytest.mark.model
def test_the_model_gives_a_recorded_chats_similarity_again():
    chat = conversations("duo")[0]
    said, replies = zip(*zip(chat.turns()[::2], chat.turns()[1::2], strict=False), strict=True)
    assert {turn.speaker for turn in said} == {"user"}
    texts = ([turn.text for turn in turns] for turns in (said, replies))
    recorded = notice.chat_embeddings().set_index("session").embedding[chat.key]
    assert embeddings.similarity(*texts, embeddings.MINILM).mean() == pytest.approx(
        recorded, abs=1e-4
    )
