"""How alike a turn and its reply are to an embedding model.

For the chapters Sensitivity and What people notice.
"""

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record


def rows(
    model: str = sl.vectorizers.MINILM,
    dataset: str = "duo",
    sessions: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each exchange: the cosine for its `full_text`, and for its `function_words`."""
    stage = sl.prepare(sl.load(dataset, keep_text=True, sample=sessions, seed=seed))
    texts = stage.exchanges()
    bare = (map(sl.vectorizers.function_words_only, side) for side in texts)
    cosines = {
        "full_text": sl.vectorizers.similarity(*texts, model),
        "function_words": sl.vectorizers.similarity(*bare, model),
    }
    return pd.DataFrame(cosines, index=stage.index).sort_index().reset_index()


if __name__ == "__main__":
    record(rows, sl.vectorizers.MINILM)
