"""The report's sections. Each writes to a `Page`: the report's own, or a chapter's."""

from typing import Any, Protocol

import pandas as pd

from stylelib import charts, policies
from stylelib.charts import label, with_ends
from stylelib.logs.account import counted
from stylelib.publishing.markup import plain
from stylelib.replays.sweeps import LIMITS
from stylelib.report import tables, wording
from stylelib.report.findings import Findings


class Page(Protocol):
    def say(self, markdown: str) -> None: ...

    def figure(self, charts: Any, *, alt: str, caption: str = "") -> None: ...

    def table(self, frame: pd.DataFrame, *, caption: str = "", **options: Any) -> None: ...


def _observed(found: Findings) -> pd.DataFrame | None:
    return pd.DataFrame([{"policy": "observed", **found.bot}]) if found.bot else None


def summary(found: Findings, page: Page) -> None:
    page.say(wording.following(found))
    page.say(wording.advice(found))
    best = found.sweep[found.sweep["efficient"]].sort_values("stability")
    best = best[["stability", "synchrony", "coherence"]].assign(policy="Best targets")
    chosen = None
    if found.choice and found.choice.policy:
        chosen = found.choice.held_out.filter(with_ends("policy", "stability", "synchrony"))
        chosen = chosen.assign(label="Recommended target")
    page.figure(
        charts.frontier(chosen, curves=best, observed=_observed(found)),
        alt="Synchrony against stability: the best that any policy asks for, the recommended "
        "policy, and the real bot. The text gives the values.",
        caption="Higher follows the user more; further right is steadier. The dot is measured on "
        "held-out sessions alone, so it may lie off the line. It and the line are "
        "**targets, not a forecast**: styles that a policy would ask for, which a language model "
        "follows only in part." + (" The diamond is the bot's real replies." if found.bot else ""),
    )


def chance(found: Findings, page: Page) -> None:
    if not found.bot:
        page.say(wording.following(found))
        return
    page.say(
        "A bot can resemble its users without following any of them. So each reply is also scored "
        "against users from other sessions, and only the difference is credit for following."
    )
    names = {
        "synchrony": "Synchrony with its own user",
        "shuffled": "Synchrony with a shuffled partner",
        "above_chance": "Difference",
        "stability": "Stability",
        "coherence": "Coherence",
    }
    rows = [
        {"measure": text, **{f"mean{end}": found.bot[name + end] for end in ("", "_low", "_high")}}
        for name, text in names.items()
    ]
    caption = "The bot's real replies, with 95% intervals."
    page.table(pd.DataFrame(rows), name="real_bot", caption=caption)


def styles(found: Findings, page: Page) -> None:
    who = "Bot" if found.bot else "Persona"
    page.say(wording.contrast(found))
    page.figure(
        charts.intervals(
            found.styles, "difference", by="feature", rule=0, axis=f"{who} minus users (s.d.)"
        ),
        alt=f"{who} minus users on eight features of style. The next table gives the values.",
        caption="In standard deviations (s.d.) of the users' own turns, with 95% intervals.",
    )
    page.table(
        found.styles.assign(feature=found.styles["feature"].map(label)),
        name="styles",
        caption="Informality runs from 0 to 1 and sentiment from −1 to 1. Sentence length is in "
        "words, readability is Flesch's score, and the rest are shares of words.",
        digits={"difference": 2},
        headers={"bot": who, "difference": "Difference (s.d.)"},
    )


def frontier(found: Findings, page: Page) -> None:
    page.say(
        "A policy is a rule for how far the bot's style may move toward the user's at each turn. "
        f"The users' turns were replayed under {len(found.sweep)} settings of "
        f"{found.sweep['policy'].nunique()} policies. Each line joins one policy's best settings."
    )
    curves = tables.curves(found.sweep)
    in_paper = curves["policy"].isin([policy.name for policy in policies.paper()])
    both = [curves, pd.DataFrame([found.bot])]
    ends: Any = {"x_span": charts.span(both, "stability"), "y_span": charts.span(both, "synchrony")}
    for part, heading in ((in_paper, "The paper's policies"), (~in_paper, "Further policies")):
        shown = curves[part].dropna(axis="columns", how="all")
        if len(shown):
            page.figure(
                charts.frontier(curves=shown, observed=_observed(found), heading=heading, **ends),
                alt=f"{heading}: synchrony against stability along their settings.",
                caption="**Targets, not a forecast.** Larger dots are settings that no other beats "
                "on both counts.",
            )


