"""Scores of the rated sentences that our informality model never saw. For Style vectors."""

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record, script
from stylelib.vectorizers.prose import prose


def rows() -> pd.DataFrame:
    """A row for each held-out sentence: `people`'s mean rating, and three measures of it."""
    rated = script("rated_text").sentences().query("held_out").reset_index(drop=True)
    ours = pd.DataFrame(sl.vectorizers.vectorize(rated.text), columns=sl.FEATURES)
    light = pd.DataFrame(
        sl.vectorizers.vectorize(rated.text.map(prose), "light"), columns=sl.FEATURES
    )
    return pd.DataFrame({"genre": rated.group, "people": rated.informality}).assign(
        default=ours.informality, light=light.informality, sentence_length=ours.sentence_length
    )


if __name__ == "__main__":
    record(rows)
