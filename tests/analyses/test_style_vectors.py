import json

import numpy as np
import pandas as pd
import pytest

from stylelib.analyses import style_vectors
from stylelib.charts import pairs
from stylelib.core.errors import StylelibError

pytestmark = pytest.mark.filterwarnings("ignore::stylelib.errors.StylelibWarning")


def log(tmp_path, *turns):
    lines = (json.dumps({"session": "a", "speaker": who, "text": text}) for who, text in turns)
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    return str(tmp_path / "log.jsonl")


@pytest.fixture
def chat(tmp_path):
    """The user's sentences have 1 and 3 words, and the bot's has 5."""
    return log(
        tmp_path, ("user", "Yes."), ("bot", "Tell me what you need."), ("user", "A red cup.")
    )


def test_word_by_word():
    assert style_vectors.word_by_word("My sister 🙂. Think!").to_numpy().tolist() == [
        [1, "my", 1, "function"],
        [1, "sister", 2, "social"],
        [2, "think", 1, "cognitive"],
    ]


def test_a_text_and_the_persona_are_placed_among_the_users(chat):
    row = (
        style_vectors.placed("One two three four.", chat)
        .set_index("feature")
        .loc["sentence_length"]
    )
    assert row.to_dict() == {"raw": 4, "mean": 2, "sd": 1, "z": 2, "persona": 5, "persona_z": 3}


def test_a_log_with_no_bot_has_no_persona(tmp_path):
    table = style_vectors.placed("Hi.", log(tmp_path, ("user", "Yes."), ("user", "A red cup.")))
    assert set(style_vectors.beside_persona(table).whose) == {"The text"}


@pytest.mark.data
def test_a_text_is_not_placed_among_another_vectorizers_vectors():
    with pytest.raises(StylelibError, match="another vectorizer"):
        style_vectors.placed("Hi.", "study")


def test_spread_is_over_the_users_turns(chat):
    table = style_vectors.spread(chat)
    row = table.set_index("feature").loc["sentence_length"]
    assert list(row[["mean", "mean_low", "mean_high", "sd", "zeros"]]) == pytest.approx(
        [2, 1.2, 2.8, 1, 0]
    )
    assert style_vectors.largest_share(pd.DataFrame({"feature": ["a", "b"], "sd": [1, 3]})) == (
        "b",
        0.9,
    )


def test_a_constant_feature_has_no_correlation_and_no_cell(chat):
    table = style_vectors.correlations(chat)
    r = table.set_index(["first", "second"]).r
    assert r["sentence_length", "readability"] == pytest.approx(-1)
    assert np.isnan(r["sentence_length", "social"])
    (cells,) = pairs.correlations(table).to_dict()["datasets"].values()
    assert len(cells) == r.notna().sum() < 28


def test_the_strongest_pairs_go_by_size_whatever_the_sign():
    rows = [("a", "b", 0.2, "x"), ("a", "c", -0.5, "x"), ("a", "b", 0.1, "y"), ("a", "c", 0, "y")]
    table = pd.DataFrame(rows, columns=["first", "second", "r", "dataset"])
    assert style_vectors.strongest(table, 1).to_numpy().tolist() == [["a and c", -0.5, 0]]


@pytest.mark.data
def test_agreement_and_calibration_cover_the_held_out_sentences():
    agreement, calibration = style_vectors.agreement(), style_vectors.calibration()
    assert agreement.sentences[0] == agreement.sentences[1:].sum() == calibration.sentences.sum()
    assert agreement.default_low[0] < 0.75 <= agreement["default"][0] < agreement.default_high[0]
    assert (calibration.share - calibration.informality).abs().max() < 0.1
