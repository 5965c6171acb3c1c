"""Tables for the chapter Replications: the eight policies on several data sets, and their ranks."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.frontier import policy_means
from stylelib.metrics import COSINES

PAPER_CORPORA = ("daily_dialog", "persona_chat", "empathetic_dialogues")
ALL_CORPORA = (*PAPER_CORPORA, "blended_skill_talk", "duo")
TABLE_6_POLICIES = ("static", "hybrid_radius", "cap", "ema", "dead_band", "uncapped")
FIGURE_7_METRICS = [*COSINES, "legibility", "register_flip_rate", "cache_hit_rate"]
RANKED = ("stability", "synchrony")
# How near to the paper a corpus's mean must be. The list of function words, which the paper does
# not give, moves coherence most.
TOLERANCE, COHERENCE_TOLERANCE = 0.02, 0.04
ROUNDING_ERROR = 1e-9


def stacked(table_of: Callable[[str], pd.DataFrame], datasets: Iterable[str]) -> pd.DataFrame:
    """Each data set's table, one under another, with a first column `dataset`."""
    tables = {name: table_of(name) for name in dict.fromkeys(datasets)}
    return pd.concat(tables, names=["dataset"]).reset_index(level=0).reset_index(drop=True)


def table_9(
    datasets: Iterable[str] = PAPER_CORPORA, protocol: str = "published", **settings: float
) -> pd.DataFrame:
    """Every metric, with its interval, by data set and policy. `settings` are `policy_means`'."""
    return stacked(partial(policy_means, protocol=protocol, **settings), datasets)  # type: ignore[arg-type]


def headed_by(first: pd.DataFrame, rest: pd.DataFrame) -> pd.DataFrame:
    """Released. Two stacked tables as one. A data set that is in both is kept once."""
    others = rest[~rest["dataset"].isin(first["dataset"])]
    return pd.concat([first, others], ignore_index=True)


def rows_of(table: pd.DataFrame, dataset: str) -> pd.DataFrame:
    return table[table["dataset"] == dataset].drop(columns="dataset").reset_index(drop=True)


