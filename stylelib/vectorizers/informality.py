"""Informality from 0 to 1: a linear model of rated sentences and chat, applied to each sentence.

Its inputs are hashed character n-grams and words, weighted by tf-idf, and some surface counts.
The book's `experiments/informality_model.py` fits it. Version 1 had seen no chat, and its weights
stay for what users stored under it.
"""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylelib.core import storage
from stylelib.core.errors import require_choice
from stylelib.core.geometry import Array, Indices
from stylelib.vectorizers.sentences import Counts, Split

WEIGHTS = {version: Path(__file__).with_name(f"informality_{version}.npz") for version in "12"}
FORMAT = ("informality", 1)

_BITS = 17
COLUMNS = 2 << _BITS  # One block of columns for characters, and one for words.
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FACE = np.uint32(zlib.crc32(b":)")).tobytes()
# No rated sentence is much longer, and memory stays bounded on one that never ends.
_MOST_CHARACTERS = 1_000


class Terms(NamedTuple):
    """A sparse matrix with a row for each sentence."""

    rows: Indices
    columns: Indices
    values: Array


def wordings_of(split: Split) -> list[str]:
    """Each sentence without its emoji and emoticons, of which the model is given only the count."""
    return [
        " ".join([p.text for p in pieces if not p.is_face]) or ":)" for pieces in split.sentences
    ]


def term_counts(split: Split, wordings: list[str]) -> Terms:
    """How often each hashed term occurs: character 1- to 4-grams, words, and pairs of words."""
    texts = [f" {text[:_MOST_CHARACTERS]} ".encode() for text in wordings]
    hashes = [b"".join([piece.hashes for piece in pieces]) or _FACE for pieces in split.sentences]
    characters = np.frombuffer(b"".join(texts), dtype=np.uint8)
    words = np.frombuffer(b"".join(hashes), dtype=np.uint32)
    keys = [
        *_ngram_keys(characters, [len(text) for text in texts], longest=4, first_column=0),
        *_ngram_keys(
            words, [len(row) // 4 for row in hashes], longest=2, first_column=COLUMNS // 2
        ),
    ]
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return Terms(distinct >> (_BITS + 1), distinct & (COLUMNS - 1), counts.astype(np.float64))


def _ngram_keys(
    symbols: NDArray[np.uint8] | NDArray[np.uint32],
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


def surface(split: Split, wordings: list[str]) -> Array:
    """A row of bounded surface measures for each sentence."""
    counts = split.counts
    words, listed = counts[:, :1], counts[:, _LISTED]
    rates = counts / np.maximum(words, 1)
    return np.hstack(
        [
            np.log1p(np.minimum(words, _LENGTHS)),
            np.minimum(rates[:, _RATES], _MOST_PER_WORD),
            counts[:, _PRESENT] > 0,
            np.frombuffer(b"".join([bytes(_marks(text)) for text in wordings]), bool).reshape(
                len(counts), -1
            ),
            np.sqrt(np.minimum(listed, 4)),
            np.sqrt(rates[:, _LISTED]),
            # One "lol" or one face colours the whole message.
            *(
                np.bincount(split.owner, marks)[split.owner, None] > 0
                for marks in counts.T[_CASUAL]
            ),
        ]
    )


# Too few rated sentences have a face to learn more than that there is one.
_RATES = slice(Counts._fields.index("syllables"), Counts._fields.index("faces"))
_MOST_PER_WORD = np.array(
    [{"syllables": 2.5, "letters": 8}.get(n, 1) for n in Counts._fields[_RATES]]
)
_PRESENT = slice(Counts._fields.index("long_words"), Counts._fields.index("slang"))
_LISTED = slice(Counts._fields.index("slang"), None)
_CASUAL = slice(Counts._fields.index("faces"), Counts._fields.index("formal"))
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


def shares(split: Split) -> Array:
    """Each sentence's share of its text's words."""
    words: Array = np.maximum(split.counts[:, 0], 1)
    return words / np.bincount(split.owner, words)[split.owner]


@dataclass(frozen=True, eq=False)
class InformalityModel:
    """Weights that give a sentence a score, which a logistic curve takes to between 0 and 1."""

    idf: Array
    term_weights: Array
    surface_weights: Array
    intercept: Array

    def predict(self, split: Split) -> Array:
        """Informality for each text: 0.5 for an empty one."""
        informality: Array = 1 / (1 + np.exp(-self.score(split)))
        return informality

    def score(self, split: Split) -> Array:
        """Each text's place on the scale of the ratings.

        Sentences are scored apart and averaged by length, so that saying more changes nothing.
        """
        if not (wordings := wordings_of(split)):
            return np.zeros(len(split.texts))
        rows, columns, values = tf_idf(term_counts(split, wordings), self.idf)
        # A measure that a model does not know comes after those that it does.
        known = surface(split, wordings)[:, : len(self.surface_weights)]
        # No matrix product: its rounding would depend on what else is in the batch.
        scores = (known * self.surface_weights).sum(axis=1) + self.intercept
        scores += np.bincount(rows, values * self.term_weights[columns])
        return np.bincount(split.owner, shares(split) * scores, len(split.texts)).astype(float)


@cache
def load(path: Path) -> InformalityModel:
    with np.load(path, allow_pickle=False) as file:
        document = {name: file[name] for name in file}
    document |= {name: document[name].item() for name in ("format", "version")}
    with storage.opened(*FORMAT, document) as arrays:
        names = InformalityModel.__dataclass_fields__
        return InformalityModel(*(arrays[name] for name in names))


def shipped(version: str) -> InformalityModel:
    require_choice("version of the informality model", version, WEIGHTS)
    return load(WEIGHTS[version])
