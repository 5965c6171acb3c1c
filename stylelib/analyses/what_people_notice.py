"""Tables for the chapter that checks the metrics against the ratings of DUO's chats.

The plan was fixed before any measure was compared with any rating or prompt:

- A chat's measure is the mean over its exchanges, under `robust`. All chats are used.
- Every test is Spearman's correlation over chats, with the chat's part (`ed` or `wow`) held
  constant, since the parts differ in task and in mean rating.
- Intervals and two-sided p-values come from resampling users, each with all of their chats.
- The tests in `PLAN` are one family, held to `LEVEL` by Holm's method.

Anything else in the chapter is description, and is marked as such.
"""

from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import experiment, recorded
from stylelib.datasets import duo_ratings, fingerprint

LEVEL = 0.05
RATINGS = ("stylistic_similarity", "consistency", "preference")
TRACKS, OPPOSITE, NOT_SHOWN = "tracks it", "runs the other way", "not shown"
USER_AND_OTHERS, TWO_OTHERS = "user and third parties", "two third parties"
PROMPT_AND_USER, PROMPT_AND_OTHERS = "prompt and user", "prompt and third parties"
ENDS = ("", "_low", "_high")
ALIGNED = {"aligned": 1.0, "not_aligned": 0.0}


class Planned(NamedTuple):
    """One test. `sign` is the direction that would support the measure."""

    measure: str
    outcome: str
    judge: str
    sign: int


LIKENESS = {"synchrony": 1, "gap": -1, "lsm": 1, "embedding": 1}
RATED = (
    *((measure, "stylistic_similarity", sign) for measure, sign in LIKENESS.items()),
    ("stability", "consistency", 1),
    ("synchrony", "preference", 1),
    ("stability", "preference", 1),
)
PLAN = (
    *(
        Planned(measure, outcome, judge, sign)
        for judge in ("user", "third parties")
        for measure, outcome, sign in RATED
    ),
    # `aligned` is 1 for a bot told to match its user, and 0 for one told not to.
    *(Planned(measure, "aligned", "prompt", sign) for measure, sign in LIKENESS.items()),
)


@experiment(inputs=lambda: {"duo": fingerprint("duo")})
def chat_embeddings(model: str = sl.vectorizers.MINILM) -> pd.DataFrame:
    """For each of DUO's chats, the mean embedding similarity of a user's turn and its reply."""
    stage = sl.prepare(sl.load("duo", keep_text=True))
    means = stage.session_means(sl.vectorizers.similarity(*stage.exchanges(), model))
    return stage.sessions[["session"]].assign(embedding=means, embedding_model=model)


def chats(model: str = "", protocol: str = "robust") -> pd.DataFrame:
    """A row for each chat: our measures, and each judge's outcomes, as `<judge>: <outcome>`.

    It holds DUO's ratings, so it must never be stored. With no `model`, the embeddings are those
    of the recorded run.
    """
    stage = sl.prepare(sl.load("duo", keep_text=True), protocol)
    table = sl.observe(stage).sessions
    table["lsm"] = stage.session_means(sl.vectorizers.lsm(*stage.exchanges()))
    for feature, gaps in zip(sl.FEATURES, np.abs(stage.replies - stage.users).T, strict=True):
        table[feature] = stage.session_means(gaps)
    table["prompt: aligned"] = table["prompt"].map(ALIGNED)
    ratings = duo_ratings()
    judges = np.where(ratings["rater"] == "user", "user", "third parties")
    for judge, own in ratings.groupby(judges):
        means = own.groupby("session")[list(RATINGS)].mean()
        table = table.join(means.add_prefix(f"{judge}: "), on="session")
    table = table.merge(chat_embeddings(model, live=True) if model else chat_embeddings())
    if not model:
        table.attrs["recorded"] = "The embeddings are from a recorded run of a model."
    return table


