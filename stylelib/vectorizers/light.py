"""The four cheap features with which the paper's Table 9 was made."""

import re

import numpy as np

from stylelib.core.dialogue import LIGHT_VECTORIZER, VectorizerId
from stylelib.core.geometry import Array
from stylelib.vectorizers.base import Vectorizer
from stylelib.vectorizers.readability import flesch

# Written once, and not tuned to the paper's tables. The artifact's own list differs a little.
_FUNCTION_WORDS = frozenset(
    """
    i me you he him she her it we us they them
    a an the
    in on at to of for with by from about as into over under after before between through
    during without against among up down out off
    am is are was were be been being have has had do does did
    can could will would shall should may might must
    and or but so yet if because although though while when than unless since until
    no not never nor neither
    """.split()
)
_PERSONAL = frozenset({"i", "you", "u", "im", "i'm", "you're"})
_VOWEL_RUN = re.compile("[aeiouy]+")


class LightVectorizer(Vectorizer):
    """Informality, sentence length, readability and function words; the other four are 0.

    It is crude on purpose: a word is whatever lies between spaces, punctuation and all.
    """

    @property
    def id(self) -> VectorizerId:
        return LIGHT_VECTORIZER

    def measure(self, texts: list[str]) -> Array:
        return np.array([_features(text.lower().strip()) for text in texts])


def _features(text: str) -> list[float]:
    words = text.split()
    if not words:
        return [0.0] * 8
    lively = text.count("!") + text.count("?")
    sentences = lively + text.count(".") + (text[-1] not in ".!?")
    syllables = sum(len(_VOWEL_RUN.findall(word)) or 1 for word in words)
    informality = lively / sentences + sum(word in _PERSONAL for word in words) / len(words)
    function_words = sum(word in _FUNCTION_WORDS for word in words) / len(words)
    readability = flesch(len(words), sentences, syllables)
    return [informality, 0.0, len(words) / sentences, readability, 0.0, 0.0, 0.0, function_words]
