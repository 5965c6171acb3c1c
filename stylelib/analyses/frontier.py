"""Tables for the chapter on the frontier, and for the landing page."""

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded


@recorded
def policy_means(
    dataset: str = "study",
    protocol: str = "published",
    kappa: float = 0.25,
    alpha: float = 0.5,
    epsilon: float = 0.1,
    radius: float = 0.75,
    seed: int = 0,
) -> pd.DataFrame:
    """The paper's eight policies: every metric with its interval, and the Pareto set."""
    eight = sl.policies.paper(kappa=kappa, alpha=alpha, epsilon=epsilon, radius=radius)
    summary = sl.replay(sl.load(dataset), eight, protocol=protocol).summary(seed=seed)
    return summary.assign(efficient=sl.replays.pareto(summary))


@recorded
def real_bot(dataset: str = "study", protocol: str = "published", seed: int = 0) -> pd.DataFrame:
    """The replies that users really got, measured as a policy is. No rows if there are none."""
    data = sl.load(dataset)
    if data.is_user.all():
        return pd.DataFrame(columns=["policy", *sl.metrics.COSINES])
    return sl.observe(data, protocol=protocol).summary(seed=seed)


@recorded
def curves(dataset: str = "study", protocol: str = "published") -> pd.DataFrame:
    """Cap, EMA and Dead-Band, each over its one setting."""
    # Even steps, so that a slider has a value at each of its stops.
    caps = sl.policies.grid("cap", kappa=np.arange(1, 61) / 20)
    emas = sl.policies.grid("ema", alpha=np.arange(1, 51) / 50)
    swept = caps + emas + sl.policies.grid("dead_band")
    return sl.sweep(sl.load(dataset), swept, protocol=protocol, metrics="coherence")


def change(
    means: pd.DataFrame, metric: str, policy: str = "hybrid", base: str = "uncapped"
) -> float:
    """How far `policy` is above `base`, as a share of the size of `base`."""
    values = means.set_index("policy")[metric]
    return float((values[policy] - values[base]) / abs(values[base]) if values[base] else np.nan)


def beside(ours: pd.DataFrame, theirs: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    """Each metric with its interval, followed by the paper's value where it has one."""
    paper = theirs.set_index("policy").reindex(ours["policy"])
    table = ours[["policy"]]
    for metric in metrics:
        table = table.join(ours[sl.charts.with_ends(metric)])
        if metric in paper and paper[metric].notna().any():
            table[f"paper's {metric}"] = paper[metric].to_numpy()
    return table


def largest_difference(ours: pd.DataFrame, theirs: pd.DataFrame) -> float:
    """The most that any figure differs from the paper's; NaN if the paper has none."""
    paper = theirs.set_index("policy").drop(columns="legibility", errors="ignore")
    return float((ours.set_index("policy")[paper.columns] - paper.astype(float)).abs().max().max())