def by_policy(means: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One metric, with a row for each data set and a column for each policy."""
    wide = means.pivot(index="dataset", columns="policy", values=metric)
    return wide.loc[means["dataset"].unique()]


def paired(ours: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One metric by policy: a column for each data set, with the paper's value in brackets."""
    mine, paper = (by_policy(table, metric).map("{:.3f}".format) for table in (ours, theirs))
    cells = (mine + " (" + paper + ")")[ours["policy"].unique()]
    return cells.T.rename_axis(columns=None).reset_index()


def reach(means: pd.DataFrame) -> pd.DataFrame:
    """Released. By corpus: user turns a session, Static's gap, and the share that Hybrid closes."""
    gap = by_policy(means, "gap")
    sessions = by_policy(means, "sessions")["static"]
    table = {
        "turns": [sl.load(name).answered.sum() / count for name, count in sessions.items()],
        "gap": gap["static"],
        "closed": 1 - gap["hybrid"] / gap["static"],
        "synchrony": by_policy(means, "synchrony")["hybrid"],
    }
    return pd.DataFrame(table).reset_index()


def differences(ours: pd.DataFrame, theirs: pd.DataFrame, *, by: str = "dataset") -> pd.DataFrame:
    """A row for each cosine that both tables have: `ours`, `theirs`, and whether they `agree`."""
    keys = [key for key in (by, "policy") if key in theirs]
    table = ours.melt([by, "policy"], list(COSINES), "metric", "ours").merge(
        theirs.melt(keys, list(COSINES), "metric", "theirs")
    )
    # Static sits at the persona, so its synchrony is the users' coherence.
    static = (table["policy"] == "static") & (table["metric"] == "synchrony")
    tolerance = np.where(static | (table["metric"] == "coherence"), COHERENCE_TOLERANCE, TOLERANCE)
    distance = (table["ours"] - table["theirs"]).abs()
    return table.assign(distance=distance, tolerance=tolerance, agree=distance <= tolerance)


def agreement(ours: pd.DataFrame, theirs: pd.DataFrame, sessions: dict[str, int]) -> pd.DataFrame:
    """For each data set, its sessions beside the paper's, and how many cosines agree."""
    groups = differences(ours, theirs).groupby("dataset", sort=False)
    table = groups.agg(
        figures=("agree", "size"), agree=("agree", "sum"), largest_difference=("distance", "max")
    ).reset_index()
    table.insert(1, "sessions", table["dataset"].map(ours.groupby("dataset")["sessions"].first()))
    table.insert(2, "paper's sessions", table["dataset"].map(sessions))
    return sl.derived(table, ours)


def overlap_ranks(means: pd.Series, low: pd.Series, high: pd.Series) -> pd.Series:
    """Ranks 1, 2, 2, 3 from the highest mean down. Neighbours tie if their intervals overlap."""
    order = means.dropna().sort_values(ascending=False, kind="stable").index
    apart = low.fillna(means)[order].shift() > high.fillna(means)[order] + ROUNDING_ERROR
    return (apart.cumsum() + 1).reindex(means.index)


def table_6(means: pd.DataFrame, policies: Iterable[str] = TABLE_6_POLICIES) -> pd.DataFrame:
    """From `table_9`, each policy's rank by metric and data set, 1 the highest.

    In `rank`, means tie if they print alike, to three decimals. In `overlap_rank`, they tie if
    their intervals overlap.
    """
    tables = []
    for metric in RANKED:
        for dataset, rows in means.groupby("dataset", sort=False):
            chosen = rows.set_index("policy").loc[list(policies)]
            mean = chosen[metric]
            low, high = (chosen.get(f"{metric}_{end}", mean) for end in ("low", "high"))
            rank = mean.round(3).rank(method="dense", ascending=False)
            ranks = pd.DataFrame({"rank": rank, "overlap_rank": overlap_ranks(mean, low, high)})
            tables.append(ranks.reset_index().assign(metric=metric, dataset=dataset))
    return sl.derived(pd.concat(tables, ignore_index=True), means)


def rank_grid(ranks: pd.DataFrame, metric: str, theirs: pd.DataFrame | None = None) -> pd.DataFrame:
    """Ranks laid out as in Table 6. `=` marks a tie, and `theirs` follow in brackets."""
    rows = ranks[ranks["metric"] == metric].dropna(subset="overlap_rank")
    tied = rows.duplicated(["dataset", "overlap_rank"], keep=False).map({True: "=", False: ""})
    rows = rows.assign(cell=rows["overlap_rank"].map("{:.0f}".format) + tied)
    if theirs is not None:
        paper = theirs.assign(paper=theirs["rank"].map(" ({})".format)).drop(columns="rank")
        rows = rows.merge(paper, how="left")
        rows["cell"] += rows["paper"].fillna("")
    grid = rows.pivot_table("cell", "policy", "dataset", aggfunc="first", sort=False)
    return sl.derived(grid.rename_axis(columns=None).reset_index(), ranks)


def kendalls_w(ranks: pd.DataFrame) -> float:
    """How far the columns agree on the order of the rows: 1 fully, 0 not at all.

    It is corrected for ties. A column with a missing rank is left out.
    """
    midranks = ranks.dropna(axis=1).rank()
    centred = midranks - midranks.mean()
    most = centred.shape[1] * (centred**2).to_numpy().sum()
    return float((centred.sum(axis=1) ** 2).sum() / most) if most else np.nan


def concordance(ranks: pd.DataFrame) -> pd.DataFrame:
    """From `table_6`, Kendall's W across data sets for each metric, under each rule for ties."""
    rows = []
    for metric, group in ranks.groupby("metric", sort=False):
        wide = group.pivot(index="policy", columns="dataset", values=["rank", "overlap_rank"])
        ws = {f"w_{rule}": kendalls_w(wide[rule]) for rule in ("rank", "overlap_rank")}
        rows.append({"metric": metric, "data sets": group.dropna()["dataset"].nunique(), **ws})
    return sl.derived(pd.DataFrame(rows), ranks)


def keeps_order(means: pd.DataFrame) -> pd.Series:
    """For each data set, whether Static, Cap, EMA and Uncapped trade stability for synchrony."""

    def holds(rows: pd.DataFrame) -> bool:
        steps = rows.set_index("policy").loc[["static", "cap", "ema", "uncapped"], list(RANKED)]
        return bool((steps.diff().iloc[1:] * [-1, 1] > ROUNDING_ERROR).all(axis=None))

    return pd.Series({name: holds(rows) for name, rows in means.groupby("dataset", sort=False)})
