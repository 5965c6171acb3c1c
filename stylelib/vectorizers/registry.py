"""From what a caller gave as `vectorizer=` to the vectorizer, its id and its features."""

import hashlib
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from stylelib.core.dialogue import DEFAULT_VECTORIZER, FEATURES, LIGHT_VECTORIZER, VectorizerId
from stylelib.core.errors import require_choice

if TYPE_CHECKING:
    from stylelib.vectorizers.base import Vectorizer


class Transformer(Protocol):
    """A scikit-learn transformer from texts to named columns."""

    def transform(self, X: Any, /) -> Any: ...


NameOrTransformer = str | Transformer
NAMES = ("default", "light", "paper")
# These are known without the second that scikit-learn takes to import.
_KNOWN = {known.name: known for known in (DEFAULT_VECTORIZER, LIGHT_VECTORIZER)}
# Saved spaces go by the numbers that these get, so they must never change.
_PROBES = [
    "ok",
    "LOL that's sooo good!!! 😂 can't wait, u free at 9?",
    "Dear Dr. Lee,\nI regret that the report (2 pages) is late. We think, however, it is sound...",
]


def get(vectorizer: NameOrTransformer = "default") -> "Vectorizer":
    """The vectorizer of that name: `default`, `light`, `paper` or `paper:CLASSIFIER`.

    A vectorizer is returned as it is, and any other scikit-learn transformer is wrapped in one.
    """
    from stylelib.vectorizers.base import Adapted, Vectorizer
    from stylelib.vectorizers.default import DefaultVectorizer
    from stylelib.vectorizers.light import LightVectorizer
    from stylelib.vectorizers.paper import PaperVectorizer

    if not isinstance(vectorizer, str):
        return vectorizer if isinstance(vectorizer, Vectorizer) else Adapted(vectorizer)
    if vectorizer.startswith("paper:"):
        return PaperVectorizer(vectorizer.removeprefix("paper:"))
    require_choice("vectorizer", vectorizer, NAMES)
    kinds = {"default": DefaultVectorizer, "light": LightVectorizer, "paper": PaperVectorizer}
    made: Vectorizer = kinds[vectorizer]()
    return made


def identify(vectorizer: NameOrTransformer) -> VectorizerId:
    """The name and version that a space records.

    With no version of its own, it gets a hash of its columns and of what it makes of three texts.
    """
    if isinstance(vectorizer, str) and vectorizer in _KNOWN:
        return _KNOWN[vectorizer]
    made = get(vectorizer)
    if has_version(made):
        return VectorizerId(*made.id)
    # Rounded, as the last bits differ between machines. Adding zero makes 0.0 of -0.0.
    numbers = (np.round(made.checked_measure(_PROBES), 4) + 0.0).tolist()
    digest = hashlib.sha256(repr([feature_names(made), numbers]).encode()).hexdigest()
    return VectorizerId(made.id if isinstance(made.id, str) else type(made).__name__, digest[:12])


def feature_names(vectorizer: NameOrTransformer) -> tuple[str, ...]:
    """The name of each column that a vectorizer gives."""
    if isinstance(vectorizer, str):
        return FEATURES
    return tuple(map(str, get(vectorizer).get_feature_names_out()))


def has_version(vectorizer: NameOrTransformer) -> bool:
    """Whether its vectors may be kept. Without a version, an edit could pass unnoticed."""
    if isinstance(vectorizer, str):
        return True
    made = get(vectorizer)
    inherited = made.id in _KNOWN.values() and feature_names(made) != FEATURES
    return not (isinstance(made.id, str) or inherited)
