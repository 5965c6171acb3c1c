import numpy as np
import pandas as pd
import pytest

from stylelib import load, replay
from stylelib.analyses import profiles
from stylelib.policies import cadence
from stylelib.profiles.profile import SCORES
from stylelib.replays.stage import prepare
from tests.llm.servers import Server, openai_reply
from tests.profiles.examples import answer


def test_joining_keeps_every_turn_in_its_users_order():
    apart, joined = prepare(load("duo")), profiles.by_user("duo")
    people = apart.sessions["participant"].to_numpy()[apart.session]
    assert (len(joined), len(joined.rows)) == (len(set(people)), len(apart.rows))
    own = people == apart.sessions["participant"].iloc[0]
    in_order = apart.users[own][np.argsort(apart.rows[own])]
    assert joined.users[joined.session == 0] == pytest.approx(in_order)


def test_the_table_agrees_with_a_replay_and_counts_calls():
    table, stage = profiles.cadences("duo", every=7, weight=0.5), profiles.by_user("duo")
    point = profiles.chosen(table, 7, 0.5).iloc[0]
    assert point.synchrony == pytest.approx(replay(stage, cadence(7, 0.5)).summary().synchrony[0])
    calls = [100 * len(range(5, length + 1, 7)) / length for length in stage.lengths]
    assert point.calls == pytest.approx(np.mean(calls))
    assert len(profiles.cross(table, point)) == 5 + 6 - 1 + 4


def test_a_lead_is_read_off_the_curve_between_its_points():
    # Two users; columns are synchrony and stability. Stability 0.9 is a quarter of the way along.
    def users(*rows):
        return pd.DataFrame(rows, columns=["synchrony", "stability"])

    curve = [users([0.0, 1.0], [0.2, 1.0]), users([0.8, 0.6], [0.6, 0.6])]
    lead = profiles.lead(users([0.5, 0.8], [0.1, 1]), curve, "stability")
    assert list(lead) == pytest.approx([0.3, -0.2])
    assert profiles.lead(users([0.5, 0.1], [0.1, 0.1]), curve, "stability").isna().all()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ((0.2, 0.1, 0.3), "is higher"),
        ((-0.2, -0.3, -0.1), "is lower"),
        ((0.1, -0.1, 0.3), "no clear"),
        ((0.1, np.nan, np.nan), "one user"),
        ((np.nan,) * 3, "cannot be compared"),
    ],
)
def test_a_verdict_follows_the_interval(values, words):
    assert words in profiles.verdict(pd.Series(values, ["x", "x_low", "x_high"]), "x")


def test_a_live_run_counts_every_kind_of_answer(monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.setattr(profiles, "openings", lambda: {key: ["hi"] for key in "abcd"})
    with Server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        server.script = list(map(openai_reply, [answer(), answer(formality=0.9), "no", None]))
        asked = profiles.model_profiles("openai:m", live=True)
    fates = profiles.outcomes(asked)
    assert (list(fates.answers), fates.share[0], profiles.flat_answers(asked)) == (
        [2, 1, 1],
        0.5,
        1,
    )
    measured = asked[["session", *SCORES]].assign(formality=1 - asked.formality)
    assert profiles.agreement(asked, measured).Spearman.isna().all()
    monkeypatch.setattr(profiles, "FEWEST_RANKED", 2)
    agreement = profiles.agreement(asked, measured).set_index("score")
    assert agreement.Spearman["formality"] == pytest.approx(-1)
    assert np.isnan(agreement.Spearman["verbosity"])
