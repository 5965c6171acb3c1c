"""The closed classes of English, in the nine categories of language style matching."""

import re

from stylelib.vectorizers.words import word_lists

CATEGORIES = word_lists("function_words")
_ALL = frozenset().union(*CATEGORIES.values())
_CONTRACTION = re.compile(r"^(\w+?)(n't|'(?:m|s|d|re|ve|ll))(?:'ve)?")
_IRREGULAR = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_APOSTROPHES = {word.replace("'", ""): word for word in word_lists("spelling")["contractions"]}


def parts(word: str) -> tuple[str, ...]:
    """The words that a lower-case word stands for: `won't` gives `will` and `not`."""
    contraction = _CONTRACTION.fullmatch(_APOSTROPHES.get(word, word))
    if not contraction or word == "let's":
        return (word,)
    stem, clitic = contraction.groups()
    if clitic == "n't":
        return _IRREGULAR.get(stem, stem), "not"
    # After a content word, 's is as likely a possessive, and the word stays a content word.
    return (stem, "be") if stem in _ALL else (stem,)


def is_function_word(word: str) -> bool:
    return parts(word)[0] in _ALL
