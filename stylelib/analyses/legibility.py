"""Tables for the chapter on prompt legibility."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib.analyses.records import recorded
from stylelib.metrics import Turns
from stylelib.prompts import PromptMap

MEASURES = ("prompt_churn", "register_flip_rate", "instruction_entropy")


def flips_by_bins(readings: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """From `sensitivity.spaces.as_printed`, the paper's flip rates and each reading's."""
    table = readings.pivot_table("register_flip_rate", "policy", "reading", sort=False)
    table.insert(0, "paper", theirs.set_index("policy")["register_flip_rate"].astype(float))
    return sl.derived(table.rename_axis(columns=None).reset_index(), readings)


def by_corpus(
    corpora: Iterable[str], protocol: str, kappa: float, alpha: float, seed: int
) -> pd.DataFrame:
    """Released. Churn, flips and entropy of three policies on each of some corpora."""
    tried = [sl.policies.uncapped(), sl.policies.ema(alpha), sl.policies.hybrid(kappa, alpha)]
    tables = []
    for name in corpora:
        result = sl.replay(sl.load(name), tried, protocol=protocol, metrics=MEASURES)
        tables.append(result.summary(seed=seed).assign(dataset=name))
    return pd.concat(tables, ignore_index=True)


def stale(turns: Turns) -> Any:
    """The share of slots that are not at the level that the policy's target calls for."""
    return np.mean(turns.levels != PromptMap().levels(turns.bot), axis=1)


def agreement(turns: Turns) -> Any:
    """The share of slots that are at the level of the user's own message."""
    return np.mean(turns.levels == PromptMap().levels(turns.user), axis=1)


@recorded
def by_hysteresis(
    dataset: str = "study",
    protocol: str = "robust",
    kappa: float = 0.25,
    alpha: float = 0.5,
    seed: int = 0,
) -> pd.DataFrame:
    """What each margin of hysteresis, in standard deviations, buys in churn, and what it costs."""
    stage, tables = sl.prepare(sl.load(dataset), protocol), []
    tried = ["uncapped", f"ema:alpha={alpha}", f"hybrid:kappa={kappa},alpha={alpha}", "static"]
    for margin in (0.0, 0.1, 0.2, 0.3, 0.4, 0.5):
        prompts, metrics = PromptMap(hysteresis=margin), (sl.metrics.prompt_churn, stale, agreement)
        result = sl.replay(stage, tried, prompts=prompts, metrics=metrics)
        tables.append(result.summary(seed=seed).assign(hysteresis=margin))
    return pd.concat(tables, ignore_index=True)


def one_chat(chat: str, policy: sl.Policy, hysteresis: float = 0.0) -> pd.DataFrame:
    """A row for each turn and slot of one chat in `sample`: its level, wording and change."""
    sample, prompts = sl.load("sample"), PromptMap(hysteresis=hysteresis)
    if chat not in (keys := sample.sessions["session"]).values:
        raise sl.StylelibError(f"Unknown chat {chat!r}. Choose from: {', '.join(keys)}.")
    stage = sl.prepare(sample, sessions=keys == chat)
    targets = sl.replay(stage, policy, metrics=()).turns[list(sl.FEATURES)].to_numpy()
    rows, before = [], None
    for turn, (message, target) in enumerate(zip(stage.exchanges()[0], targets, strict=True), 1):
        levels = prompts.levels(target, before)
        changes = levels != (levels if before is None else before)
        for slot, level, changed in zip(prompts.slots, levels, changes, strict=True):
            rows.append((turn, message, slot.feature, level, slot.wording(level), changed))
        before = levels
    columns = ["turn", "message", "feature", "level", "instruction", "changed"]
    return pd.DataFrame(rows, columns=columns)


def changes_in_words(slots: pd.DataFrame) -> pd.DataFrame:
    """From `one_chat`, a row a turn: the user's message, and what the prompt gains and loses."""
    before = slots["instruction"].shift(len(sl.FEATURES), fill_value="")
    differs = slots["instruction"] != before
    turns = slots.groupby("turn")[["message"]].first()
    said = [
        (verb + " “" + wordings + "”")[differs & (wordings != "")]
        for verb, wordings in (("Drops", before), ("Adds", slots["instruction"]))
    ]
    turns["change"] = pd.concat(said).groupby(slots["turn"]).agg(" ".join)
    return turns.fillna({"change": "No change"}).reset_index()
