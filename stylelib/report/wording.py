"""The report's conclusions, as sentences of Markdown that follow from the figures."""

import math

import pandas as pd

from stylelib.charts import label
from stylelib.publishing.markup import plain
from stylelib.publishing.tables import estimate, number
from stylelib.replays.sweeps import LIMITS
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
_IN_WORDS = {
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


def following(found: Findings) -> str:
    bot = found.bot
    if not bot:
        return "**This log has no replies,** so it cannot show how far a bot follows its users."
    if math.isnan(bot["above_chance_low"]):
        return (
            "**This log is too small to tell whether the bot follows its users.** "
            f"Its synchrony is {number(bot['synchrony'], 2)}."
        )
    if bot["above_chance_low"] > 0:
        verdict = "The bot follows its users' style more than chance would."
    elif bot["above_chance_high"] < 0:
        verdict = "The bot moves away from its users' style."
    else:
        verdict = "This log does not show that the bot follows its users' style."
    return (
        f"**{verdict}** Its synchrony, a likeness of style from −1 to 1, is "
        f"{number(bot['synchrony'], 2)} with its own user, and "
        f"{number(bot['shuffled'], 2)} with a shuffled partner: a user from another session. "
        f"The difference is {estimate(bot, 'above_chance')}."
    )


def advice(found: Findings) -> str:
    choice = found.choice
    if choice is None:
        return "**No policy is recommended:** with one session, there is none to check it on."
    if choice.policy is None:
        return f"**No policy is recommended:** no setting that was tried has {limits(found)}."
    row = choice.held_out.iloc[0]
    does = _IN_WORDS.get(choice.policy.name)
    return (
        f"**The policy to try is {label(choice.policy.name)}.** {f'It {does}. ' if does else ''}"
        f"Of the settings with {limits(found)}, it follows users best. On sessions that played no "
        f"part in the choice, it asks for a synchrony of {estimate(row, 'synchrony')} at a "
        f"stability of {estimate(row, 'stability', 3)}. {_margin(found, row)}"
    )


def _margin(found: Findings, row: pd.Series) -> str:
    if found.choice and not found.choice.holds:
        return (
            "There it misses a limit that it met when it was chosen. If the limit is firm, run "
            "the report again with a stricter one."
        )
    for name, value in found.limits.items():
        metric, side = LIMITS[name]
        if not side * (row[f"{metric}_{'low' if side > 0 else 'high'}"] - value) >= -1e-9:
            return "It meets the limits there, but by less than the uncertainty."
    return "It meets the limits there too."


def contrast(found: Findings) -> str:
    styles = found.styles
    clear = styles[(styles["difference_low"] > 0) | (styles["difference_high"] < 0)]
    who = "the bot" if found.bot else "the persona"
    if clear.empty:
        return f"On no feature does {who} clearly differ from its users."
    largest = clear.loc[clear["difference"].abs().nlargest(3).index]
    ways = (DIRECTIONS[row.feature][int(row.difference > 0)] for row in largest.itertuples())
    return f"Beside its users, {who} stands out most in these ways: {'; '.join(ways)}."


def ranking(table: pd.DataFrame, value: str) -> str:
    """The highest and the lowest group, and whether their intervals part."""
    known = table.dropna(subset=[f"{value}_low"]).sort_values(value)
    if len(known) < 2:
        return "Fewer than two groups have enough sessions to compare."
    low, high = known.iloc[0], known.iloc[-1]
    parted = high[f"{value}_low"] > low[f"{value}_high"]
    return (
        f"It is highest for {plain(high['group'])}, at {estimate(high, value)}, and lowest for "
        f"{plain(low['group'])}, at {estimate(low, value)}. "
        + ("Their intervals do not overlap." if parted else "Their intervals overlap.")
    )
