"""The report's first screen: its questions, answered in plain words that follow the figures."""

import math
from typing import NamedTuple

import pandas as pd

from stylelib.core.digits import estimate, interval, number
from stylelib.core.names import label
from stylelib.core.storage import packaged
from stylelib.report.findings import Findings
from stylelib.report.groups import FEWEST_IN_A_GROUP
from stylelib.report.outcomes import FEWEST_RATED
from stylelib.report.scores import LEAST

# Conventions, for reading the scores. Chat models that are not told to adapt follow by about 0.1,
# and their tone jumps in about a fifth of replies.
MODERATE, STRONG = 0.15, 0.3
MATCHED = 0.75  # Topics can dilute the score of a bot that wholly takes on a user's register.
STEADY, JUMPY = 0.1, 0.3
SCRIPTED = 0.8  # The share of replies that are the usual one for their place.

_UNPROVEN = "No study has yet shown that people notice these scores"
_WORDING = packaged("report/wording")


class Answer(NamedTuple):
    verdict: str
    detail: str


_SAME_REASON = Answer("Cannot tell,", "for the same reason.")


def answers(found: Findings) -> dict[str, Answer]:
    """Each question that this report asks, with its answer."""
    asked = {
        "Does the bot follow its users?": following(found),
        "Is its own tone steady?": steadiness(found),
    }
    if found.groups:
        asked["Has it changed?" if found.groups.starts else "Do the groups differ?"] = groups(found)
    if found.outcome:
        asked["Does it go with your results?"] = outcome(found)
    return asked | {"What should we try?": advice(found)}


def following(found: Findings) -> Answer:
    bot, least = found.bot, LEAST["following"]
    if found.no_verdict or not bot:
        return Answer("Cannot tell.", found.no_verdict or "This log has no replies.")
    if math.isnan(bot["following_low"]):
        return Answer("Cannot tell.", "Too few chats are alike in length to be compared.")
    if _follows(found):
        verdict = f"Yes, {_how_strongly(found)}."
        meaning = "The bot follows its users' style more than chance would."
        if _matches_register(found):
            meaning = "The bot is about as casual or as formal as each user is."
    elif bot["following_high"] < 0 and bot["following"] <= -least:
        verdict, meaning = "No, the opposite.", "The bot moves away from its users' style."
    elif max(-bot["following_low"], bot["following_high"]) < 2 * least:
        verdict, meaning = "No.", "How a user writes makes little or no difference to the replies."
    else:
        verdict, meaning = (
            "This log does not show it.",
            "More chats would tell if it does a little.",
        )
    return Answer(
        verdict,
        f"{meaning} It scores {estimate(bot, 'following')}, where a bot that ignores style scores "
        f"0 and an exact copy of each message {number(bot['mirror'], 2)}."
        + _if_groups_differ(found, "following"),
    )


def steadiness(found: Findings) -> Answer:
    bot = found.bot
    if found.no_verdict or not bot:
        return _SAME_REASON
    if math.isnan(bot["jump_rate_low"]):
        return Answer("Cannot tell.", "Too few chats have a second reply.")
    rate = bot["jump_rate"]
    if _is_scripted(found) and rate >= STEADY:
        verdict = "It is the same in every chat, as a script is."
    elif bot["jump_rate_low"] < STEADY and bot["jump_rate_high"] > JUMPY:
        verdict = "This log does not settle it."
    else:
        verdict = "Yes." if rate < STEADY else "Mostly." if rate < JUMPY else "No."
    return Answer(
        verdict,
        f"Within a chat, {rate:.0%} of its replies are markedly more casual or more formal than "
        f"the one before, against {bot['users_jump_rate']:.0%} of its users' messages."
        + _if_groups_differ(found, "jump_rate"),
    )


def groups(found: Findings) -> Answer:
    by, table = found.groups, found.differences
    if by is None or table is None or found.no_verdict:
        return _SAME_REASON
    if table.empty:
        kind = "periods" if by.starts else f"values of {by.column}"
        needed = f"It takes two {kind} with {FEWEST_IN_A_GROUP} or more people each."
        return Answer("Cannot tell.", needed)
    if not table["firm"].any():
        verdict = "No clear change over time." if by.starts else "No clear difference."
        why = "Any gap could be luck, or is too small to matter. A small log can miss a real one."
        return Answer(verdict, why)
    return _firm_difference(found, table[table["firm"]], over_time=bool(by.starts))


