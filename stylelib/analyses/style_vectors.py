"""Tables for the chapter on style vectors."""

from itertools import combinations

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded
from stylelib.datasets import CORPORA, formality_ratings
from stylelib.vectorizers import word_by_word as word_by_word


def placed(text: str, dataset: str = "duo") -> pd.DataFrame:
    """The raw features of `text`, and where it and the persona stand among a data set's users."""
    data = sl.load(dataset)
    space = sl.StyleSpace.fit(data.vectors[data.is_user], data.vectorizer)
    space.require(sl.vectorizers.identify("default"))
    (raw,) = sl.vectorizers.get("default").transform([text])
    columns = {"raw": raw, "mean": space.mean, "sd": space.scale, "z": space.standardise(raw)}
    bot = pd.DataFrame(data.baseline).mean().to_numpy()  # NaN for a log with no bot turns.
    persona = {"persona": bot, "persona_z": space.standardise(bot)}
    return pd.DataFrame({"feature": sl.FEATURES, **columns, **persona})


def beside_persona(table: pd.DataFrame) -> pd.DataFrame:
    """The z-scores of `placed`, a row for each feature and speaker."""
    named = table.rename(columns={"z": "The text", "persona_z": "The persona"})
    rows = named.melt("feature", ["The text", "The persona"], var_name="whose", value_name="z")
    return rows.dropna()


def user_turns(dataset: str) -> pd.DataFrame:
    """The raw features of each of the users' turns."""
    data = sl.load(dataset)
    return pd.DataFrame(data.vectors[data.is_user], columns=data.features)


@recorded
def spread(dataset: str) -> pd.DataFrame:
    """Each feature over the users' turns: mean, 10th and 90th percentiles, s.d., share of zeros."""
    users = user_turns(dataset)
    ends = {"mean_low": users.quantile(0.1), "mean_high": users.quantile(0.9)}
    columns = {"mean": users.mean(), **ends, "sd": users.std(ddof=0), "zeros": (users == 0).mean()}
    return pd.DataFrame(columns).reset_index(names="feature").assign(dataset=dataset)


@recorded
def correlations(dataset: str) -> pd.DataFrame:
    """Pearson's r for each pair of features over the users' turns; NaN if one is constant."""
    matrix = user_turns(dataset).corr()
    pairs = [(a, b, matrix.loc[a, b]) for a, b in combinations(matrix, 2)]
    return pd.DataFrame(pairs, columns=["first", "second", "r"]).assign(dataset=dataset)


def with_corpora(dataset: str) -> list[str]:
    """Released."""
    return list(dict.fromkeys([dataset, *CORPORA]))


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Released."""
    return pd.concat(tables, ignore_index=True)


def strongest(pairs: pd.DataFrame, count: int = 5) -> pd.DataFrame:
    """The pairs most correlated on average, with a column for each data set."""
    named = pairs.assign(pair=(pairs["first"] + " and " + pairs["second"]).str.replace("_", " "))
    wide = named.pivot(index="pair", columns="dataset", values="r")[pairs.dataset.unique()]
    order = wide.abs().mean(axis=1).nlargest(count).index
    return sl.derived(wide.loc[order].rename_axis(columns=None).reset_index(), pairs)


def registers() -> pd.DataFrame:
    """Released. The share of each corpus's user turns in each of the three register bins."""
    rows = []
    for corpus in CORPORA:
        bins = np.digitize(user_turns(corpus).informality, [0.33, 0.66])
        rows.append((corpus, *np.bincount(bins, minlength=3) / len(bins)))
    return pd.DataFrame(rows, columns=["corpus", "formal", "neutral", "informal"])


def held_out_ratings() -> pd.DataFrame:
    """The rated sentences that our model never saw, with three scores of their informality."""
    rated = formality_ratings().query("held_out")
    ours = sl.vectorizers.vectorize(rated.text)
    light = sl.vectorizers.vectorize(rated.prose, "light")
    return rated.assign(default=ours[:, 0], light=light[:, 0], shortness=-ours[:, 2])


@recorded
def agreement() -> pd.DataFrame:
    """Spearman's correlation of three scores with people's ratings, on the held-out sentences."""
    rated, rows = held_out_ratings(), []
    for genre, some in [("all", rated), *rated.groupby("genre")]:
        ours = sl.stats.rank_correlation(-some.formality, some["default"], clusters=some.index)
        others = some[["light", "shortness"]].corrwith(-some.formality, method="spearman")
        rows.append((genre, len(some), ours.rho, ours.rho_low, ours.rho_high, *others))
    scores = ["default", "default_low", "default_high", "light", "shortness"]
    return pd.DataFrame(rows, columns=["genre", "sentences", *scores])


@recorded
def calibration() -> pd.DataFrame:
    """For each tenth of the informality scale, the share of sentences that people rated below 0."""
    rated = held_out_ratings()
    return pd.DataFrame(
        {"informality": some["default"].mean(), "sentences": len(some)}
        | sl.stats.mean_interval(some.formality < 0).columns("share")
        for _, some in rated.groupby(np.minimum(rated["default"] * 10, 9).astype(int))
    )


def largest_share(table: pd.DataFrame) -> tuple[str, float]:
    """Released. From `spread`, the feature with most of the raw variance, and its share."""
    variance = table.set_index("feature").sd ** 2
    return variance.idxmax(), float((variance / variance.sum()).max())
