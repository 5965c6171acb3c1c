"""The sentences of the report's later sections, as Markdown that follows from the figures."""

import pandas as pd

from stylelib.charts import label
from stylelib.logs.account import counted
from stylelib.policies import Policy
from stylelib.replays.sweeps import LIMITS, Recommendation
from stylelib.report.findings import Findings

# How the bot reads when a feature is lower, and when it is higher.
DIRECTIONS = {
    "informality": ("more formal", "more casual"),
    "sentiment": ("less positive", "more positive"),
    "sentence_length": ("shorter sentences", "longer sentences"),
    "readability": ("harder to read", "easier to read"),
    "social": ("fewer social words", "more social words"),
    "cognitive": ("fewer words for thinking", "more words for thinking"),
    "affective": ("fewer words for feelings", "more words for feelings"),
    "function_words": ("fewer function words", "more function words"),
}

# What each policy does, for a reader who has not met it.
IN_WORDS = {
    "static": "keeps the persona's style throughout",
    "uncapped": "copies the user's style at every turn",
    "cap": "moves toward the user's style, by a limited step each turn",
    "ema": "moves a fixed share of the way to the user's style each turn",
    "dead_band": "copies the user's style, but ignores small changes",
    "hybrid": "moves part of the way to the user's style, by a limited step",
    "hybrid_radius": "moves gradually toward the user's style, and never far from the persona",
    "hybrid_cache": "moves gradually toward the user's style, except when the user repeats",
    "cadence": "updates its style from the user's every few turns",
    "heading": "turns gradually toward the user's style, however extreme a message is",
    "compass": "turns gradually toward the user's style, and less while that style is unclear",
    "kalman": "tracks the user's lasting style, and discounts single messages",
    "hold": "keeps its style until the user's has clearly moved",
}


def bound(name: str, value: float) -> str:
    return f"{'at least' if LIMITS[name][1] > 0 else 'at most'} {value:g}"


def limits(found: Findings) -> str:
    return " and ".join(
        f"{label(LIMITS[name][0]).lower()} {bound(name, value)}"
        for name, value in found.limits.items()
    )


def choosing(found: Findings, choice: Recommendation, policy: Policy) -> str:
    """How the policy came to be chosen."""
    met, spec = choice.tried["meets_limits"].sum(), f"`{policy.spec}`"
    start = (
        f"The people were split at random. On one half, {met} of {len(choice.tried)} settings had "
        f"{limits(found)}"
    )
    if not choice.passed_over and not choice.leader:
        return f"{start}, and of those {spec} had the most synchrony."
    reasons = ["Settings that only just meet a limit give way to those with room to spare."]
    if choice.leader:
        reasons.append(
            f"That put `{choice.leader.spec}` first, but it was not clearly ahead of a simpler or "
            "quieter policy."
        )
    return (
        f"{start}. {' '.join(reasons)} So the choice is {spec}, though "
        f"{counted(choice.passed_over, 'setting')} scored more synchrony."
    )


def standing(found: Findings, choice: Recommendation, rivals: pd.DataFrame) -> str:
    """How the policy did on the other half."""
    ways, table = [], rivals.set_index("policy")
    for key, name in (("hybrid", "the paper's Hybrid"), ("chance", "chance")):
        row = table.loc[key]
        side = "ahead of" if row.lead_low > 0 else "behind" if row.lead_high < 0 else ""
        if side == "behind" and round(table.stability["recommended"] - row.stability, 3) > 0:
            name += ", which is less stable"
        ways.append(f"{side or 'not clearly apart from'} {name}")
    sessions = counted(int(choice.held_out["sessions"][0]), "session")
    return (
        f"The figures below are from the other {sessions}, so the choice does not flatter them. "
        f"In synchrony it is {', and '.join(ways)}. {_margin(found, choice)}"
    )


def _margin(found: Findings, choice: Recommendation) -> str:
    if not choice.holds:
        return (
            "It misses a limit that it met when it was chosen. If the limit is firm, run the "
            "report again with a stricter one."
        )
    row = choice.held_out.iloc[0]
    for name, value in found.limits.items():
        metric, side = LIMITS[name]
        if not side * (row[f"{metric}_{'low' if side > 0 else 'high'}"] - value) >= -1e-9:
            return "It meets the limits, but by less than the uncertainty."
    return "It meets the limits."


def contrast(found: Findings) -> str:
    styles = found.styles
    clear = styles[(styles["difference_low"] > 0) | (styles["difference_high"] < 0)]
    who = "the bot" if found.bot else "the persona"
    if found.no_verdict:
        return "These figures describe the log, and support no verdict."
    if clear.empty:
        return f"On no feature does {who} clearly differ from its users."
    largest = clear.loc[clear["difference"].abs().nlargest(3).index]
    ways = (DIRECTIONS[row.feature][int(row.difference > 0)] for row in largest.itertuples())
    return f"Beside its users, {who} stands out most in these ways: {'; '.join(ways)}."
