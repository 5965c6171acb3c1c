"""DUO's users, said again to small open models under each policy. For the chapter Open models.

It needs DUO's text and the `models` extra, and takes some hours on two cores.
"""

import difflib
import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.controller import Controller, Steering, default_space
from stylelib.core.storage import hash_of
from stylelib.datasets import conversations
from stylelib.llm import Model, get_model
from stylelib.loop import Loop, Script, scripts
from stylelib.prompts import BASE_PROMPT, PromptMap
from stylelib.publishing.experiments import record

SMALL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
LARGE = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
FLAN = "local:google/flan-t5-base"
MODELS = (SMALL, LARGE, FLAN)
# DUO's `wow` part has 34 users. Wording and steering were tuned on the chats of the last nine.
REPORTED_USERS = 25
# Each arm's name in the chapter, in the order of its tables.
LABELS = {
    "static": "Static",
    "uncapped": "Uncapped",
    "hybrid": "Hybrid",
    "hybrid/realised": "Hybrid, reply fed back",
    "uncapped/placebo": "Placebo",
    "uncapped/insist": "Uncapped, insisting",
    "uncapped/best": "Uncapped, best of n",
    "uncapped/silent": "Best of n, no instruction",
    "hybrid/best": "Hybrid, best of n",
    "static/rules": "Static, with rules",
    "uncapped/rules": "Uncapped, with rules",
    "hybrid/rules": "Hybrid, with rules",
}
SHOWN_CHAT = "formal_to_casual"
SHOWN_ARMS = ("static", "uncapped", "hybrid", "uncapped/best")
# The first model gets every arm. The larger is slow, and gets the policies and the placebo.
LARGE_ARMS = ("static", "uncapped", "hybrid", "hybrid/realised", "uncapped/placebo")
# Each rule's wording, and a pattern that a reply matches if it keeps the rule.
RULES = {
    "opening": ('Begin every reply with the word "Well".', r"\W*Well\b"),
    "digits": ("Never write a digit: spell numbers out in words.", r"\D*$"),
}
MAX_TOKENS, TOP_P, HISTORY = 40, 0.95, 2
WITHHELD = "[DUO's words]"
# So many words in a row, or a whole turn of half as many, are a quotation and not a coincidence.
QUOTATION = 8


def arms(candidates: int, space: sl.StyleSpace | None = None) -> dict[str, Controller]:
    """The controllers that are compared. Each differs from its plain policy in one thing."""
    # The paper's loop has no guards, and these chats are small talk.
    arm = partial(Controller, space or default_space(), prompt_map="small_talk", guards=False)
    best = Steering(candidates=candidates)
    rules = " ".join(wording for wording, _ in RULES.values())
    ruled = partial(arm, base_prompt=BASE_PROMPT.replace("Style notes", f"{rules} Style notes"))
    return {
        "static": arm("static"),
        "uncapped": arm("uncapped"),
        "hybrid": arm("hybrid"),
        "uncapped/best": arm("uncapped", steering=best),
        "uncapped/insist": arm("uncapped", steering=Steering(insist=1)),
        "hybrid/best": arm("hybrid", steering=best),
        "hybrid/realised": arm("hybrid", feedback="realised"),
        "uncapped/placebo": arm("uncapped"),
        "uncapped/silent": arm("uncapped", steering=best, prompt_map=PromptMap(slots=())),
        **{f"{policy}/rules": ruled(policy) for policy in ("static", "uncapped", "hybrid")},
    }


def reported_scripts(sessions: int, turns: int) -> list[Script]:
    """The first `wow` chat of each reported user, so that chats are independent of each other."""
    wow = [chat for chat in conversations("duo") if chat.columns["part"] == "wow"]
    firsts = {str(chat.columns["participant"]): chat for chat in reversed(wow)}
    chats = [firsts[user] for user in sorted(firsts)[:REPORTED_USERS]]
    return scripts(chats, sessions=sessions, turns=turns)


def shown_script() -> Script:
    (script,) = scripts(chat for chat in conversations("sample") if chat.key == SHOWN_CHAT)
    return script


