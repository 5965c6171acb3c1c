"""Words and sentences: the one count that every feature of the default vectorizer shares.

A text is cut at spaces into pieces, and each distinct piece is tokenised and looked up once.
Chat repeats its pieces so much that this is most of the vectorizer's speed.
"""

import re
import threading
from enum import Enum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pandas as pd

from stylelib.core.dialogue import FEATURES
from stylelib.vectorizers.emoji import EMOJI, EMOTICON
from stylelib.vectorizers.function_words import is_function_word, parts
from stylelib.vectorizers.lexicons import kinds
from stylelib.vectorizers.prose import prose as as_prose
from stylelib.vectorizers.readability import syllables
from stylelib.vectorizers.words import word_lists


class Counts(NamedTuple):
    words: int = 0
    syllables: int = 0
    social: int = 0
    cognitive: int = 0
    affective: int = 0
    function_words: int = 0
    letters: int = 0
    long_words: int = 0
    contractions: int = 0
    capitalised: int = 0
    shouted: int = 0
    numbers: int = 0
    first_person: int = 0
    second_person: int = 0
    faces: int = 0


class Stop(Enum):
    """Whether a sentence ends after a piece."""

    NO = auto()
    YES = auto()
    BEFORE_CAPITAL = auto()  # p.m. Then
    BEFORE_OPENER = auto()  # U.S. Do, but not U.S. Navy
    BUT_BEFORE_NUMBER = auto()  # p. 12


class Piece(NamedTuple):
    text: str
    words: tuple[str, ...]
    counts: Counts
    stop: Stop


class Sentence(NamedTuple):
    """`text` is what the informality model reads; `pieces` has the emoji and emoticons too."""

    text: str
    counts: Counts
    pieces: list[str]


_PLAIN = re.compile(r"([A-Za-z]+(?:'[a-z]+)?)[,.!?]*")
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
# spaCy strips affixes one at a time, which takes quadratic time on a long piece.
_LONGEST_PIECE = 48
_CLOSERS = "\"')]}*_~"
_STOPS = word_lists("stops")
_FIRST_PERSON = frozenset("i me my mine myself".split())
_SECOND_PERSON = frozenset("you your yours yourself u ur ya".split())
_TOKENIZER_LOCK = threading.Lock()


def sentences(prose: str) -> list[Sentence]:
    """The sentences of some prose. Each has a word, unless the whole text has none.

    A sentence ends at a line break, `!`, `?` or a full stop. An ellipsis or an abbreviation ends
    one only before a capital, an initial only before a word such as `The`, and a title never.
    """
    found: list[list[Piece]] = [[]]
    has_word = False
    for line in prose.split("\n"):
        stop = Stop.YES
        for piece in _pieces(line):
            if piece.words:
                if has_word and stop is not Stop.NO and _ends(stop, piece):
                    found.append([])
                has_word, stop = True, piece.stop
            elif stop is not Stop.YES and piece.stop is not Stop.NO:
                stop = piece.stop
            found[-1].append(piece)
    return [_joined(pieces) for pieces in found if pieces]


def _joined(pieces: list[Piece]) -> Sentence:
    # The informality model has seen few emoticons and no emoji, so it is given only their count.
    text = " ".join([piece.text for piece in pieces if not piece.counts.faces]) or ":)"
    return Sentence(
        text, total([piece.counts for piece in pieces]), [piece.text for piece in pieces]
    )


def words(prose: str) -> list[str]:
    """The words of some prose, in lower case. A contraction or hyphenated word is one word."""
    return [word for piece in _pieces(prose) for word in piece.words]


def word_by_word(text: str) -> pd.DataFrame:
    """A row for each word of `text`: what the `default` vectorizer counts in it."""
    rows = []
    for number, sentence in enumerate(sentences(as_prose(text)), start=1):
        for word in words(sentence.text):
            counts = counted(word)
            kinds = [name for name in FEATURES[4:] if getattr(counts, name)]
            rows.append((number, word, counts.syllables, ", ".join(kinds).removesuffix("_words")))
    return pd.DataFrame(rows, columns=["sentence", "word", "syllables", "counts as"])


def total(counts: list[Counts]) -> Counts:
    return counts[0] if len(counts) == 1 else Counts(*map(sum, zip(*counts, strict=True)))