def correlate(
    table: pd.DataFrame, x: str, y: str, resamples: int, seed: int, within: str = "part"
) -> dict[str, Any]:
    """The plan's statistic for two columns of a table of chats."""
    options = {"clusters": table["participant"], "strata": table[within], "resamples": resamples}
    return sl.stats.rank_correlation(table[x], table[y], seed=seed, **options)._asdict()


def run_plan(table: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """A row for each test in `PLAN`, with Holm's p and a verdict."""
    tests = pd.DataFrame(
        test._asdict()
        | correlate(table, test.measure, f"{test.judge}: {test.outcome}", resamples, seed)
        for test in PLAN
    )
    tests["holm_p"] = sl.stats.holm(tests["p"])
    as_expected = np.where(tests["rho"] * tests["sign"] > 0, TRACKS, OPPOSITE)
    return tests.assign(verdict=np.where(tests["holm_p"] < LEVEL, as_expected, NOT_SHOWN))


@recorded
def planned_tests(
    model: str = "", protocol: str = "robust", resamples: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """The plan, run on DUO. `rho_within`, which was not planned, compares a user's own chats."""
    table = chats(model, protocol)
    tests = run_plan(table, resamples, seed)
    table["user and part"] = table["participant"] + table["part"]
    within = pd.DataFrame(
        correlate(table, measure, f"{judge}: {outcome}", resamples, seed, "user and part")
        for measure, outcome, judge, _ in PLAN
    )
    for end in ENDS:
        tests[f"rho_within{end}"] = within[f"rho{end}"]
    facts = {"users": table["participant"].nunique(), "model": table["embedding_model"].iloc[0]}
    return sl.derived(tests.assign(**facts), table)


@recorded
def agreement(resamples: int = 2000, seed: int = 0) -> pd.DataFrame:
    """For each rating, how well people agree, by the plan's statistic.

    `ceiling` is the most that any measure could correlate with the mean of three third parties, if
    their errors are independent: the root of that mean's Spearman–Brown reliability.
    """
    known = sl.load("duo").sessions[["session", "participant", "part", "prompt"]]
    rows, ratings = [], duo_ratings()
    for rating in RATINGS:
        scores = ratings.pivot(index="session", columns="rater", values=rating)
        others = list(scores.columns.drop("user"))
        table = known.join(scores.assign(mean=scores[others].mean(axis=1)), on="session")
        table["aligned"] = table["prompt"].map(ALIGNED)
        # A rater's number is only a place in a list, so every pair counts in both orders.
        pairs = pd.concat(table.assign(a=table[a], b=table[b]) for a, b in permutations(others, 2))
        found = {
            USER_AND_OTHERS: correlate(table, "user", "mean", resamples, seed),
            TWO_OTHERS: correlate(pairs, "a", "b", resamples, seed),
            PROMPT_AND_USER: correlate(table, "aligned", "user", resamples, seed),
            PROMPT_AND_OTHERS: correlate(table, "aligned", "mean", resamples, seed),
        }
        two = found[TWO_OTHERS]
        two |= {f"ceiling{end}": ceiling(two[f"rho{end}"], len(others)) for end in ENDS}
        two["rows"] = int(table["mean"].count())
        rows += [{"outcome": rating, "between": name, **row} for name, row in found.items()]
    return pd.DataFrame(rows)


def ceiling(between_two: float, raters: int) -> float:
    """The most that anything can correlate with the mean of raters who agree so well in pairs."""
    alike = max(between_two, 0.0)
    return float(np.sqrt(raters * alike / (1 + (raters - 1) * alike)))


@recorded
def feature_gaps(protocol: str = "robust", resamples: int = 2000, seed: int = 0) -> pd.DataFrame:
    """Not planned: each feature's mean distance from turn to reply, against each judge."""
    table = chats("", protocol)
    outcomes = dict.fromkeys((test.judge, test.outcome) for test in PLAN if test.measure == "gap")
    return pd.DataFrame(
        {"feature": feature, "judge": judge}
        | correlate(table, feature, f"{judge}: {outcome}", resamples, seed)
        for judge, outcome in outcomes
        for feature in sl.FEATURES
    )