def inputs(space: sl.StyleSpace) -> dict[str, str]:
    """What the recorded rows depend on, so that a test can tell when they are stale."""
    # Rounded, since a refit on another machine may differ in the last bits.
    numbers = np.round([space.mean, space.scale, space.persona], 5).tolist()
    settings = {name: each.to_dict() | {"space": None} for name, each in arms(1, space).items()}
    return {
        "shown_chat": hash_of(shown_script()),
        "space": hash_of([space.vectorizer, numbers]),
        "prompts_and_settings": hash_of([settings, MAX_TOKENS, TOP_P, HISTORY]),
    }


def rows(
    models: Sequence[str] = MODELS,
    sessions: int = REPORTED_USERS,
    turns: int = 6,
    candidates: int = 8,
    seed: int = 0,
    base_url: str = "",
) -> pd.DataFrame:
    """A row for each turn of each model and arm, with its scores and the model's reply.

    Finished turns are kept in the cache folder, so a second run pays for none of them again.
    """
    every, duo = arms(candidates), reported_scripts(sessions, turns)
    tables = []
    for name in models:
        model = get_model(name, max_tokens=MAX_TOKENS, top_p=TOP_P, base_url=base_url or None)
        chosen = every if name == models[0] else LARGE_ARMS if name == LARGE else SHOWN_ARMS
        own = {arm: every[arm] for arm in chosen}
        tables.append(scored(answered(duo, model, own, seed), duo).assign(dataset="duo"))
        shown = {arm: own[arm] for arm in SHOWN_ARMS if arm in own}
        if name in (models[0], LARGE):
            tables.append(answered([shown_script()], model, shown, seed).assign(dataset="sample"))
    run = pd.concat(tables, ignore_index=True)
    bulky = run.filter(regex=r"^target_(?!synchrony|stability)").columns
    return run.drop(columns=["message", "delta", *bulky]).round(3)


def answered(
    chats: list[Script], model: Model, controllers: Mapping[str, Controller], seed: int
) -> pd.DataFrame:
    """Every arm's turns. Each has its own file, so that a change to one spares the others."""
    loop = partial(Loop, chats, model, history=HISTORY, seed=seed)
    runs = (
        loop({arm: controller}, placebo=arm.endswith("placebo")).run(progress=True)
        for arm, controller in controllers.items()
    )
    return (
        pd.concat(runs, ignore_index=True)
        .rename(columns={"policy": "arm"})
        .assign(model=model.name)
    )


def scored(turns: pd.DataFrame, chats: list[Script]) -> pd.DataFrame:
    """Add the measures that took no part in steering, and what each scores with the wrong user."""
    replies, messages = turns["reply"].fillna(""), turns["message"]
    strangers = turns.groupby(["arm", "turn"])["message"].transform(lambda own: np.roll(own, 1))
    topic = sl.vectorizers.similarity([*messages, *strangers], [*replies, *replies])
    answer = turns["reply"].notna()
    sources = {chat.key: (chat.opening, *chat.messages) for chat in chats}
    return turns.assign(
        topic=topic[: len(turns)],
        topic_chance=topic[len(turns) :],
        lsm_chance=sl.vectorizers.lsm(strangers, replies),
        habits=np.where(answer, sl.vectorizers.habit_matching(messages, replies), np.nan),
        habits_chance=np.where(answer, sl.vectorizers.habit_matching(strangers, replies), np.nan),
        **{
            f"keeps_{name}": np.where(answer, replies.str.match(pattern), np.nan)
            for name, (_, pattern) in RULES.items()
        },
        reply=[
            without_quotations(reply, sources[key]) or None
            for reply, key in zip(replies, turns["session"], strict=True)
        ],
    )


def without_quotations(reply: str, sources: Sequence[str]) -> str:
    """Models copy what they are shown, and DUO's text is not ours to pass on."""
    for source in sources:
        theirs = re.findall(r"\w+", source.lower())
        least = max(min(QUOTATION, len(theirs)), QUOTATION // 2)
        words = list(re.finditer(r"\w+", reply))
        matcher = difflib.SequenceMatcher(None, [w.group().lower() for w in words], theirs, False)
        for start, _, size in reversed(matcher.get_matching_blocks()):
            if size >= least:
                before, after = words[start].start(), words[start + size - 1].end()
                reply = reply[:before] + WITHHELD + reply[after:]
    return reply


if __name__ == "__main__":
    record(rows, *MODELS, sl.vectorizers.MINILM, **inputs(default_space()))