def _ends(stop: Stop, following: Piece) -> bool:
    if stop is Stop.YES:
        return True
    text, word = following.text.lstrip("\"'(#"), following.words[0]
    if stop is Stop.BUT_BEFORE_NUMBER:
        return not text[0].isdigit()
    if not text[0].isupper() or parts(word)[0] == "i":
        return False
    if stop is Stop.BEFORE_CAPITAL:
        return True
    is_name = following.counts.shouted or following.stop is Stop.BEFORE_OPENER
    return not is_name and (is_function_word(word) or word in _STOPS["openers"])


def _pieces(prose: str) -> list[Piece]:
    return [
        _remembered(text) if len(text) <= _LONGEST_PIECE else _analysed(text)
        for text in prose.split()
    ]


def _analysed(text: str) -> Piece:
    if plain := _PLAIN.fullmatch(text):
        found = [plain[1]]
    elif len(text) > _LONGEST_PIECE:
        found = _WORD.findall(text)
    else:
        found = _tokenised(text)
    if EMOTICON.fullmatch(text) or EMOJI.fullmatch(text.rstrip(",.!?")):
        stop = Stop.YES if text[-1] in ".!?" else Stop.NO
        return Piece(text, (), Counts(faces=1), stop)
    counts = total([counted(word) for word in found]) if found else Counts()
    return Piece(text, tuple(word.lower() for word in found), counts, _stop(text))


_remembered = lru_cache(maxsize=1 << 17)(_analysed)


@cache
def _english() -> Any:
    from spacy.lang.en import English

    english: Any = English()
    # Only the tokens' text is read, so their other attributes need not be worked out.
    english.vocab.lex_attr_getters = {}
    return english


def _tokenised(text: str) -> list[str]:
    """spaCy's tokens without the punctuation, and with `do` + `n't` or `e` + `-mail` rejoined."""
    if not _WORD.search(text):
        return []
    # A memory zone stops spaCy's vocabulary from growing with every new token of a long log.
    with _TOKENIZER_LOCK, _english().memory_zone():
        tokens = [token.text for token in _english().tokenizer(text)]
    kept = "".join(
        token if token in "-'" or (_WORD.search(token) and not EMOTICON.fullmatch(token)) else " "
        for token in tokens
    )
    stripped = (word.strip("-'.\"()_*") for word in kept.replace("--", " ").split())
    return [word for word in stripped if _WORD.search(word)]


def _stop(text: str) -> Stop:
    bare = text.rstrip(_CLOSERS)
    body = bare.rstrip(".!?")
    marks = bare[len(body) :]
    if "!" in marks or "?" in marks:
        return Stop.YES
    if marks != ".":
        return Stop.BEFORE_CAPITAL if marks else Stop.NO
    body = body.lstrip("\"'([")
    is_initials = body != "I" and re.fullmatch(r"[A-Z](?:\.[A-Z])*|[a-z](?:\.[a-z])+", body)
    if body.lower() in _STOPS["lead_ins"]:
        return Stop.NO
    if body.lower() in _STOPS["abbreviations"]:
        return Stop.BEFORE_CAPITAL
    if is_initials:
        return Stop.BEFORE_OPENER
    return Stop.BUT_BEFORE_NUMBER if body.lower() in _STOPS["before_numbers"] else Stop.YES


@lru_cache(maxsize=1 << 15)
def counted(word: str) -> Counts:
    lower = word.lower()
    stem, *clitic = parts(lower)
    components = stem.split("-")
    social, cognitive, affective = (
        kinds(stem) if len(components) == 1 else map(any, zip(*map(kinds, components), strict=True))
    )
    return Counts(
        words=1,
        syllables=sum(map(syllables, lower.split("-"))),
        social=social,
        cognitive=cognitive,
        affective=affective,
        function_words=is_function_word(lower),
        letters=len(word),
        long_words=len(word) > 6,
        contractions=len(clitic),
        capitalised=word.istitle(),
        shouted=len(word) > 1 and word.isupper(),
        numbers=word[0].isdigit(),
        first_person=stem in _FIRST_PERSON,
        second_person=stem in _SECOND_PERSON,
    )
