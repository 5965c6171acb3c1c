"""The four cheap features with which the paper's Table 9 was made."""

import re

import numpy as np

from stylelib.core.dialogue import LIGHT_VECTORIZER
from stylelib.core.geometry import Array
from stylelib.vectorizers.base import Vectorizer
from stylelib.vectorizers.readability import flesch
from stylelib.vectorizers.words import word_lists

_LISTS = word_lists("light")
_VOWEL_RUN = re.compile("[aeiouy]+")


class LightVectorizer(Vectorizer):
    """Informality, sentence length, readability and function words; the other four are 0.

    It is crude on purpose: a word is whatever lies between spaces, punctuation and all.
    """

    id = LIGHT_VECTORIZER

    def measure(self, texts: list[str]) -> Array:
        return np.array([_features(text.lower().strip()) for text in texts])


def _features(text: str) -> list[float]:
    words = text.split()
    if not words:
        return [0.0] * 8
    lively = text.count("!") + text.count("?")
    sentences = lively + text.count(".") + (text[-1] not in ".!?")
    syllables = sum(len(_VOWEL_RUN.findall(word)) or 1 for word in words)
    personal = sum(word in _LISTS["personal"] for word in words) / len(words)
    informality = lively / sentences + personal
    function_words = sum(word in _LISTS["function_words"] for word in words) / len(words)
    readability = flesch(len(words), sentences, syllables)
    return [informality, 0.0, len(words) / sentences, readability, 0.0, 0.0, 0.0, function_words]
