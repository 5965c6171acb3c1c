"""The study, the public corpora and your own logs, in the one shape that replay reads."""

from stylelib.datasets.corpora import formality_ratings, told_feelings
from stylelib.datasets.loading import conversations, function_words, load
from stylelib.datasets.locating import locate
from stylelib.datasets.registry import CORPORA, NAMES
from stylelib.datasets.shipped import duo_ratings, fingerprint, published
from stylelib.datasets.study import study_model_runs, study_turns

__all__ = [
    "CORPORA",
    "NAMES",
    "conversations",
    "duo_ratings",
    "fingerprint",
    "formality_ratings",
    "function_words",
    "load",
    "locate",
    "published",
    "study_model_runs",
    "study_turns",
    "told_feelings",
]
