"""Vectorizing a stream of texts of any length. Text passes through, and only vectors are kept."""

from collections.abc import Iterable, Iterator, Sized

import numpy as np
from tqdm import tqdm

from stylelib.core.errors import checked
from stylelib.core.geometry import Array
from stylelib.vectorizers import registry
from stylelib.vectorizers.batches import batches
from stylelib.vectorizers.cache import VectorCache
from stylelib.vectorizers.language import LanguageCheck
from stylelib.vectorizers.registry import NameOrTransformer, feature_names, get
from stylelib.vectorizers.workers import Workers

# How much text is in memory at once: this many, or more when there are many workers to feed.
_WINDOW = 64_000
_WINDOW_A_WORKER = 8_000
_BAR = {"desc": "Vectorizing", "unit": " texts", "delay": 2, "disable": None}
_DOUBLE = np.dtype("<f8")


def vectorize(
    texts: Iterable[str],
    vectorizer: NameOrTransformer = "default",
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
) -> Array:
    """The raw features of each text, as an array with a row for each.

    Args:
        texts: Any iterable of strings. It is read once, in the caller's thread.
        vectorizer: A vectorizer's name, or a scikit-learn transformer from texts to named columns.
        jobs: How many processes to use. By default every core, once there is enough text to repay
            starting them.
        scheduler: The address of a Dask scheduler, whose workers are sent the text.
        cache: Whether to reuse and keep vectors on disk, if the vectorizer has a version.
    """
    vectorizer = vectorizer if isinstance(vectorizer, str) else get(vectorizer)
    cache = cache and registry.has_version(vectorizer)
    store = VectorCache(registry.identify(vectorizer)) if cache else None
    language, width = LanguageCheck(), len(feature_names(vectorizer))
    result = bytearray()
    total = len(texts) if isinstance(texts, Sized) else None
    with Workers(jobs, scheduler) as workers, tqdm(total=total, **_BAR) as progress:
        for window in batches(checked(texts), max(_WINDOW, _WINDOW_A_WORKER * workers.count)):
            language.see(window)
            distinct = list(dict.fromkeys(window))
            known = store.read(distinct) if store else {}
            missing = [
                text for text in distinct if len(known.get(text, b"")) != _DOUBLE.itemsize * width
            ]
            progress.update(len(window) - len(missing))
            fresh: dict[str, bytes] = {}
            for measured in _measured(missing, vectorizer, workers):
                fresh |= measured
                progress.update(len(measured))
            if store:
                store.write(fresh)
            known |= fresh
            result += b"".join([known[text] for text in window])
    language.conclude()
    return np.frombuffer(result, dtype=_DOUBLE).reshape(-1, width)


def _measured(
    texts: list[str], name: NameOrTransformer, workers: Workers
) -> Iterator[dict[str, bytes]]:
    if not texts:
        return  # A run that is all in the cache never loads the vectorizer.
    vectorizer = get(name)
    todo = list(batches(texts, vectorizer.batch_size))
    for batch, vectors in zip(todo, workers.measure(vectorizer, todo), strict=True):
        rows = np.asarray(vectors, dtype=_DOUBLE)
        yield {text: row.tobytes() for text, row in zip(batch, rows, strict=True)}
