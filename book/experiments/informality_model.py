"""Fit the informality model to people's ratings and to labelled chat, and write its weights.

Its settings were chosen on a fifth of the training part. The held-out part is left
for `formality.py` and `chat_register.py` to report on.
"""

import argparse
import io
import re

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge

from stylelib.core import storage
from stylelib.core.dialogue import DEFAULT_VECTORIZER
from stylelib.publishing.experiments import script
from stylelib.vectorizers import informality
from stylelib.vectorizers.informality import COLUMNS, InformalityModel
from stylelib.vectorizers.sentences import split

PENALTY = 4.0
# How much a row of each kind counts.
WEIGHTS = {"sentences": 1.0, "turns": 4.0, "triples": 4.0}
# Standardised surface measures are scaled to about the size of a tf-idf block.
SURFACE_SCALE = 0.1
# The columns of `informality.surface` for the length of a sentence and of its words, and for a
# question mark; and how freely they fit.
NOT_REGISTER, THEIR_SCALE = [0, 1, 2, 3, 4, 5, 10, 11, 18, 32], 0.06
# What lower case and a missing stop add to a rating, which runs from -3 to 3.
LOWER_CASE, NO_STOP = 0.1, 0.05


def training_part() -> pd.DataFrame:
    rated = script("rated_text")
    parts = [getattr(rated, kind)().assign(kind=kind) for kind in ("sentences", "turns", "triples")]
    return pd.concat(parts, ignore_index=True).query("not held_out")


def retyped(rows: pd.DataFrame, counting: float = 1) -> pd.DataFrame:
    """Each chat message in three more typings, so that typing is learnt as weak evidence."""
    lower, bare = rows.text.str.lower(), rows.text.str.replace(r"[.?]+$", "", regex=True)
    tidy = rows.text.map(lambda text: re.sub(r"(?<=\w)$", ".", text[:1].upper() + text[1:]))
    copies = pd.concat(
        [rows.assign(text=text) for text in (rows.text, lower, bare.str.lower(), tidy)]
    )

    def untidiness(texts: pd.Series) -> pd.Series:
        return LOWER_CASE * texts.str.islower() + NO_STOP * texts.str[-1].str.isalnum()

    shift = untidiness(copies.text).to_numpy() - np.tile(untidiness(rows.text), 4)
    return copies.assign(
        informality=copies.informality + counting * shift, weight=copies.weight / 4
    )


def train(rated: pd.DataFrame) -> InformalityModel:
    rated = rated.assign(weight=rated.kind.map(WEIGHTS))
    is_chat = rated.kind != "sentences"
    return fit(pd.concat([rated[~is_chat], retyped(rated[is_chat])]), PENALTY)


def fit(rated: pd.DataFrame, penalty: float) -> InformalityModel:
    """Ridge regression on `informality`, for rows with a `text`, a `kind` and a `weight`."""
    parts = split(rated.text)
    wordings, count = informality.wordings_of(parts), len(parts.sentences)
    counts = informality.term_counts(parts, wordings)
    idf = 1 + np.log((1 + count) / (1 + np.bincount(counts.columns, minlength=COLUMNS)))
    idf = idf.astype(np.float32).astype(np.float64)  # As it will be stored.
    rows, columns, values = informality.tf_idf(counts, idf)
    terms = sparse.csr_array((values, (rows, columns)), shape=(count, COLUMNS))
    surface = informality.surface(parts, wordings)
    centre, scale = surface.mean(axis=0), SURFACE_SCALE / np.maximum(surface.std(axis=0), 0.05)
    places = (informality.shares(parts), (parts.owner, np.arange(count)))
    pool = sparse.csr_array(places, shape=(len(rated), count))
    measures = pool @ ((surface - centre) * scale)

    # People rate a short sentence or a question as informal, and chat is full of both. So these
    # help to explain their ratings, as does a zero of their own, and are left out of the score.
    aside = np.c_[THEIR_SCALE * measures[:, NOT_REGISTER], np.ones(len(rated))]
    aside[rated.kind != "sentences"] = measures[:, NOT_REGISTER] = 0
    inputs = sparse.hstack([pool @ terms, measures, aside], format="csr")
    ridge = Ridge(penalty, solver="sparse_cg", tol=1e-6)
    ridge.fit(inputs, rated.informality, rated.weight)
    term_weights, surface_weights, _ = np.split(ridge.coef_, [COLUMNS, COLUMNS + len(scale)])
    intercept = ridge.intercept_ - centre @ (surface_weights * scale)
    return InformalityModel(idf, term_weights, surface_weights * scale, np.array([intercept]))


def save(model: InformalityModel, path: storage.PathLike) -> None:
    arrays = {name: array.astype(np.float32) for name, array in vars(model).items()}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **storage.stamp(*informality.FORMAT, arrays))
    storage.write_atomic(path, buffer.getvalue())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fit the default vectorizer's informality model.")
    own = informality.WEIGHTS[DEFAULT_VECTORIZER.version]
    parser.add_argument("--out", default=own, help="default: the package's own")
    save(train(training_part()), out := parser.parse_args().out)
    print(out)
