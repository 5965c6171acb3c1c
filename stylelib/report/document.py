"""The report as one HTML page that makes no request."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from stylelib import __version__
from stylelib.core.dialogue import STUDY_VECTORIZER
from stylelib.llm import EXAMPLE_MODEL
from stylelib.logs.account import counted
from stylelib.policies import Policy
from stylelib.prompts import BASE_PROMPT
from stylelib.publishing import embed, markup
from stylelib.publishing.tables import table_html
from stylelib.report import answers, sections
from stylelib.report.findings import Findings

TITLE = "How your chatbot adapts its style"
_TERMS = {
    "Synchrony": "How much the bot's style departs from the typical user's in the way that this "
    "user's does.",
    "Stability": "How much the bot's style resembles its own last reply.",
    "Coherence": "How much the bot's style resembles its persona.",
}


class _Html:
    """A `sections.Page` that gathers HTML."""

    def __init__(self) -> None:
        self.parts: list[str] = []

    def say(self, markdown: str) -> None:
        self.parts.append(f"<p>{markup.inline(markdown)}</p>")

    def figure(self, charts: Any, *, alt: str, caption: str = "") -> None:
        specs = list(map(embed.to_spec, charts if isinstance(charts, list) else [charts]))
        self.parts.append(embed.figure_html(specs, alt=alt, caption=markup.inline(caption)))

    def table(self, frame: pd.DataFrame, *, caption: str = "", **options: Any) -> None:
        options.pop("name", None)  # Only a notebook keeps its tables.
        self.parts.append(table_html(frame, caption_html=markup.inline(caption), **options))

    def heading(self, text: str) -> None:
        self.parts.append(f"<h2>{escape(text)}</h2>")

    def keep_together(self, start: int) -> None:
        """In print, keep the parts from `start` on one page with the first figure among them."""
        figures = (
            at for at, part in enumerate(self.parts) if at > start and part.startswith("<fig")
        )
        opening = slice(start, next(figures, start) + 1)
        self.parts[opening] = [f'<div class="sl-opening">{"".join(self.parts[opening])}</div>']

    def command(self, words: Sequence[str]) -> None:
        self.parts.append(f"<pre>{escape(shlex.join(words))}</pre>")


@dataclass(frozen=True)
class Run:
    """How the page was made, for the commands that it shows.

    Attributes:
        source: The log's name, and the options that read it.
        settings: The other options that made the page.
        controller: The controller's file if it was `written`, or else a name that is free.
        next_page: A free name for another page.
        notes: What a reader must know to run the commands.
    """

    source: Sequence[str]
    settings: Sequence[str]
    controller: str
    written: bool
    next_page: str
    notes: str

    def again(self, *more: str) -> list[str]:
        return ["stylelib", "report", *self.source, *self.settings, "--out", self.next_page, *more]


def controller_lines(path: str, has_own_prompt: bool = False) -> str:
    load = f"controller = sl.Controller.load({path!r})  # it holds your system prompt"
    if not has_own_prompt:
        load = (
            'own_prompt = "You are our help desk."  # put your whole system prompt here\n'
            f"controller = sl.Controller.load({path!r}, base_prompt=own_prompt)"
        )
    return f"""\
import stylelib as sl

{load}
chat = controller.start()  # one for each conversation

