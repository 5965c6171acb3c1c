"""Scores of the chat that our informality model never saw. For Style vectors."""

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record, script


def rows() -> pd.DataFrame:
    """A row for each held-out message and each version of the measure.

    It has the message's `register`, its score as `typed`, and its score when `lowered` in case and
    shorn of its last stop. Messages that share an `item` are not independent. A real turn has a
    register only if its two labels agree on one.
    """
    rated = script("rated_text")
    turns, triples = rated.turns().query("held_out"), rated.triples().query("held_out")
    side = np.sign(turns.informality).where(lambda first: first == np.sign(turns.second))
    register = side.map({-1: "formal", 0: "plain", 1: "casual"}).fillna("disputed")
    turns = turns.assign(kind="turns", register=register, item=range(len(turns)))
    both = pd.concat([triples.assign(kind="triples", item=triples.triple), turns])
    tables = []
    for version, vectorizer in ((1, "default:1"), (2, "default")):
        texts = {"typed": both.text, "lowered": both.text.str.lower().str.rstrip(".?")}
        scores = {how: sl.vectorizers.vectorize(texts[how], vectorizer)[:, 0] for how in texts}
        tables.append(both[["kind", "item", "register"]].assign(version=version, **scores))
    return pd.concat(tables, ignore_index=True).round(5)


if __name__ == "__main__":
    record(rows)
