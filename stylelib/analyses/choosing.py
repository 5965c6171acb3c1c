"""Tables for the chapter on choosing a policy. All are under `robust`."""

from typing import Any

import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded

FIGURES = sl.charts.with_ends("synchrony", "stability", "coherence", "register_flip_rate")

# The paper's Table 7: the policies that it recommends for each goal.
_GUIDE = {
    "Engagement and warmth": ("ema", "hybrid"),
    "A consistent brand": ("cap", "hybrid_radius"),
    "Predictable cost": ("hybrid_cache",),
    "The most responsiveness": ("uncapped",),
}
# Our reading of such goals as limits.
GOALS = {
    "Engagement and warmth": {"min_stability": 0.8},
    "A consistent brand": {"min_stability": 0.97, "min_coherence": 0.9},
    "A steady register": {"min_stability": 0.9, "max_flip_rate": 0.02},
}


def spelled(values: Any) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in values.items())


def recommended(dataset: str, **options: Any) -> dict[str, object]:
    """What `recommend` chooses, and its figures on held-out sessions, as one row."""
    found = sl.recommend(sl.load(dataset), **options)
    return {
        "policy": found.policy.name if found.policy else "none",
        "setting": spelled(found.policy.params) if found.policy else "",
        **found.held_out.reindex(index=[0], columns=FIGURES).iloc[0],
        "holds": found.holds,
    }


@recorded
def choice(
    dataset: str, min_stability: float, min_coherence: float, max_flip_rate: float, seed: int = 0
) -> pd.DataFrame:
    """The best of all our policies within the limits, and the best of the paper's."""
    limits = {"min_stability": min_stability, "min_coherence": min_coherence}
    limits |= {"max_flip_rate": max_flip_rate}
    papers = sl.replays.every_policy(policy.name for policy in sl.policies.paper())
    return pd.DataFrame(
        {"among": among, **recommended(dataset, policies=candidates, seed=seed, **limits)}
        for among, candidates in (("all policies", None), ("the paper's policies", papers))
    )


@recorded
def by_goal(dataset: str, seed: int = 0) -> pd.DataFrame:
    """The best policy for each of `GOALS`."""
    return pd.DataFrame(
        {"goal": goal, "limits": spelled(limits), **recommended(dataset, seed=seed, **limits)}
        for goal, limits in GOALS.items()
    )


def paper_guide(means: pd.DataFrame) -> pd.DataFrame:
    """Table 7's recommendations, each with its figures from `means`."""
    pairs = [(goal, key) for goal, keys in _GUIDE.items() for key in keys]
    return pd.DataFrame(pairs, columns=["goal", "policy"]).merge(means[["policy", *FIGURES]])


def among_defaults(chosen: pd.DataFrame, means: pd.DataFrame) -> pd.DataFrame:
    """The choice, if there is one, with the paper's distinct policies, for a chart."""
    usual = means[means["policy"].isin(["static", "uncapped", "ema", "hybrid", "hybrid_radius"])]
    choice = chosen.iloc[:1].dropna(subset="synchrony").assign(policy="The choice")
    return pd.concat([usual, choice])[["policy", *FIGURES]]
