"""From text to raw style features: the paper's eight, or any of your own.

Importing this package is cheap: scikit-learn and spaCy load with the first vectorizer.
"""

from stylelib.vectorizers.bulk import vectorize
from stylelib.vectorizers.embeddings import MINILM, similarity
from stylelib.vectorizers.habits import HABITS, typing_habits
from stylelib.vectorizers.matching import (
    count_function_words,
    function_words_only,
    habit_matching,
    lsm,
    lsm_from_counts,
)
from stylelib.vectorizers.registry import NAMES, feature_names, get, identify
from stylelib.vectorizers.sentences import word_by_word
from stylelib.vectorizers.upset import is_upset

__all__ = [
    "HABITS",
    "MINILM",
    "NAMES",
    "count_function_words",
    "feature_names",
    "function_words_only",
    "get",
    "habit_matching",
    "identify",
    "is_upset",
    "lsm",
    "lsm_from_counts",
    "similarity",
    "typing_habits",
    "vectorize",
    "word_by_word",
]
