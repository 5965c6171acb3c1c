"""The default vectorizer beside its libraries called on each utterance, on one core.

Both sides are timed in CPU seconds, after their models have loaded and with nothing cached. The
baseline gets the cheapest spaCy that finds sentences, only the Empath categories that we use,
and the informality model's inputs for free.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from statistics import mean
from unittest import mock

import spacy
from empath import Empath
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from stylelib.core.dialogue import DEFAULT_VECTORIZER
from stylelib.datasets import conversations
from stylelib.vectorizers import informality, sentences, vectorize
from stylelib.vectorizers.function_words import is_function_word
from stylelib.vectorizers.paper import offline_textstat
from stylelib.vectorizers.words import word_lists

UTTERANCES = 20_000
WARM_UP = ["Loading the 3.5 models comes first."]


def utterances() -> list[str]:
    distinct = {
        message.text
        for corpus in ("daily_dialog", "empathetic_dialogues")
        for chat in conversations(corpus)
        for message in chat.messages
    }
    return random.Random(0).sample(sorted(distinct), UTTERANCES)


def baseline() -> Callable[[list[str]], float]:
    """A function that gives the seconds that some texts take."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    vader, empath, textstat = SentimentIntensityAnalyzer(), Empath(), offline_textstat()
    lists = word_lists("empath")
    categories = [*lists["social_categories"], *lists["affective_categories"]]

    def features(text: str) -> tuple[object, ...]:
        doc = nlp(text)
        words = [token.lower_ for token in doc if not (token.is_punct or token.is_space)]
        return (
            vader.polarity_scores(text)["compound"],
            len(words) / len(list(doc.sents)),
            textstat.flesch_reading_ease(text),
            empath.analyze(text, categories=categories, normalize=True),
            sum(map(is_function_word, words)) / max(len(words), 1),
        )

    features(WARM_UP[0])
    model = informality.shipped(DEFAULT_VECTORIZER.version)

    def seconds(texts: list[str]) -> float:
        split = sentences.split(texts)
        start = time.process_time()
        model.predict(split)
        for text in texts:
            features(text)
        return time.process_time() - start

    return seconds


def our_seconds(texts: list[str]) -> float:
    """The public call, including the time that it takes to fill an empty cache on disk."""
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, STYLELIB_CACHE=empty):
        vectorize(WARM_UP)
        sentences._remembered.clear()
        sentences._in_lower_case.cache_clear()
        start = time.process_time()
        vectorize(texts, jobs=1)
        return time.process_time() - start


def measure() -> list[dict[str, object]]:
    texts = utterances()
    # A machine's speed drifts within seconds, so the sides take short turns of like length.
    their_seconds, fifths = baseline(), [texts[first::5] for first in range(5)] * 3
    runs = [(our_seconds(texts) / len(texts), their_seconds(some) / len(some)) for some in fifths]
    ours, theirs = (1 / mean(side) for side in zip(*runs, strict=True))
    return [
        {
            "work": f"`default` vectorizer, {len(texts):,} distinct utterances",
            "baseline": theirs,
            "ours": ours,
            "unit": "utterances/s",
            "ratio": ours / theirs,
            "goal": "at least 5 times",
        }
    ]


if __name__ == "__main__":
    print(*measure())
