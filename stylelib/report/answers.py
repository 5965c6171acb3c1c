"""The report's first screen: its questions, answered in plain words that follow the figures."""

import math
from typing import NamedTuple

import pandas as pd

from stylelib.report.own_logs import LEAST
from stylelib.charts import label
from stylelib.core.dialogue import STUDY_VECTORIZER
from stylelib.core.digits import estimate, number
from stylelib.report import comparisons, wording
from stylelib.report.findings import Findings

# Conventions, for reading the scores. Chat models that are not told to adapt follow by about 0.1,
# and their tone jumps in about a fifth of replies.
MODERATE, STRONG = 0.15, 0.3
MATCHED = 0.75  # Topics can dilute the score of a bot that wholly takes on a user's register.
STEADY, JUMPY = 0.1, 0.3
SCRIPTED = 0.8  # The share of replies that are the usual one for their place.
UNPROVEN = "No study has yet shown that people notice these scores"

# Model-written, so that the page can show instructions and quote no one.
_USERS = {
    "A casual user": (
        "hey, my order still isn't here lol",
        "ok cool, can u check real quick?",
        "thx! so what do i do now?",
    ),
    "A formal user": (
        "I am writing to enquire about an order that has not yet been delivered to my address.",
        "I would be grateful if you could confirm whether it has been dispatched by your supplier.",
        "Please advise me of any further steps that are required in order to resolve the matter.",
    ),
}


class Answer(NamedTuple):
    """`text` is Markdown, and opens with the verdict in bold."""

    question: str
    text: str


def answers(found: Findings) -> list[Answer]:
    asked = [
        Answer("Does the bot follow its users?", following(found)),
        Answer("Is its own tone steady?", steadiness(found)),
    ]
    if found.groups:
        question = "Has it changed?" if found.groups.starts else "Do the groups differ?"
        asked.append(Answer(question, comparisons.groups(found)))
    if found.outcome:
        asked.append(Answer("Does it go with your results?", comparisons.outcome(found)))
    return [*asked, Answer("What should we try?", advice(found))]


def _follows(found: Findings) -> bool:
    bot = found.bot
    return bool(bot) and bot["following_low"] > 0 and bot["following"] >= LEAST["following"]


def _matches_register(found: Findings) -> bool:
    return min(found.habits["slope"], found.habits["fit"]) >= MATCHED


def _follows_strongly(found: Findings) -> bool:
    return _follows(found) and (found.bot["following"] >= STRONG or _matches_register(found))


def _how_strongly(found: Findings) -> str:
    bot = found.bot
    if _follows_strongly(found):
        return "strongly"
    if bot["following_low"] < MODERATE and bot["following_high"] > STRONG:
        return "though this log cannot say how strongly"
    return "slightly" if bot["following"] < MODERATE else "moderately"


def _varies(found: Findings, score: str) -> str:
    table = found.differences
    differs = table is not None and (table["firm"] & (table["score"] == score)).any()
    return " That is an average, and hides the difference below." if differs else ""


def _is_scripted(found: Findings) -> bool:
    return bool(found.bot) and found.habits["scripted"] >= SCRIPTED and not _follows(found)


def following(found: Findings) -> str:
    bot, least = found.bot, LEAST["following"]
    if found.no_verdict or not bot:
        return f"**Cannot tell.** {found.no_verdict or 'This log has no replies.'}"
    if math.isnan(bot["following_low"]):
        return "**Cannot tell.** Too few chats are alike in length to be set against each other."
    if _follows(found):
        verdict = f"**Yes, {_how_strongly(found)}.** The bot " + (
            "is about as casual or as formal as each user is."
            if _matches_register(found)
            else "follows its users' style more than chance would."
        )
    elif bot["following_high"] < 0 and bot["following"] <= -least:
        verdict = "**No, the opposite.** The bot moves away from its users' style."
    elif max(-bot["following_low"], bot["following_high"]) < 2 * least:
        verdict = "**No.** How a user writes makes little or no difference to how the bot replies."
    else:
        verdict = "**This log does not show it.** More chats would settle whether it does a little."
    return (
        f"{verdict} It scores {estimate(bot, 'following')}, where a bot that ignores style scores "
        f"0 and an exact copy of each message {number(bot['mirror'], 2)}."
        + _varies(found, "following")
    )


def steadiness(found: Findings) -> str:
    bot = found.bot
    if found.no_verdict or not bot:
        return "**Cannot tell,** for the same reason."
    if math.isnan(bot["jump_rate_low"]):
        return "**Cannot tell.** Too few chats have a second reply."
    rate = bot["jump_rate"]
    if _is_scripted(found) and rate >= STEADY:
        verdict = "**It is the same in every chat,** as a script is, though its lines differ."
    elif bot["jump_rate_low"] < STEADY and bot["jump_rate_high"] > JUMPY:
        verdict = "**This log does not settle it.**"
    else:
        verdict = "**Yes.**" if rate < STEADY else "**Mostly.**" if rate < JUMPY else "**No.**"
    return (
        f"{verdict} Within a chat, {rate:.0%} of its replies are markedly more casual or more "
        f"formal than the one before, against {bot['users_jump_rate']:.0%} of its users' messages."
        + _varies(found, "jump_rate")
    )


def advice(found: Findings) -> str:
    choice, rivals = found.choice, found.rivals
    if choice is None:
        return "**No policy is recommended,** as this log can give no verdict."
    if choice.policy is None or rivals is None:
        limits = wording.limits(found)
        return f"**No policy is recommended:** no setting that was tried has {limits}."
    if choice.policy.name == "static":
        return (
            "**Keep to one voice** (the Static policy). Within the limits, no policy that adapts "
            f"is clearly ahead of it on this log. {UNPROVEN}."
        )
    does = wording.IN_WORDS.get(choice.policy.name, "sets the bot's style at each turn")
    churn = rivals["prompt_churn"].iloc[0]
    how_often = f", changed about once in {max(round(1 / churn), 1):,} turns" if churn > 0 else ""
    parts = [
        f"**Try the {label(choice.policy.name)} policy.** It {does}.",
        f"Your prompt gains an instruction on tone{how_often}.",
        _what_changes(found),
        "" if choice.holds else "In our check it missed a limit that it met when it was chosen.",
        f"{UNPROVEN}, so try it on a part of your chats first.",
    ]
    return " ".join(filter(None, parts))


def _what_changes(found: Findings) -> str:
    if _is_scripted(found):
        return "A script cannot act on that: it takes a language model to reword the replies."
    if _follows_strongly(found):
        return "The bot already follows, so the change would be that it does so gradually."
    if found.bot and found.bot["jump_rate_low"] > JUMPY:
        return "Replies should lean toward each user, but their jumps are the thing to fix first."
    return "Replies should say the same things, a little more as each user would."


def instructions(found: Findings) -> pd.DataFrame | None:
    """What the controller would add to the prompt by a casual user's third turn, and a formal's."""
    if found.rivals is None or found.stage.data.vectorizer == STUDY_VECTORIZER:
        return None
    controller, rows = found.controller(), []
    for user, messages in _USERS.items():
        chat, told = controller.start(), "Nothing: it keeps its usual voice."
        for turn, message in enumerate(messages * 3, 1):
            chat.prompt(message)
            if chat.delta and turn >= len(messages):
                told = " ".join(chat.delta.removeprefix(controller.prompt_map.heading).split())
                told = told if turn == len(messages) else f"Nothing yet. After {turn}: {told}"
                break
        rows.append((f"{user}: “{messages[0]}”", told))
    return pd.DataFrame(rows, columns=["after_three_messages_from", "the_bot_is_told"])
