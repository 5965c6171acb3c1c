"""Sentence embeddings from any transformers encoder, as the mean of its tokens' states."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from stylelib.core.errors import StylelibError, checked, import_extra
from stylelib.core.geometry import Array, cosine
from stylelib.core.pretrained import pretrained

# A small model of meaning, not of style. The paper's is StyleDistance/styledistance.
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 32
# Some tokenizers state no limit. Every common encoder has room for this many.
_MOST_TOKENS = 512


def similarity(texts_a: Iterable[str], texts_b: Iterable[str], model: str = MINILM) -> Array:
    """The cosine between the embeddings of each pair of texts; NaN where either is blank."""
    a, b = list(checked(texts_a)), list(checked(texts_b))
    if len(a) != len(b):
        raise StylelibError(f"Texts are compared in pairs, but there are {len(a)} and {len(b)}.")
    vectors = embed([*a, *b], model)
    return cosine(vectors[: len(a)], vectors[len(a) :])


def embed(texts: Iterable[str], model: str) -> Array:
    """A row for each text; NaN for a blank one. `model` is a folder, or a name on the hub.

    A text is cut at the model's limit, or at 512 tokens. The text stays on this machine.
    """
    given = list(checked(texts))
    tokenizer, network = _load(model)
    # Texts of like length share a batch, so that little of it is padding.
    distinct = sorted(dict.fromkeys(text for text in given if text.strip()), key=len)
    found: dict[str, Array] = {}
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        output, mask = run_encoder(tokenizer, network, batch)
        states, real = output.last_hidden_state, mask.unsqueeze(-1)
        found.update(zip(batch, ((states * real).sum(1) / real.sum(1)).numpy(), strict=True))
    blank = np.full(network.config.hidden_size, np.nan)
    return np.array([found.get(text, blank) for text in given], float).reshape(-1, len(blank))


def run_encoder(tokenizer: Any, network: Any, texts: list[str]) -> tuple[Any, Any]:
    """A network's output for texts cut to its limit, and the mask of tokens that are no padding."""
    torch = import_extra("torch", "models")
    positions = getattr(network.config, "max_position_embeddings", _MOST_TOKENS)
    limit = min(_MOST_TOKENS, positions, tokenizer.model_max_length)
    tokens = tokenizer(texts, padding=True, truncation=True, max_length=limit, return_tensors="pt")
    with torch.inference_mode():
        return network(**tokens), tokens["attention_mask"]


@lru_cache(maxsize=1)
def _load(model: str) -> tuple[Any, Any]:
    network, tokenizer = (
        pretrained(part, model, what="the embedding model", remedy=f"{MINILM} is one.")
        for part in ("AutoModel", "AutoTokenizer")
    )
    if network.config.is_encoder_decoder or tokenizer.pad_token is None:
        raise StylelibError(f"{model!r} is not a sentence encoder. Try {MINILM}.")
    return tokenizer, network.eval()
