"""Cutting a stream of texts into checked batches."""

from collections.abc import Iterable, Iterator

from stylelib.core.errors import StylelibError

# A batch of long texts is cut short, so that memory is bounded whatever their length.
_CHARACTERS_A_TEXT = 100


def checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str | bytes):
        raise StylelibError("Expected a list of texts, not one text. Put it in a list: [text].")
    if getattr(texts, "ndim", 1) != 1:
        # Iterating over a DataFrame would measure its column names.
        raise StylelibError("Expected a list of texts, not a table. Pass its column of text.")
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise StylelibError(
                f"The text at position {position} is {text!r:.40}, not a string. Drop missing "
                "values, or read the table with dtype=str and keep_default_na=False."
            )
        yield text


def batches(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    """Lists of at most `size` texts."""
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if len(batch) == size or characters >= size * _CHARACTERS_A_TEXT:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
