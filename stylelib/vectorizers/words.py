"""The word lists in `words.toml`."""

from stylelib.core.storage import packaged

SECTIONS = packaged("vectorizers/words")


def word_lists(section: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in SECTIONS[section].items()}
