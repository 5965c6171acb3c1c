"""Cutting a stream of texts into batches."""

from collections.abc import Iterable, Iterator

# A batch of long texts is cut short, so that memory is bounded whatever their length.
_CHARACTERS_A_TEXT = 100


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
