"""Fit the informality model to people's ratings, and write its weights.

The penalty and the 0 to 1 scale come from cross-validation on the training part. The held-out
fifth is left for `formality.py` to report on.
"""

import argparse
import io
import zlib

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from stylelib.core import storage
from stylelib.publishing.experiments import script
from stylelib.vectorizers import informality
from stylelib.vectorizers.informality import COLUMNS, InformalityModel
from stylelib.vectorizers.prose import prose
from stylelib.vectorizers.sentences import sentences

PENALTIES = (1.0, 2.0, 4.0, 8.0)
FOLDS = 5
# Standardised surface measures are scaled to about the size of a tf-idf block.
SURFACE_SCALE = 0.1


def train(ratings: pd.DataFrame) -> InformalityModel:
    """Ridge regression on `formality`, calibrated as the chance of an informal rating."""
    texts = [sentences(prose(text)) for text in ratings.text]
    flat = [sentence for text in texts for sentence in text]
    counts = informality.term_counts(flat)
    idf = 1 + np.log((1 + len(flat)) / (1 + np.bincount(counts.columns, minlength=COLUMNS)))
    idf = idf.astype(np.float32).astype(np.float64)  # As it will be stored.
    rows, columns, values = informality.tf_idf(counts, idf)
    terms = sparse.csr_array((values, (rows, columns)), shape=(len(flat), COLUMNS))
    surface = informality.surface(flat)
    centre, spread = surface.mean(axis=0), surface.std(axis=0)
    scale = SURFACE_SCALE / np.where(spread > 0, spread, np.inf)
    owner, share = informality.shares(texts)
    pool = sparse.csr_array((share, (owner, np.arange(len(flat)))), shape=(len(texts), len(flat)))
    inputs = pool @ sparse.hstack([terms, (surface - centre) * scale], format="csr")

    target = ratings.formality.to_numpy()
    folds = PredefinedSplit([zlib.crc32(text.encode()) % FOLDS for text in ratings.text])
    ridges = [Ridge(alpha=penalty, solver="sparse_cg", tol=1e-6) for penalty in PENALTIES]
    unseen = [cross_val_predict(ridge, inputs, target, cv=folds) for ridge in ridges]
    best = int(np.argmin([np.mean((scores - target) ** 2) for scores in unseen]))
    ridge = ridges[best].fit(inputs, target)
    curve = LogisticRegression(C=1e6).fit(unseen[best][:, None], target < 0)

    slope = curve.coef_.item()
    surface_weights = slope * ridge.coef_[COLUMNS:] * scale
    intercept = slope * ridge.intercept_ + curve.intercept_ - centre @ surface_weights
    return InformalityModel(idf, slope * ridge.coef_[:COLUMNS], surface_weights, intercept)


def save(model: InformalityModel, path: storage.PathLike) -> None:
    arrays = {name: array.astype(np.float32) for name, array in vars(model).items()}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **storage.stamp(*informality.FORMAT, arrays))
    storage.write_atomic(path, buffer.getvalue())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fit the default vectorizer's informality model.")
    parser.add_argument("--out", default=informality.WEIGHTS, help="default: the package's own")
    out, rated = parser.parse_args().out, script("formality").ratings()
    save(train(rated[~rated.held_out]), out)
    print(out)