def recommendation(found: Findings, page: Page) -> None:
    choice = found.choice
    if choice is None or choice.policy is None:
        page.say(wording.advice(found))
        return
    row = choice.held_out.iloc[0]
    page.say(
        f"The sessions were split at random. On one half, {choice.tried['meets_limits'].sum()} of "
        f"{len(choice.tried)} settings had {wording.limits(found)}, and `{choice.policy.spec}` had "
        f"the most synchrony. The figures below are from the other "
        f"{counted(int(row['sessions']), 'session')}, so the choice does not flatter them."
    )
    bounds = {LIMITS[name][0]: wording.bound(name, value) for name, value in found.limits.items()}
    rows = [
        {"metric": name, "limit": bounds.get(name, "none")}
        | {f"target{end}": row[name + end] for end in ("", "_low", "_high")}
        for name in ("synchrony", "stability", "coherence", "register_flip_rate")
    ]
    page.table(
        pd.DataFrame(rows),
        name="recommended",
        caption=f"What {label(choice.policy.name)} asks for on held-out sessions, with 95% "
        "intervals. The flip rate is the share of turns that cross between formal, neutral and "
        "casual.",
    )


def swings(found: Findings, page: Page) -> None:
    table, who = found.swings, "bot" if found.bot else "user"
    if table.empty:
        page.say(f"In no session does the {who}'s style change from one turn to the next.")
        return
    numbered = " They are numbered in the log's order; `--quotes` adds their keys and text."
    page.say(
        f"In these sessions the {who}'s style jumped furthest from one turn to the next, so they "
        f"are the first to read.{'' if found.quotes else numbered}"
    )
    ways = [wording.DIRECTIONS[row.feature][int(row.rose)] for row in table.itertuples()]
    columns = ["session", "turn", "jump", *(["user_jump"] if found.bot else [])]
    page.table(
        table[columns].assign(mostly=ways),
        name="swings",
        caption="A jump is a distance in standard deviations of the users' style. A very short "
        "message can make a large one, as each word is a large share of it.",
        digits=1,
        headers={"jump": f"{who.capitalize()}'s jump", "user_jump": "User's jump"},
    )
    if not found.quotes:
        return
    for row in table.join(tables.quoted(table, found.stage, found.text())).itertuples():
        said = [(f"{who}, before", row.before), ("user", row.user), (f"{who}, after", row.after)]
        page.table(
            pd.DataFrame(said if found.bot else said[::2], columns=["speaker", "text"]),
            caption=f"Session {row.session} ({plain(str(row.key)[:80])}), turn {row.turn}.",
        )


def groups(found: Findings, page: Page) -> None:
    table, grouped = found.comparison, found.groups
    if table is None or grouped is None:
        return
    value, meaning = "above_chance", "Synchrony above chance"
    if not found.bot:
        value, meaning = "step", "Users' change of style a turn"
    page.say(
        f"{meaning} is compared by {plain(grouped.column)}. {wording.ranking(table, value)} "
        "The groups' users may differ too, so this does not show a cause."
    )
    if grouped.hidden:
        page.say(
            "The column's values look like keys or free text, so the groups are lettered. "
            "`--quotes` shows the values."
        )
    table = table.assign(group=table["group"].str.slice(0, 120))
    page.figure(
        charts.intervals(table, value, by="group", rule=0, axis=meaning),
        alt=f"{meaning} for each group. The next table gives the values.",
        caption="With 95% intervals."
        + (" Shuffled partners come from the same group." if found.bot else ""),
    )
    page.table(
        table.filter(with_ends("group", "sessions", "synchrony", value, "stability")),
        name="groups",
        caption="A session whose messages differ in this column counts under the bot's commonest "
        "value.",
        digits=2,
        headers={"step": meaning},
    )


def imported(found: Findings, page: Page) -> None:
    data, stage, account = found.stage.data, found.stage, found.account
    users = int(data.is_user.sum())
    counts = {"Sessions read": len(data)}
    if account:
        counts["Messages read"] = account.user_messages + account.bot_messages
    counts |= {"Users' turns": users, "Bot's turns": len(data.is_user) - users}
    counts |= {"Sessions replayed": len(stage), "Users' turns replayed": len(stage.rows)}
    if account:
        counts |= {f"Left out: {kind}": count for kind, count in account.left_out.items()}
    page.table(
        pd.DataFrame(counts.items(), columns=["what", "count"]),
        name="counts",
        caption="Messages in a row from one speaker are one turn."
        + (" A user's turn is replayed if it got a reply." if found.bot else ""),
    )
    remarks = [f"The persona, where each policy starts, is {found.persona}."]
    if account:
        remarks += [f"Layout: {'; '.join(sorted(account.layouts))}.", *account.remarks()]
    if len(found.swept.rows) < len(stage.rows):
        remarks.append(
            f"To bound the work, policies were tried on {len(found.swept.rows):,} user turns: up "
            f"to the first {tables.SWEPT_LENGTH} of {len(found.swept):,} sessions drawn at random. "
            "All other figures use every session replayed."
        )
    page.say(plain(" ".join(remarks)))
