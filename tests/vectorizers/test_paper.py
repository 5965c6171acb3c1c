import socket
import sys

import numpy as np
import pytest

from stylelib.core.errors import StylelibError
from stylelib.vectorizers import get, paper, vectorize

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "lol", "my", "friend", "."]


def save_classifier(folder, labels=("formal", "informal"), seed=0, head=True):
    import torch
    import transformers

    torch.manual_seed(seed)
    config = transformers.DistilBertConfig(
        vocab_size=len(WORDS),
        dim=8,
        hidden_dim=8,
        n_layers=1,
        n_heads=1,
        max_position_embeddings=32,
        initializer_range=0.5,
        id2label=dict(enumerate(labels)),
    )
    kind = "DistilBertForSequenceClassification" if head else "DistilBertModel"
    getattr(transformers, kind)(config).save_pretrained(folder)
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    transformers.DistilBertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return get(f"paper:{folder}")


@pytest.mark.model
def test_features_worked_out_on_paper_with_no_download(tmp_path, monkeypatch):
    vectorizer = save_classifier(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", None)
    (vector,) = vectorizer.transform(["My friend is happy in the garden. I think about her."])
    # Eleven words, two sentences, 14 syllables. VADER: friend 2.2 and happy 2.7.
    sentiment = 4.9 / np.sqrt(4.9**2 + 15)
    readability = 206.835 - 1.015 * 11 / 2 - 84.6 * 14 / 11
    expected = [sentiment, 11 / 2, readability, 1 / 11, 1 / 11, 1 / 11, 7 / 11]
    assert vector[1:] == pytest.approx(expected, abs=1e-4)


@pytest.mark.model
@pytest.mark.parametrize(
    ("labels", "informal"),
    [(("Informal", "Formal"), "Informal"), (("LABEL_0", "LABEL_1"), "LABEL_1")],
)
def test_informality_is_the_classifiers_probability(tmp_path, labels, informal):
    from transformers import pipeline

    texts = ["lol", "my friend . my friend ."]
    found = save_classifier(tmp_path, labels).transform(texts)[:, 0]
    verdicts = pipeline("text-classification", str(tmp_path), top_k=None)(texts)
    expected = [one["score"] for both in verdicts for one in both if one["label"] == informal]
    assert found == pytest.approx(expected, abs=1e-5)
    assert abs(found[0] - found[1]) > 1e-3


@pytest.mark.model
def test_awkward_texts_give_finite_numbers(tmp_path):
    texts = ["", " ", "???", "👍", "\ud800", "lol " * 200]
    assert np.isfinite(save_classifier(tmp_path).transform(texts)).all()


@pytest.mark.model
def test_a_retrained_classifier_is_another_version(tmp_path):
    first = save_classifier(tmp_path, seed=1)
    before, scores = first.id, first.transform(["lol"])
    second = save_classifier(tmp_path, seed=2)
    assert (second.id.name, second.id.version != before.version) == (before.name, True)
    assert second.transform(["lol"])[0, 0] != scores[0, 0]


@pytest.mark.model
@pytest.mark.parametrize("options", [{"head": False}, {"labels": "abc"}])
def test_a_model_that_is_no_formality_classifier_is_refused(tmp_path, options):
    with pytest.raises(StylelibError, match="not a trained classifier with two labels"):
        save_classifier(tmp_path, **options).transform(["lol"])


@pytest.mark.model
def test_a_missing_classifier_says_how_to_get_it():
    with pytest.raises(StylelibError, match=r"'nobody/nothing'.*hf download"):
        get("paper:nobody/nothing").transform(["hi"])


def test_a_missing_spacy_model_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(paper, "_PIPELINE", "en_absent")
    with pytest.raises(StylelibError, match="python -m spacy download en_absent"):
        paper._pipeline.__wrapped__()


def test_a_missing_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(StylelibError, match=r"pip install .*\[models\]"):
        get("paper:nobody/nothing").transform(["hi"])


def test_a_text_past_the_limit_is_refused_before_anything_loads():
    with pytest.raises(StylelibError, match="at most 100,000"):
        get("paper").transform(["a" * 100_001])


@pytest.mark.model
def test_a_new_revision_of_a_hub_model_is_not_served_old_scores(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("STYLELIB_OFFLINE", "1")
    (repository := tmp_path / "models--acme--ranker" / "refs").mkdir(parents=True)
    for seed, commit in enumerate(("a" * 40, "b" * 40)):
        in_folder = save_classifier(repository.parent / "snapshots" / commit, seed=seed)
        (repository / "main").write_text(commit)
        found = vectorize(["lol my friend"], "paper:acme/ranker")
        np.testing.assert_allclose(found, in_folder.transform(["lol my friend"]))
