import io

import numpy as np
import pandas as pd
import pytest

import stylelib as sl
from tests.report.desks import desk

pytestmark = pytest.mark.filterwarnings("ignore::stylelib.StylelibWarning")


def test_each_direction_finds_its_own_follower():
    """One side picks a tone at each turn, and the other copies the turn before."""
    said = [row["text"] for row in desk({"": "erratic"}, 60) if row["role"] == "bot"]
    for leader, copier in (("user", "bot"), ("bot", "user")):
        rows = [
            {"session": at // 5, "role": role, "text": text}
            for at, text in enumerate(said[:250])
            for role in (leader, copier)
        ]
        means = sl.scores(rows).mean(numeric_only=True)
        assert means[[f"{copier}_synchrony", f"{copier}_reciprocal_lsm", "lsm"]].min() > 0.999
        assert means[f"{copier}_following"] > 0.8
        assert means[f"{leader}_following"] == pytest.approx(0, abs=0.1)
        assert means[f"{copier}_coordination"] > means[f"{leader}_coordination"] + 0.1


def test_a_row_a_conversation_keeps_the_logs_columns_fit_for_statistics(cli, tmp_path):
    rows = [
        row | {"lsm": "theirs", "zip": "01234", "release": ("1.1", "1.10")[row["arm"] == "a"]}
        for row in desk({"a": "mirror", "b": "formal"}, 30, rating=lambda _, r: r.randint(-2, 2))
    ]
    rows.insert(0, {"ticket": "T0", "role": "user", "text": "anyone there?", "arm": "=1+1"})
    pd.DataFrame(rows, dtype=str).to_csv(path := tmp_path / "chats.csv", index=False)
    status, out, _ = cli("scores", path, "--format", "csv")
    table = pd.read_csv(io.StringIO(out), dtype={"zip": str, "release": str})
    assert (status, len(table), table.rating.min()) == (0, 31, -2)
    assert table.loc[0, ["session", "arm", "user_words", "bot_turns"]].tolist() == [
        "T0",
        "'=1+1",
        2,
        0,
    ]
    assert table.loc[1, ["log_lsm", "zip", "release"]].tolist() == ["theirs", "01234", "1.10"]
    observed = sl.observe(sl.load(path)).sessions.coherence
    assert table.bot_coherence.tolist() == pytest.approx([np.nan, *observed], nan_ok=True)


@pytest.mark.parametrize(("name", "rows", "has_words"), [("duo", 314, True), ("study", 162, False)])
def test_a_data_set_needs_no_text(name, rows, has_words, no_data):
    table = sl.scores(name)
    assert (len(table), "lsm" in table) == (rows, has_words)
    assert ("Gonzales" in sl.methods(table)) == has_words
    assert len(sl.scores(name, sample=5)) == 5


def test_a_log_with_no_reply_is_refused():
    with pytest.raises(sl.StylelibError, match="nothing to score"):
        sl.scores([{"session": 1, "role": "user", "text": "hi"}])
