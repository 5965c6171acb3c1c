import numpy as np
import pytest
from scipy.stats import spearmanr

from stylelib.publishing.experiments import script
from stylelib.vectorizers import breezy, get, informality
from stylelib.vectorizers.prose import prose
from stylelib.vectorizers.sentences import split

RATED = script("rated_text")


def scores(*texts):
    return get("default").transform(texts)[:, 0]


def test_the_scale_suits_the_papers_register_bins():
    casual = scores(
        "lol ok nvm. u good?",
        "Yo, dude, where the heck is my package?",
        "I have been sitting on this bloody train for three hours because some idiot at your "
        "company could not be arsed to check the damn timetable before selling me a ticket.",
    )
    plain = scores("Where is my order?", "Thanks.", "ok", "Why?", "i no can find the my ticket")
    formal = scores(
        "I concur.",
        "Might I enquire as to the fee?",
        "The committee will publish its findings in due course.",
    )
    assert formal.max() < 0.33 < plain.min() <= plain.max() < 0.66 < casual.min()


def test_saying_more_in_the_same_register_changes_nothing():
    once, often = scores("That was so much fun lol!", "That was so much fun lol! " * 20)
    assert often == pytest.approx(once)


@pytest.mark.parametrize("path", [*informality.WEIGHTS.values(), breezy.WEIGHTS])
def test_the_weights_are_small_plain_arrays(path):
    assert path.stat().st_size < 1e6
    with np.load(path, allow_pickle=False) as arrays:
        assert (arrays["format"], arrays["version"]) == ("stylelib.informality", 1)


def test_unrated_rows_are_dropped_and_treebank_tokens_undone(tmp_path, monkeypatch):
    for genre in ("answers", "blog", "email", "news"):
        lines = ["0\t\tu\tNobody rated this .", "-1.0\t-1\tt\t`` caf\xe9 '' -LRB- gon na -RRB-"]
        (tmp_path / genre).write_bytes("\r\n".join(lines).encode("cp1252"))
    monkeypatch.setattr("stylelib.datasets.locate", lambda _: tmp_path)
    found = RATED.sentences()
    assert [*zip(found.text.map(prose), found.informality, strict=True)] == [
        ('"cafe" (gonna)', 1)
    ] * 4


def test_the_split_does_not_depend_on_tokenisation():
    names = [f"Al{'a' * count}" for count in range(200)]
    tokenised = [RATED.is_held_out(f"`` {name} did n't go -LRB- why ? -RRB- ''") for name in names]
    assert tokenised == [RATED.is_held_out(f"“{name} didn’t go (why?)”") for name in names]
    assert 25 < sum(tokenised) < 55


def test_the_held_out_writing_shares_no_topic_and_no_chat_with_the_rest():
    triples = RATED.triples()
    assert (triples.groupby("group").held_out.nunique() == 1).all()
    assert RATED.written("customers").merge(RATED.written("customers_held_out")).empty


@pytest.mark.data
def test_the_shipped_model_agrees_with_people_and_comes_from_the_training_part_alone(tmp_path):
    held_out, fitting = RATED.sentences().query("held_out"), script("informality_model")
    shipped = scores(*held_out.text)
    assert spearmanr(shipped, held_out.informality).statistic >= 0.70
    training = fitting.training_part()
    assert not training.held_out.any()
    assert training.text.notna().all(), "every label finds its turn"
    fitting.save(fitting.train(training), tmp_path / "again.npz")
    again = informality.load(tmp_path / "again.npz").predict(split(held_out.text))
    np.testing.assert_allclose(again, shipped, atol=0.002)


@pytest.mark.data
def test_the_shipped_model_of_breeziness_is_its_scripts():
    said = split(RATED.written("customers_held_out").second)
    again, shipped = script("breezy_model").train(), informality.load(breezy.WEIGHTS)
    np.testing.assert_allclose(again.score(said), shipped.score(said), atol=0.01)
