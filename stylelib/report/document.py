"""The report as one HTML page that makes no request."""

import shlex
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import pandas as pd

from stylelib import __version__
from stylelib.core.dialogue import STUDY_VECTORIZER
from stylelib.logs.account import counted
from stylelib.publishing import embed, markup
from stylelib.publishing.tables import table_html
from stylelib.report import sections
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
        specs = [embed.to_spec(charts)]
        self.parts.append(embed.figure_html(specs, alt=alt, caption=markup.inline(caption)))

    def table(self, frame: pd.DataFrame, *, caption: str = "", **options: Any) -> None:
        options.pop("name", None)  # Only a notebook keeps its tables.
        self.parts.append(table_html(frame, caption_html=markup.inline(caption), **options))

    def heading(self, text: str) -> None:
        self.parts.append(f"<h2>{escape(text)}</h2>")

    def command(self, words: Sequence[str]) -> None:
        self.parts.append(f"<pre>{escape(shlex.join(words))}</pre>")


def controller_lines(path: str) -> str:
    return f"""\
import stylelib as sl

controller = sl.Controller.load({path!r})
chat = controller.start()  # one for each conversation

system_prompt = chat.prompt("hey, where's my order?")  # send it with the user's message
chat.record("It left our warehouse today.")  # what your model replied
"""


def render(
    found: Findings,
    *,
    source: Sequence[str],
    settings: Sequence[str] = (),
    controller: str | None = None,
) -> str:
    """The page.

    Args:
        found: What to report.
        source: For the commands shown, the log's name and the options that read it.
        settings: The other options that led to this recommendation.
        controller: The name of the controller's file, if one was written.
    """
    page = _Html()
    stage = found.stage
    privacy = "It quotes messages" if found.quotes else "It holds no message text and no keys"
    page.parts.append(
        f'<h1>{TITLE}</h1><p class="sl-about">A report on {counted(len(stage), "session")}'
        f" of {escape(source[0])}. {privacy}.</p>"
    )
    page.parts += [
        f'<div class="sl-note" role="note"><b>Caution.</b> {escape(doubt)}</div>'
        for doubt in found.doubts
    ]
    sections.summary(found, page)
    page.heading("How to read the figures")
    page.say(
        "Each message is measured on eight features of style, such as informality and sentence "
        "length. Three scores compare styles. Each runs from −1 (opposite) through 0 (unrelated) "
        "to 1 (the same direction), and brackets hold a 95% interval."
    )
    terms = "".join(f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in _TERMS.items())
    page.parts.append(f'<dl class="sl-terms">{terms}</dl>')
    body: list[tuple[str, Callable[[Findings, sections.Page], None], bool]] = [
        ("Does the bot follow its users?", sections.chance, bool(found.bot)),
        ("Users' style beside the bot's", sections.styles, True),
        ("What each policy would ask for", sections.frontier, True),
        ("The recommended policy", sections.recommendation, True),
        ("The sharpest swings", sections.swings, True),
        ("Groups compared", sections.groups, found.groups is not None),
        ("What was read", sections.imported, True),
    ]
    for heading, section, applies in body:
        if applies:
            page.heading(heading)
            section(found, page)
    vectorizer = stage.data.vectorizer
    page.say(
        f"Made by stylelib {__version__} with the {markup.plain(vectorizer.name.split(':')[0])} "
        f"vectorizer, version {markup.plain(vectorizer.version)}, the robust protocol and seed "
        f"{found.seed}. The features are made for English. The method follows Brandt (2025), "
        "*Navigating the Synchrony–Stability Frontier in Adaptive Chatbots*."
    )
    # The study has neither text to replay nor a vectorizer for a live chat.
    if found.choice and found.choice.policy and vectorizer != STUDY_VECTORIZER:
        _next_steps(page, source, settings, controller)
    css = (embed.STATIC / "report.css").read_text(encoding="utf-8")
    return embed.document(TITLE, "\n".join(page.parts), css=css)


def _next_steps(
    page: _Html, source: Sequence[str], settings: Sequence[str], controller: str | None
) -> None:
    page.heading("Put it to work")
    if controller is None:
        controller = "controller.json"
        page.say("Write the persona and the policy to a file:")
        outputs = ["--out", "report.html", "--controller", controller]
        page.command(["stylelib", "report", *source, *settings, *outputs])
    else:
        page.say(f"The persona and the policy are in {markup.plain(controller)}.")
    page.say("These lines load it, and give your model a system prompt for each turn:")
    page.parts.append(markup.code(controller_lines(controller)))
    page.say(
        "Before you ship it, see what your own model makes of the targets. This replays up to "
        "20 sessions through the model, and so sends it their text. For `MODEL`, put "
        "`openai:NAME`, `anthropic:NAME` or `local:NAME`."
    )
    trial = ["--controller", controller, "--sessions", "20", "--model", "MODEL"]
    page.command(["stylelib", "loop", *source, *trial])
