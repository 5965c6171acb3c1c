"""Our own eight features, for chat as people type it, with nothing to download."""

import numpy as np

from stylelib.core.dialogue import DEFAULT_VECTORIZER
from stylelib.core.geometry import Array
from stylelib.vectorizers import informality
from stylelib.vectorizers.base import Vectorizer
from stylelib.vectorizers.batches import batches
from stylelib.vectorizers.prose import prose
from stylelib.vectorizers.readability import flesch
from stylelib.vectorizers.sentences import Sentence, sentences, total
from stylelib.vectorizers.sentiment import sentiment

# The sentences of more texts than this live long enough to set off full garbage collections.
_AT_ONCE = 500


class DefaultVectorizer(Vectorizer):
    """All eight features, measured on a message's prose: no markup, links or code.

    A text with no words has a sentence length and shares of 0, and reads as easily as "ok" does.
    Its emoji and punctuation still count towards informality and sentiment.
    """

    id = DEFAULT_VECTORIZER

    def measure(self, texts: list[str]) -> Array:
        parts = map(_features, batches(texts, _AT_ONCE))
        return np.vstack([np.empty((0, len(self.features))), *parts])


def _features(texts: list[str]) -> Array:
    split = [sentences(prose(text)) for text in texts]
    return np.column_stack(
        [
            informality.shipped().predict(split),
            [sentiment(text) for text in split],
            [_counted_features(text) for text in split],
        ]
    )


def _counted_features(text: list[Sentence]) -> tuple[float, ...]:
    counts = total([sentence.counts for sentence in text])
    words = counts.words
    if not words:
        return 0.0, flesch(1, 1, 1), 0.0, 0.0, 0.0, 0.0
    return (
        words / len(text),
        flesch(words, len(text), counts.syllables),
        counts.social / words,
        counts.cognitive / words,
        counts.affective / words,
        counts.function_words / words,
    )
