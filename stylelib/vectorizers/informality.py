"""Informality from 0 to 1: a linear model of people's ratings, applied to each sentence.

Its inputs are hashed character n-grams and words, weighted by tf-idf, and some surface counts.
The book's `experiments/informality_model.py` fits it.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylelib.core import storage
from stylelib.core.geometry import Array, Indices
from stylelib.vectorizers.sentences import Counts, Sentence

WEIGHTS = Path(__file__).with_name("informality.npz")
FORMAT = ("informality", 1)

_BITS = 17
COLUMNS = 2 << _BITS  # One block of columns for characters, and one for words.
_MIX = np.uint64(0x9E3779B97F4A7C15)
_TOKEN = re.compile(rb"[\w']+|[^\w\s]+")
# No rated sentence is much longer, and memory stays bounded on one that never ends.
_MOST_CHARACTERS = 1_000


class Terms(NamedTuple):
    """A sparse matrix with a row for each sentence."""

    rows: Indices
    columns: Indices
    values: Array


@lru_cache(maxsize=1 << 15)
def _hashed(piece: bytes) -> tuple[int, ...]:
    return tuple(map(zlib.crc32, _TOKEN.findall(piece.lower())))


def term_counts(sentences: list[Sentence]) -> Terms:
    """How often each hashed term occurs: character 1- to 4-grams, words, and pairs of words."""
    texts = [f" {sentence.text[:_MOST_CHARACTERS]} ".encode() for sentence in sentences]
    tokens = [list(chain.from_iterable(map(_hashed, text.split()))) for text in texts]
    characters = np.frombuffer(b"".join(texts), dtype=np.uint8)
    words = np.fromiter(chain.from_iterable(tokens), dtype=np.uint64)
    keys = [
        *_ngram_keys(characters, [len(text) for text in texts], longest=4, first_column=0),
        *_ngram_keys(words, [len(row) for row in tokens], longest=2, first_column=COLUMNS // 2),
    ]
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return Terms(distinct >> (_BITS + 1), distinct & (COLUMNS - 1), counts.astype(np.float64))


def _ngram_keys(
    symbols: NDArray[np.uint8] | NDArray[np.uint64],
    lengths: list[int],
    *,
    longest: int,
    first_column: int,
) -> list[Indices]:
    """For each n, the n-grams that lie within one row, as row × COLUMNS + column."""
    starts = np.repeat(np.arange(len(lengths)) * COLUMNS + first_column, lengths)
    hashes = np.ones(len(symbols), dtype=np.uint64)
    keys = []
    for extra in range(min(longest, len(symbols))):
        count = len(symbols) - extra
        hashes = (hashes[:count] + symbols[extra:]) * _MIX
        hashes ^= hashes >> np.uint64(29)
        columns = ((hashes * _MIX) >> np.uint64(64 - _BITS)).view(np.int64)
        keys.append((starts[:count] + columns)[starts[:count] == starts[extra:]])
    return keys


def tf_idf(counts: Terms, idf: Array) -> Terms:
    """Weighted terms, with each sentence's characters and its words each of length 1."""
    values = np.sqrt(counts.values) * idf[counts.columns]
    block = 2 * counts.rows + (counts.columns >> _BITS)
    return counts._replace(values=values / np.sqrt(np.bincount(block, values * values))[block])


def surface(sentences: list[Sentence]) -> Array:
    """A row of bounded surface measures for each sentence."""
    rows = chain.from_iterable(sentence.counts + _marks(sentence.text) for sentence in sentences)
    table = np.fromiter(rows, dtype=np.float64).reshape(len(sentences), -1)
    counts, marks = np.hsplit(table, [len(Counts._fields)])
    words = counts[:, :1]
    per_word = np.minimum(counts[:, _RATES] / np.maximum(words, 1), _MOST_PER_WORD)
    present = counts[:, _STYLE_COUNTS] > 0
    return np.hstack([np.log1p(np.minimum(words, _LENGTHS)), per_word, present, marks])


# Too few rated sentences have a face to learn more than that there is one.
_RATES = slice(Counts._fields.index("syllables"), Counts._fields.index("faces"))
_MOST_PER_WORD = np.array(
    [{"syllables": 2.5, "letters": 8}.get(n, 1) for n in Counts._fields[_RATES]]
)
_STYLE_COUNTS = slice(Counts._fields.index("long_words"), None)
_LENGTHS = np.array([4, 8, 16, 32, 60])


def _marks(text: str) -> tuple[bool, ...]:
    return (
        text[0].islower(),
        text.islower(),
        text.isupper(),
        text[-1] == ".",
        text[-1].isalnum(),
        "!" in text,
        "?" in text,
        ".." in text,
        "!!" in text or "??" in text or "?!" in text,
        "," in text,
        '"' in text,
        " i " in text,
    )


def shares(texts: list[list[Sentence]]) -> tuple[Indices, Array]:
    """For each sentence, the position of its text, and its share of that text's words."""
    owner = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    words = np.array([sentence.counts.words or 1 for text in texts for sentence in text])
    return owner, words / np.bincount(owner, words)[owner]


@dataclass(frozen=True, eq=False)
class InformalityModel:
    """Weights that give the log-odds that people rate a sentence as informal."""

    idf: Array
    term_weights: Array
    surface_weights: Array
    intercept: Array

    def predict(self, texts: list[list[Sentence]]) -> Array:
        """Informality for each text: 0.5 for an empty one.

        The model has seen only sentences, and would take a long chatty message for a formal one.
        So sentences are scored apart, and their log-odds averaged by length.
        """
        sentences = [sentence for text in texts for sentence in text]
        if not sentences:
            return np.full(len(texts), 0.5)
        rows, columns, values = tf_idf(term_counts(sentences), self.idf)
        # No matrix product: its rounding would depend on what else is in the batch.
        scores = (surface(sentences) * self.surface_weights).sum(axis=1) + self.intercept
        scores += np.bincount(rows, values * self.term_weights[columns])
        owner, share = shares(texts)
        informality: Array = 1 / (1 + np.exp(-np.bincount(owner, share * scores, len(texts))))
        return informality


def load(path: storage.PathLike) -> InformalityModel:
    with np.load(path, allow_pickle=False) as file:
        document = {name: file[name] for name in file}
    document |= {name: document[name].item() for name in ("format", "version")}
    with storage.opened(*FORMAT, document) as arrays:
        names = InformalityModel.__dataclass_fields__
        return InformalityModel(*(arrays[name].astype(np.float64) for name in names))


@cache
def shipped() -> InformalityModel:
    return load(WEIGHTS)
