"""The report's sections. Each writes to a `Page`: the report's own, or a chapter's."""

from typing import Any, Protocol

import pandas as pd

from stylelib import charts, policies
from stylelib.report.own_logs import SHORT
from stylelib.charts import label, with_ends
from stylelib.datasets.outliers import OUTLIERS, count_outliers
from stylelib.publishing.markup import plain
from stylelib.core.digits import places
from stylelib.replays.sweeps import LIMITS
from stylelib.report import answers, comparisons, tables, wording
from stylelib.report.findings import Findings
from stylelib.report.groups import FEWEST_IN_A_GROUP, Groups


class Page(Protocol):
    def say(self, markdown: str) -> None: ...

    def figure(self, charts: Any, *, alt: str, caption: str = "") -> None: ...

    def table(self, frame: pd.DataFrame, *, caption: str = "", **options: Any) -> None: ...


def _observed(found: Findings) -> pd.DataFrame | None:
    return pd.DataFrame([{"policy": "observed", **found.bot}]) if found.bot else None


def summary(found: Findings, page: Page) -> None:
    for answer in answers.answers(found):
        page.say(f"*{answer.question}* {answer.text}")
    instructions(found, page)
    overview(found, page)


def instructions(found: Findings, page: Page) -> None:
    if (table := answers.instructions(found)) is not None:
        page.table(table, name="instructions")


def overview(found: Findings, page: Page) -> None:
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
        "follows only in part."
        + (" The diamond is the real replies, which their topics move too." if found.bot else ""),
    )


def chance(found: Findings, page: Page) -> None:
    if not found.bot:
        page.say(answers.following(found))
        return
    page.say(
        "A bot can resemble its users without following any of them: greetings answer greetings, "
        "and goodbyes answer goodbyes. So each reply is also scored against a shuffled partner, "
        "which is another person's turn at the same place in their chat. *Following* is the "
        "difference, once the bot's usual reply at each place is taken off. A script scores 0."
    )
    names = {
        "synchrony": "Synchrony with its own user",
        "shuffled": "Synchrony with a shuffled partner",
        "following": "Following",
        "stability": "Stability",
        "coherence": "Coherence",
    }
    rows = [
        {"measure": text, **{f"mean{end}": found.bot[name + end] for end in ("", "_low", "_high")}}
        for name, text in names.items()
    ]
    caption = "The bot's real replies. Following has a 99% interval, and the rest have 95% ones."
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
    choice, rivals = found.choice, found.rivals
    if choice is None or choice.policy is None or rivals is None:
        page.say(answers.advice(found))
        return
    page.say(wording.choosing(found, choice, choice.policy))
    page.say(wording.standing(found, choice, rivals))
    names = {
        "recommended": f"{label(choice.policy.name)}, recommended",
        "hybrid": "The paper's Hybrid",
        "static": "No adaptation",
        "chance": "Chance",
    }
    page.table(
        rivals.assign(policy=rivals["policy"].map(names)).filter(
            ["policy", "synchrony", *with_ends("lead"), "stability", "prompt_churn"]
        ),
        name="rivals",
        caption="The lead is the recommended policy's, person by person, with a 95% interval. "
        "Chance is its own targets scored against shuffled partners. Churn is how many "
        f"instructions change in a turn. {answers.UNPROVEN}.",
        digits={"synchrony": 2, "lead": 2, "prompt_churn": 2},
        headers={"lead": "Lead in synchrony", "prompt_churn": "Churn"},
    )
    row = choice.held_out.iloc[0]
    bounds = {LIMITS[name][0]: wording.bound(name, value) for name, value in found.limits.items()}
    # A limit that is missed by a hair must not look met.
    apart = (places(row[LIMITS[name][0]], at, 3) for name, at in found.limits.items())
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
        digits=max(apart, default=3),
    )


def swings(found: Findings, page: Page) -> None:
    table, who = found.swings, "bot" if found.bot else "user"
    if table.empty:
        page.say(f"In no session does the {who}'s style change between two turns of some length.")
        return
    numbered = " They are numbered in the whole log's order; `--quotes` adds their keys and text."
    page.say(
        f"In these sessions the {who}'s style jumped furthest from one turn to the next, so they "
        f"are the first to read.{'' if found.quotes else numbered}"
    )
    ways = [wording.DIRECTIONS[row.feature][int(row.rose)] for row in table.itertuples()]
    places = found.numbers[table["session"] - 1]
    columns = ["session", "turn", "jump", *(["user_jump"] if found.bot else [])]
    page.table(
        table[columns].assign(session=places, mostly=ways),
        name="swings",
        caption="A jump is a distance in standard deviations of the users' style. Turns of under "
        f"{SHORT} words are passed over, as each word is a large share of them.",
        digits=1,
        headers={"jump": f"{who.capitalize()}'s jump", "user_jump": "User's jump"},
    )
    if not found.quotes:
        return
    quoted = table.join(tables.quoted(table, found.stage, found.text())).assign(session=places)
    for row in quoted.itertuples():
        said = [(f"{who}, before", row.before), ("user", row.user), (f"{who}, after", row.after)]
        page.table(
            pd.DataFrame(said if found.bot else said[::2], columns=["speaker", "text"]),
            caption=f"Session {row.session} ({plain(str(row.key)[:80])}), turn {row.turn}.",
        )


