"""The style of a user's last few messages, joined into one text. For the chapter Sensitivity."""

from collections.abc import Sequence

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record

# EmpatheticDialogues has about two user turns a session, so no window can differ from another.
CORPORA = ("duo", "daily_dialog", "persona_chat", "blended_skill_talk")


def rows(datasets: Sequence[str] = CORPORA, sessions: int = 100, seed: int = 0) -> pd.DataFrame:
    """For each user turn of a sample and each `window`, the raw features of the joined text."""
    tables = []
    for name in datasets:
        stage = sl.prepare(sl.load(name, "default", keep_text=True, sample=sessions, seed=seed))
        said = pd.Series(stage.exchanges()[0], index=stage.index).sort_index()
        for window in (3, 5, 8):
            joined = (" ".join(said[key].loc[turn - window + 1 : turn]) for key, turn in said.index)
            vectors = pd.DataFrame(sl.vectorizers.vectorize(joined), said.index, sl.FEATURES)
            tables.append(vectors.round(10).reset_index().assign(dataset=name, window=window))
    return pd.concat(tables, ignore_index=True)


if __name__ == "__main__":
    record(rows)