system_prompt = chat.prompt("hey, where's my order?")  # yours, and then the instruction on tone
chat.record("It left our warehouse today.")  # what your model replied
"""


def render(found: Findings, run: Run) -> str:
    page = _Html()
    stage = found.stage
    privacy = "It quotes messages" if found.quotes else "It holds no text or keys from the chats"
    cautions = f" See {counted(len(found.doubts), 'caution')} below." if found.doubts else ""
    page.parts.append(
        f'<h1>{TITLE}</h1><p class="sl-about">A report on {counted(len(stage), "session")}'
        f" of {escape(stage.data.name)}. {privacy}.{cautions}</p>"
    )
    asked = "".join(
        f"<dt>{answer.question}</dt><dd>{markup.inline(answer.text)}</dd>"
        for answer in answers.answers(found)
    )
    page.parts.append(f'<dl class="sl-answers">{asked}</dl>')
    sections.instructions(found, page)
    page.parts += [
        f'<div class="sl-note" role="note"><b>Caution.</b> {escape(doubt)}</div>'
        for doubt in found.doubts
    ]
    page.heading("How to read the figures")
    page.say(
        "Each message is measured on eight features of style, such as informality and sentence "
        "length. Three scores compare styles. Each runs from −1 (opposite) through 0 (unrelated) "
        "to 1 (the same direction). Brackets hold the range in which the true value is likely to "
        "lie. Those behind a verdict are wide enough that at most one report in twenty shows a "
        "firm finding by luck."
    )
    terms = "".join(f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in _TERMS.items())
    page.parts.append(f'<dl class="sl-terms">{terms}</dl>')
    body: list[tuple[str, Callable[[Findings, sections.Page], None], bool]] = [
        ("Groups compared", sections.groups, found.groups is not None),
        ("Style and your results", sections.outcome, found.outcome is not None),
        ("How far the bot follows", sections.chance, bool(found.bot)),
        ("Users' style beside the bot's", sections.styles, True),
        ("The recommended policy", sections.recommendation, found.choice is not None),
        ("Following against steadiness", sections.overview, not found.no_verdict),
        ("What each policy would ask for", sections.frontier, not found.no_verdict),
        ("The sharpest swings", sections.swings, True),
        ("What was read", sections.imported, True),
    ]
    for heading, section, applies in body:
        if applies:
            start = len(page.parts)
            page.heading(heading)
            section(found, page)
            page.keep_together(start)
    vectorizer = stage.data.vectorizer
    page.say(
        f"Made by stylelib {__version__} with the {markup.plain(vectorizer.name.split(':')[0])} "
        f"vectorizer, version {markup.plain(vectorizer.version)}, the robust protocol and seed "
        f"{found.seed}. The features are made for English. The method follows Brandt (2025), "
        "*Navigating the Synchrony–Stability Frontier in Adaptive Chatbots*."
    )
    # The study has neither text to replay nor a vectorizer for a live chat.
    if found.choice and found.choice.policy and vectorizer != STUDY_VECTORIZER:
        _next_steps(page, run, found.choice.policy, found.controller().base_prompt != BASE_PROMPT)
    else:
        page.say(f"This makes the report again, as on a newer export. {run.notes}")
        page.command(run.again())
    css = (embed.STATIC / "report.css").read_text(encoding="utf-8")
    return embed.document(TITLE, "\n".join(page.parts), css=css)


def _next_steps(page: _Html, run: Run, policy: Policy, has_own_prompt: bool) -> None:
    page.heading("Put it to work")
    page.say(run.notes)
    if run.written:
        page.say(f"The persona and the policy are in {markup.plain(run.controller)}.")
    else:
        page.say("Write the persona and the policy to a file:")
        page.command(run.again("--controller", run.controller))
    page.say("These lines load it, and give your model a system prompt for each turn:")
    page.parts.append(markup.code(controller_lines(run.controller, has_own_prompt)))
    page.say(
        "Before you ship it, see what your own model makes of it, beside no adaptation. This "
        "counts the calls that up to 20 sessions would take, and sends nothing. To make them, name "
        "your model and drop `--dry-run`: the model is then sent those sessions' text."
        + ("" if has_own_prompt else " Give it your system prompt with `--base-prompt`.")
    )
    policies = [w for spec in dict.fromkeys(["static", policy.spec]) for w in ("--policy", spec)]
    trial = ["--sessions", "20", "--model", EXAMPLE_MODEL, "--dry-run"]
    page.command(
        ["stylelib", "loop", *run.source, "--controller", run.controller, *policies, *trial]
    )
