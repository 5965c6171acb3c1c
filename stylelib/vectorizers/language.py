"""Noticing input that is not English, for which the features mean little."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from stylelib.core.errors import StylelibWarning, warn
from stylelib.vectorizers.function_words import is_function_word
from stylelib.vectorizers.markup import without_markup

_LETTERS = re.compile(r"[^\W\d_]+")
_WARN_AT = 0.3
_RUN = 40  # texts that are judged together
_FEWEST_WORDS = 6
# The identifier takes a second to load, and text with this share of function words spares it.
_PLAINLY_ENGLISH = 0.3
# How far another language must lead English, in log-likelihood. Slang gives a smaller lead.
_LEAD = 25
_LEAD_ALONE = 15  # For one message of a live chat, where a mistake only skips a turn.
# The identifier takes some casual English for Nigerian Pidgin, and codes for no language at all.
_AS_ENGLISH = ("en", "pcm", "zxx")


class LanguageWarning(StylelibWarning):
    """Much of the text is not English."""


def _distinct_words(texts: Sequence[str]) -> list[str]:
    """Each word once, so that a hundred `ok`s weigh no more than one."""
    lines = (line for text in texts for line in without_markup(text[:300].replace("’", "'")))
    pieces = dict.fromkeys(
        piece.strip(string.punctuation) for piece in " ".join(lines).lower().split()
    )
    return [piece for piece in pieces if piece[:1].isalpha() or piece[-1:].isalpha()]


def _words(texts: Sequence[str]) -> list[str]:
    """The words, if they are enough to warn by."""
    words = _distinct_words(texts)
    # Some scripts have no spaces, and an accent says much.
    enough = len(words) >= _FEWEST_WORDS or any(
        letter.isalpha() and not letter.isascii() for letter in "".join(words)
    )
    return words if enough else []


def _may_be_foreign(words: list[str]) -> bool:
    return sum(map(is_function_word, words)) < _PLAINLY_ENGLISH * len(words)


def _is_foreign(passage: str, least_lead: float = _LEAD) -> bool | None:
    import py3langid

    scores = dict(py3langid.rank(f" {passage} "))
    lead = max(scores.values()) - max(scores[code] for code in _AS_ENGLISH)
    return None if 0 < lead < least_lead else bool(lead)


def is_english(texts: Sequence[str]) -> bool:
    """Whether one speaker's side of a chat is English, or says too little to tell."""
    some = texts[:: 1 + len(texts) // _RUN]
    typed = _LETTERS.findall(" ".join(text[:300] for text in some).lower())
    if sum(map(_is_telling, typed)) >= _PLAINLY_ENGLISH * len(typed):
        return True
    words = _words(some)
    return not (words and _is_foreign(" ".join(words), _LEAD_ALONE))


@lru_cache(maxsize=1 << 16)
def _is_telling(word: str) -> bool:
    # The shortest function words, such as `a`, `me` and `no`, belong to many languages.
    return len(word) > 2 and is_function_word(word)


def looks_foreign(message: str) -> bool | None:
    """Whether one message seems not to be English. None when it says too little to tell."""
    words = _distinct_words([message])
    english = sum(map(_is_telling, words))
    if english and english >= _PLAINLY_ENGLISH * len(words):
        return False
    return _is_foreign(" ".join(words), _LEAD_ALONE) if words else None


class LanguageCheck:
    """Judges runs of texts from each batch that it sees, and warns once at the end."""

    def __init__(self) -> None:
        self._passages: Counter[str] = Counter()  # How many texts each stands for.
        self._doubtful = 0

    def see(self, texts: Sequence[str]) -> None:
        step = max(_RUN, min(len(texts) // 10, 1_000))
        for start in range(0, len(texts), step):
            run, stretch = texts[start : start + _RUN], min(step, len(texts) - start)
            # Turns alternate, and one speaker may write in another language than the other.
            sides = [_words(run[::2]), _words(run[1::2])] if run[1:] else [[]]
            if len(run) < _RUN and min(map(len, sides)) < 3 * _FEWEST_WORDS:
                sides = [_words(run)] * 2
            for words in filter(None, sides):
                self._passages[" ".join(words)] += stretch
                self._doubtful += stretch * _may_be_foreign(words)

    def conclude(self) -> None:
        if not self._doubtful or self._doubtful < _WARN_AT * self._passages.total():
            return
        verdicts: Counter[bool | None] = Counter()
        for passage, weight in self._passages.items():
            verdicts[_is_foreign(passage)] += weight
        if verdicts[True] >= _WARN_AT * verdicts.total():
            share = verdicts[True] / (verdicts[True] + verdicts[False])
            warn(
                f"About {share:.0%} of the text does not look like English. "
                "The style features are for English, and mean little for that part: leave it out.",
                LanguageWarning,
            )