def _firm_difference(found: Findings, firm: pd.DataFrame, over_time: bool) -> Answer:
    """The clearest difference in the first score that has one, and how else its sides differ."""
    words = dict(_WORDING["scores"])
    if found.outcome:
        name = found.outcome.name
        words["outcome"] = name, f"has a lower {name}", f"has a higher {name}"
    firm = firm.sort_values("score", key=lambda s: s.map(list(words).index), kind="stable")
    lead = firm.iloc[0]
    same = firm[(firm["first"] == lead["first"]) & (firm["second"] == lead["second"])]
    # The higher group is named first, or the later time.
    sign = -1 if lead.difference < 0 and not over_time else 1
    subject, other = (lead["first"], lead["second"])[::sign]
    if over_time:
        subject += ", the bot" if found.bot else ", the typical user"
    elif not found.bot:
        subject = f"In {subject}, the typical user"
    way, *also = (words[row.score][1 + (sign * row.difference > 0)] for row in same.itertuples())
    ends = sorted([sign * lead.difference_low, sign * lead.difference_high])
    size = interval(sign * lead.difference, *ends, digits=2)
    return Answer(
        f"{subject} {way} than {other}.",
        f"The difference in {words[lead.score][0]} is {size}."
        + (f" Besides, it {' and '.join(also)}." if also else ""),
    )


def outcome(found: Findings) -> Answer:
    if found.outcome is None or found.no_verdict or not found.bot:
        return _SAME_REASON
    if found.outcome_tests is None:
        needed = f"It takes {FEWEST_RATED} people with an outcome, and this log has {found.rated}."
        return Answer("Cannot tell.", needed)
    tests, name = found.outcome_tests.dropna(subset="p"), found.outcome.name
    if tests.empty:
        why = "Among chats of the same length, either the bot's scores or the outcome never differ."
        return Answer("Cannot tell.", why)
    figures = " and ".join(f"{estimate(t, 'rho')} for {t.measure}" for _, t in tests.iterrows())
    detail = f"The correlation, from −1 to 1, is {figures}."
    links = ", and ".join(
        f"more {test.measure} goes with a {'higher' if test.rho > 0 else 'lower'} {name}"
        for test in tests[tests["firm"]].itertuples()
    )
    if not links:
        return Answer(f"No clear link with {name}.", detail)
    return Answer(f"Yes: {links}.", f"{detail} That does not show a cause.")


def advice(found: Findings) -> Answer:
    if found.choice is None:
        return Answer("No policy is recommended,", "as this log can give no verdict.")
    if found.policy is None or found.rivals is None:
        return Answer("No policy is recommended:", f"no setting tried has {found.limits_in_words}.")
    if found.policy.name == "static":
        return Answer(
            "Keep to one voice (the Static policy).",
            f"Within the limits, no policy that adapts is clearly ahead of it here. {_UNPROVEN}.",
        )
    does = _WORDING["policies"].get(found.policy.name, "sets the bot's style at each turn")
    churn = found.rivals["prompt_churn"].iloc[0]
    how_often = f", changed about once in {max(round(1 / churn), 1):,} turns" if churn > 0 else ""
    said = [f"It {does}. Your prompt gains an instruction on tone{how_often}."]
    if _is_scripted(found):
        said.append("A script cannot act on that: it takes a language model to reword the replies.")
    elif _follows(found) and _how_strongly(found) == "strongly":
        said.append("The bot already follows, so the change would be that it does so gradually.")
    elif found.bot and found.bot["jump_rate_low"] > JUMPY:
        said.append("But the replies' jumps in tone are the thing to fix first.")
    if not found.choice.holds:
        said.append("In our check it missed a limit: if that is firm, ask for a stricter one.")
    said.append(f"{_UNPROVEN}, so try it on a part of your chats first.")
    return Answer(f"Try the {label(found.policy.name)} policy.", " ".join(said))


def _follows(found: Findings) -> bool:
    bot = found.bot
    return bool(bot) and bot["following_low"] > 0 and bot["following"] >= LEAST["following"]


def _matches_register(found: Findings) -> bool:
    return min(found.habits["slope"], found.habits["fit"]) >= MATCHED


def _how_strongly(found: Findings) -> str:
    bot = found.bot
    if bot["following"] >= STRONG or _matches_register(found):
        return "strongly"
    if bot["following_low"] < MODERATE and bot["following_high"] > STRONG:
        return "though this log cannot say how strongly"
    return "slightly" if bot["following"] < MODERATE else "moderately"


def _is_scripted(found: Findings) -> bool:
    return bool(found.bot) and found.habits["scripted"] >= SCRIPTED and not _follows(found)


def _if_groups_differ(found: Findings, score: str) -> str:
    table = found.differences
    differs = table is not None and (table["firm"] & (table["score"] == score)).any()
    return " That is an average, and hides the difference below." if differs else ""
