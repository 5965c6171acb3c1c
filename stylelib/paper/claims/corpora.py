"""Claims about the public corpora, and those that span every data set: ranks and guidelines."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from stylelib.analyses import replications
from stylelib.analyses.replications import COHERENCE_TOLERANCE, PAPER_CORPORA, by_policy
from stylelib.core.names import label
from stylelib.metrics import COSINES
from stylelib.paper import published
from stylelib.paper.claims import core
from stylelib.paper.claims.core import Check, Claim, figure, figures, holds, untestable

_BOUNDED = ["cap", "ema", "hybrid", "hybrid_radius", "hybrid_cache"]
_OTHER_CHATS = "Our chats are not the paper's. The chapter also tries Blended Skill Talk."
_CLOSE_PAIR = ("hybrid_radius", "cap")


def _with_study(means: pd.DataFrame, corpora: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([means.assign(dataset="study"), corpora], ignore_index=True)


def sizes(corpora: pd.DataFrame) -> Iterator[Claim]:
    sessions = corpora.groupby("dataset")["sessions"].first()
    for name in PAPER_CORPORA:
        claim, paper = f"Sessions in {label(name)}", published.SESSIONS[name]
        if name == "persona_chat":
            reason = "Section 10.3 takes these from Blended Skill Talk. We have only a part of it."
            yield untestable("§8.1", claim, reason, paper)
        else:
            note = "Our copy need not be the author's."
            yield figure("§8.1", claim, paper, sessions[name], 0, note)


def filtered(long_chats: pd.DataFrame) -> Iterator[Claim]:
    claim = "EmpatheticDialogues, filtered as in §4"
    note = "Section 4.2 drops chats of under three user turns. The paper's count keeps them."
    paper = published.SESSIONS["empathetic_dialogues"]
    yield figure("§8.1", claim, paper, long_chats["sessions"][0], 0, note)


def table_9(corpora: pd.DataFrame) -> Iterator[Claim]:
    theirs = replications.stacked(published.policy_means, PAPER_CORPORA)
    printed = theirs[theirs["policy"] != "hybrid_cache"]
    for name, rows in replications.differences(corpora, printed).groupby("dataset", sort=False):
        each = rows.set_index(["policy", "metric"])
        note = _OTHER_CHATS if name == "persona_chat" else ""
        claim = f"Policies' means on {label(name)}"
        yield figures("Table 9", claim, each["theirs"], each["ours"], each["tolerance"], note)


def shape(corpora: pd.DataFrame) -> Iterator[Claim]:
    synchrony, stability, coherence = (by_policy(corpora, metric) for metric in COSINES)
    order = replications.keeps_order(corpora)
    yield holds("Figure 6", "Static, Cap, EMA and Uncapped keep their order", order)
    steadier = stability[_BOUNDED].gt(stability["uncapped"], axis=0).all(axis=1)
    yield holds("Figure 7", "Bounded policies improve stability", steadier)
    chat = coherence.loc["persona_chat"]
    yield holds("Figure 7", "On Persona-Chat, Cap lowers coherence", chat["cap"] < chat["uncapped"])
    above = stability["dead_band"] > stability["uncapped"] + core.LAST_DIGIT
    yield holds("§8.2", "Dead-Band is more stable than Uncapped", above)
    gaps = pd.concat([by["cap"] - by["hybrid"] for by in (synchrony, stability, coherence)], axis=1)
    same = (gaps.abs() <= core.LAST_DIGIT).all(axis=1)
    note = f"To the last printed digit; the largest gap is {gaps.abs().max(axis=None):.4f}."
    yield holds("§8.2", "Cap and Hybrid give identical results", same, note)
    low = coherence["uncapped"] <= COHERENCE_TOLERANCE
    note = f"Taken as at most {COHERENCE_TOLERANCE}."
    yield holds("§8.2", "Uncapped's coherence is near zero or negative", low, note)
    reason = "A description of Figure 6, with no criterion to compute."
    yield untestable("§8.2", "The frontier is non-convex and bimodal", reason)


def cost(means: pd.DataFrame, corpora: pd.DataFrame) -> Iterator[Claim]:
    hybrid = by_policy(_with_study(means, corpora), "synchrony")["hybrid"]
    larger = hybrid.drop("study") < hybrid["study"]
    note = "Tables 1 and 9 agree with us, and Section 8.2 says that the cost varies by corpus."
    yield holds("§1, §9.2", "Hybrid costs more synchrony on the corpora", larger, note)


def ranks(means: pd.DataFrame, corpora: pd.DataFrame) -> Iterator[Claim]:
    """By pairs of policies, so that one tie does not shift every rank below it."""
    theirs, ours = (
        table.pivot_table("rank", ["dataset", "metric"], "policy", sort=False)
        for table in (published.table_6(), replications.table_6(_with_study(means, corpora)))
    )
    ours = ours.reindex(theirs.index)
    alike = pd.DataFrame(
        {
            (a, b): np.sign(ours[a] - ours[b]) == np.sign(theirs[a] - theirs[b])
            for a, b in combinations(replications.TABLE_6_POLICIES, 2)
        }
    )
    others = alike.drop(columns=[_CLOSE_PAIR]).all(axis=1)
    note = "Two metrics on four data sets, leaving out the pair below."
    yield holds("Table 6", "The policies' ranks", others, note)
    note = "The two are all but tied, so their order is of little weight."
    yield holds("Table 6", "Hybrid+Radius's rank against Cap's", alike[_CLOSE_PAIR], note)


def churn(means: pd.DataFrame, corpora: pd.DataFrame) -> Iterator[Claim]:
    changes = by_policy(_with_study(means, corpora), "prompt_churn")
    fewer = changes[_BOUNDED].lt(changes["uncapped"], axis=0).all(axis=1)
    yield holds("§9.1", "Bounded policies cut prompt churn", fewer, "With our own thresholds.")
    reason = "We found neither its definition nor the prompts' thresholds."
    yield untestable("Table 9", "The legibility column", reason)


def guide(means: pd.DataFrame, corpora: pd.DataFrame) -> Iterator[Claim]:
    synchrony, stability = (
        by_policy(_with_study(means, corpora), metric) for metric in COSINES[:2]
    )
    trade = (synchrony["ema"] > synchrony["hybrid"]) & (stability["ema"] < stability["hybrid"])
    yield holds("Table 7", "EMA for synchrony, Hybrid for stability", trade)


def people() -> Iterator[Claim]:
    reason = (
        "Nobody in the study met a bounded policy. We test the metrics on other people's ratings."
    )
    yield untestable("Table 7", "The policies serve warmth or trust", reason)


_CORPORA = ("Public corpora", "replications")
CHECKS = (
    Check(*_CORPORA, core.RECONSTRUCTED, sizes),
    Check(*_CORPORA, core.PRINTED, filtered),
    *(Check(*_CORPORA, core.RECONSTRUCTED, each) for each in (table_9, shape, cost, ranks)),
    Check("Legibility", "legibility", core.RECONSTRUCTED, churn),
    Check("Guidelines", "choosing_a_policy", core.RECONSTRUCTED, guide),
    Check("Guidelines", "what_people_notice", core.PRINTED, people),
)
