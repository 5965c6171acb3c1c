import copy
import shutil
import sys

import numpy as np
import pytest

from stylelib.core.errors import StylelibError
from stylelib.vectorizers import embeddings

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "sat", "dog", "ran"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A real encoder with random weights and room for 16 tokens: its folder, and itself."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=8,
        max_position_embeddings=16,
    )
    network = transformers.BertModel(config).eval()
    network.save_pretrained(folder)
    transformers.BertTokenizer({word: at for at, word in enumerate(WORDS)}).save_pretrained(folder)
    return str(folder), network


@pytest.mark.model
def test_an_embedding_is_the_mean_of_its_own_tokens_whatever_shares_its_batch(tiny):
    import torch

    folder, network = tiny
    expected = network(torch.tensor([[2, 5, 6, 3]])).last_hidden_state[0].mean(0).detach()
    found = embeddings.embed(["the dog ran the cat sat", "the cat", "dog", "the cat"], folder)
    assert found[1] == pytest.approx(expected.numpy(), abs=1e-5)
    assert found[3] == pytest.approx(found[1])


@pytest.mark.model
def test_a_long_text_is_cut_at_the_models_limit(tiny):
    long, cut = embeddings.embed(["cat " * 14 + "dog " * 500, "cat " * 14], tiny[0])
    assert long == pytest.approx(cut, abs=1e-5)


@pytest.mark.model
def test_a_blank_text_has_no_similarity(tiny):
    found = embeddings.similarity(["the cat", " ", "dog"], ["the cat", "dog", ""], tiny[0])
    assert found == pytest.approx([1, np.nan, np.nan], nan_ok=True)
    assert embeddings.embed([], tiny[0]).shape == (0, 8)


@pytest.mark.model
def test_pickled_weights_are_refused(tiny, tmp_path):
    import torch

    folder = shutil.copytree(tiny[0], tmp_path / "pickled")
    (folder / "model.safetensors").unlink()
    torch.save(tiny[1].state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(StylelibError, match="safetensors weights"):
        embeddings.embed(["cat"], str(folder))


@pytest.mark.model
def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(StylelibError, match=tmp_path.name):
        embeddings.embed(["cat"], str(tmp_path))


@pytest.mark.model
def test_minilm_goes_by_meaning_and_not_by_style():
    formal = "I regret to inform you that the train has been delayed."
    others = ["ugh sry the train's late lol", "I am pleased to inform you that the soup is served."]
    same_meaning, same_style = embeddings.similarity([formal] * 2, others, embeddings.MINILM)
    assert same_meaning > same_style + 0.1


def test_texts_must_come_in_pairs():
    with pytest.raises(StylelibError, match="2 and 1"):
        embeddings.similarity(["a", "b"], ["c"], embeddings.MINILM)


def test_without_torch_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(StylelibError, match="`models` extra"):
        embeddings.embed(["cat"], embeddings.MINILM)


@pytest.mark.model
def test_weights_saved_in_half_precision_are_loaded_in_full(tiny, tmp_path):
    shutil.copytree(tiny[0], tmp_path, dirs_exist_ok=True)
    copy.deepcopy(tiny[1]).half().save_pretrained(tmp_path)
    assert str(embeddings._load(str(tmp_path))[1].dtype) == "torch.float32"
