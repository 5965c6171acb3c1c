"""The study, the public corpora and your own logs, in the one shape that replay reads."""

from stylelib.datasets.corpora import duo_ratings, formality_ratings, told_feelings
from stylelib.datasets.loading import conversations, load
from stylelib.datasets.locating import locate
from stylelib.datasets.named import fingerprint
from stylelib.datasets.registry import CORPORA, NAMES
from stylelib.datasets.study import study_model_runs, study_turns

__all__ = [
    "CORPORA",
    "NAMES",
    "conversations",
    "duo_ratings",
    "fingerprint",
    "formality_ratings",
    "load",
    "locate",
    "study_model_runs",
    "study_turns",
    "told_feelings",
]