def groups(found: Findings, page: Page) -> None:
    table, differences, by = found.comparison, found.differences, found.groups
    if table is None or differences is None or by is None:
        return
    scores = {name: words[0] for name, words in comparisons.SCORES.items() if name in table}
    if found.outcome:
        scores["outcome"] = found.outcome.column
    page.say(
        f"Sessions are grouped by {plain(by.column)}. {comparisons.groups(found)} Unless users "
        "were assigned at random, they may differ too, and then this does not show a cause."
    )
    if by.hidden:
        page.say(
            "The column's values look like keys or free text, so the groups are lettered. "
            "`--quotes` shows the values."
        )
    # The intervals of a few people would stretch the axis until nothing else showed.
    drawn = table[table["group"].isin(by.comparable(found.stage.people))]
    if len(drawn):
        panels = [_group_chart(drawn, by, score, name) for score, name in scores.items()]
        page.figure(
            panels,
            alt=f"{', '.join(scores.values())}, for each group. The next table gives the values.",
            caption=f"Groups of {FEWEST_IN_A_GROUP} or more people, with 95% intervals."
            + (" Shuffled partners come from the same group." if found.bot else ""),
        )
    page.table(
        table.filter(["group", "sessions", *with_ends(*scores)]),
        name="periods" if by.starts else "groups",
        caption=f"The {'bot' if found.bot else 'users'} in each group. A jump in tone is counted "
        "as a share of turns, and informality runs from 0 to 1.",
        digits=dict.fromkeys(scores, 2) | {"sentence_length": 1},
        headers=scores,
    )
    if len(differences):
        shown = differences.groupby("score").head(1).assign(score=lambda t: t["score"].map(scores))
        page.table(
            shown.drop(columns="clarity"),
            name="changes" if by.starts else "differences",
            caption="For each score, the clearest difference: the first less the second. The "
            f"intervals are widened for the {len(differences):,} comparisons that were made.",
            digits=2,
        )


def _group_chart(table: pd.DataFrame, by: Groups, score: str, name: str) -> Any:
    rows, rule = (
        table.filter(["group", "sessions", *with_ends(score)]),
        0 if score == "following" else None,
    )
    if not by.starts:
        return charts.intervals(rows, score, by="group", rule=rule, axis=name, as_given=True)
    rows = rows.assign(start=rows["group"].map(by.starts))
    return charts.lines(
        rows, "start", score, rule=rule, x_title=by.column, y_title=name, height=170
    )


def outcome(found: Findings, page: Page) -> None:
    if found.outcome is None:
        return
    page.say(comparisons.outcome(found))
    if found.outcome_tests is not None:
        page.table(
            found.outcome_tests.drop(columns="p"),
            name="outcome",
            caption=f"Spearman's correlation with {plain(found.outcome.column)} among sessions of "
            "the same length, with a 95% interval. Steadiness is the share of replies whose tone "
            "does not jump. The p-values are corrected for the two tests.",
            digits={"rho": 2},
            headers={"rho": "Correlation", "rows": "Sessions", "holm_p": "p"},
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
        counts[f"Left out: {OUTLIERS}"] = count_outliers(data)
    page.table(
        pd.DataFrame(counts.items(), columns=["what", "count"]),
        name="counts",
        caption="Messages in a row from one speaker are one turn."
        + (" A user's turn is replayed if it got a reply." if found.bot else ""),
    )
    remarks = [f"The persona, where each policy starts, is {found.persona}."]
    if found.saved_space:
        remarks.append("Styles are measured in a saved space, and not in one fitted to this log.")
    if account:
        remarks += [f"Layout: {'; '.join(sorted(account.layouts))}.", *account.remarks()]
    if len(found.swept.rows) < len(stage.rows):
        remarks.append(
            f"To bound the work, policies were tried on {len(found.swept.rows):,} user turns: up "
            f"to the first {tables.SWEPT_LENGTH} of {len(found.swept):,} sessions drawn at random. "
            "All other figures use every session replayed."
        )
    page.say(plain(" ".join(remarks)))
