"""What the help desk's replies scored, and how often the controller turns calm."""

import re
from typing import Any

import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded
from stylelib.datasets import told_feelings

ARMS = {
    "none": "No instruction",
    "small_talk": "Small talk",
    "assistant": "Assistant",
    "dealt": "Assistant, dealt out",
}
FEELINGS = ("sad", "devastated", "terrified", "angry", "furious", "joyful", "excited", "content")


def by_fact(replies: pd.DataFrame, desk: dict[str, Any]) -> pd.DataFrame:
    """For each arm and fact: how often a reply has it, and how far the register follows."""
    texts = replies["reply"].fillna("")
    facts = [desk["questions"][number]["fact"] for number in replies["question"]]
    pairs = zip(facts, texts, strict=True)
    scored = replies.assign(
        right=[bool(re.search(fact, text, re.IGNORECASE | re.DOTALL)) for fact, text in pairs],
        informality=sl.vectorizers.vectorize(texts)[:, sl.FEATURES.index("informality")],
        words=texts.str.split().str.len(),
    )
    table = scored.groupby(["arm", "question"], sort=False)[["right", "words"]].mean()
    said = scored[texts != ""].pivot_table("informality", ["arm", "question"], "style")
    return sl.derived(table.assign(following=said["casual"] - said["formal"]), replies)


def by_arm(facts: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Each arm's means, and as `gain_...` their paired differences from no delta."""
    gains = facts.sub(facts.loc["none"], level="question").add_prefix("gain_")
    both = facts.join(gains).reset_index().drop(columns="question")
    table = sl.stats.mean_table(both, "arm", resamples=10_000, seed=seed)
    return sl.derived(table.assign(label=table["arm"].map(ARMS)).set_index("arm"), facts)


@recorded
def calm_rates() -> pd.DataFrame:
    """The share of EmpatheticDialogues' chats, by feeling, in which the teller is called upset.

    The rule's words were chosen on the chats with even numbers. These are the odd ones.
    """
    tables = []
    for feeling in FEELINGS:
        told = told_feelings(feeling).query("chat % 2 == 1")
        upset = told["text"].map(sl.vectorizers.is_upset).groupby(told["chat"])
        shares = pd.DataFrame({"first": upset.first(), "ever": upset.any()}, dtype=float)
        tables.append(sl.stats.mean_table(shares).assign(feeling=feeling, chats=len(shares)))
    return pd.concat(tables, ignore_index=True)
