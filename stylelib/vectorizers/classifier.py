"""A transformers formality classifier, from a folder or the Hugging Face hub."""

import hashlib
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from stylelib.core.errors import StylelibError, import_extra
from stylelib.core.geometry import Array
from stylelib.core.pretrained import pretrained

_MOST_TOKENS = 512
_pretrained = partial(
    pretrained,
    what="the formality classifier",
    remedy="Name it as paper:NAME_OR_FOLDER. The default vectorizer needs no download.",
)


class Classifier:
    def __init__(self, source: str) -> None:
        self._torch = import_extra("torch", "models")
        self._model, loading = _pretrained(
            "AutoModelForSequenceClassification",
            source,
            output_loading_info=True,
        )
        labels = [label.lower() for _, label in sorted(self._model.config.id2label.items())]
        # Given a model with no classification head, transformers makes one up at random.
        if loading["missing_keys"] or len(labels) != 2:
            raise StylelibError(
                f"{source} is not a trained classifier with two labels. Name one that tells formal "
                "text from informal."
            )
        self._informal = labels.index("informal") if "informal" in labels else 1
        self._tokenizer = _pretrained("AutoTokenizer", source)
        positions = getattr(self._model.config, "max_position_embeddings", _MOST_TOKENS)
        self._most_tokens = min(_MOST_TOKENS, positions, self._tokenizer.model_max_length)

    def informality(self, texts: list[str]) -> Array:
        """The probability of the label `informal`, or of the second if neither is so named."""
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, max_length=self._most_tokens, return_tensors="pt"
        )
        with self._torch.inference_mode():
            logits = self._model(**inputs).logits
        return np.array(logits.double().softmax(dim=-1)[:, self._informal].tolist())


def load(source: str) -> Classifier:
    return _load(source, fingerprint(source))


@lru_cache(maxsize=2)
def _load(source: str, _fingerprint: str) -> Classifier:
    return Classifier(source)


def fingerprint(source: str) -> str:
    """A hash of a folder's files, so that a retrained model is a new version. Empty for a name."""
    folder = Path(source).expanduser()
    if not (source and folder.is_dir()):
        return ""
    files = sorted(p for p in folder.iterdir() if p.suffix in (".json", ".safetensors", ".txt"))
    digests = b"".join(_digest(file, file.stat().st_mtime_ns) for file in files)
    return hashlib.sha256(digests).hexdigest()[:12]


@cache
def _digest(path: Path, _modified: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
