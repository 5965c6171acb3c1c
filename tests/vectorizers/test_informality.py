import numpy as np
import pytest
from scipy.stats import spearmanr

from stylelib.publishing.experiments import script
from stylelib.vectorizers import get, informality
from stylelib.vectorizers.prose import prose
from stylelib.vectorizers.sentences import sentences


def scores(*texts):
    return get("default").transform(texts)[:, 0]


def test_the_scale_suits_the_papers_register_bins():
    assert (scores("lol ok nvm. u good?", "omg thats so cool!!", "yeah idk man") > 0.66).all()
    formal = scores(
        "I wish to understand the scope of our discussion.",
        "The committee will publish its findings in due course.",
    )
    assert (formal < 0.33).all()


def test_saying_more_in_the_same_register_changes_nothing():
    once, often = scores("That was so much fun!", "That was so much fun! " * 20)
    assert often == pytest.approx(once)


def test_the_weights_are_small_plain_arrays():
    assert informality.WEIGHTS.stat().st_size < 3e6
    with np.load(informality.WEIGHTS, allow_pickle=False) as arrays:
        assert (arrays["format"], arrays["version"]) == ("stylelib.informality", 1)


@pytest.fixture
def few_ratings(tmp_path, monkeypatch):
    for genre in ("answers", "blog", "email", "news"):
        lines = [f"2.0\t2,2\tf\tThe {genre} was approved in {1990 + n} ." for n in range(12)]
        lines += [f"-2.0\t-2,-2\ti\tlol i do n't get {genre} {n}" for n in range(12)]
        lines += ["0\t\tunrated\tNobody rated this.", "-1\t-1\tt\t`` caf\xe9 '' -LRB- gon na -RRB-"]
        (tmp_path / genre).write_bytes("\r\n".join(lines).encode("cp1252"))
    monkeypatch.setattr("stylelib.datasets.locate", lambda _: tmp_path)
    return script("formality").ratings()


def test_unrated_rows_are_dropped_and_treebank_tokens_undone(few_ratings):
    assert len(few_ratings) == 4 * 25
    assert prose(few_ratings.text.iloc[-1]) == '"cafe" (gonna)'


def test_the_script_writes_a_model_that_has_learnt(few_ratings, tmp_path):
    fitting, out = script("informality_model"), tmp_path / "model.npz"
    fitting.save(fitting.train(few_ratings), out)
    texts = [sentences("lol i don't get it"), sentences("The plan was approved.")]
    chatty, formal = informality.load(out).predict(texts)
    assert formal < 0.5 < chatty


@pytest.mark.data
def test_the_shipped_model_agrees_with_people_and_comes_from_the_training_part_alone():
    ratings = script("formality").ratings()
    held_out = ratings[ratings.held_out]
    shipped = scores(*held_out.text)
    assert len(held_out) == 2_214
    assert spearmanr(shipped, -held_out.formality).statistic >= 0.75
    again = script("informality_model").train(ratings[~ratings.held_out])
    retrained = again.predict([sentences(prose(text)) for text in held_out.text])
    # The weights are kept through corrections to the sentence rules, which touch few sentences.
    assert np.abs(retrained - shipped).mean() < 0.005
