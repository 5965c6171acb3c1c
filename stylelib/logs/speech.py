"""What a message says, however it is wrapped."""

import json
import re
from typing import Any

from stylelib.core.storage import packaged
from stylelib.logs.fields import from_json, label
from stylelib.logs.names import plain

_PARTS = {kind: names.split() for kind, names in packaged("logs/names")["parts"].items()}
_SPOKEN, _NOT_SPOKEN = {"", *_PARTS["spoken"]}, re.compile("|".join(_PARTS["not_spoken"]))
_INSIDE, _ASIDE = _PARTS["inside"], _PARTS["aside"]
ACTIONS = frozenset(_PARTS["actions"])
_ALTERNATIVES = ("choices", "candidates")
_FINISHED = frozenset(("finish_reason", "finishReason"))
_OF_A_REPLY = {"role", "output", *_ALTERNATIVES, *_FINISHED}
# ChatGPT shows these spans, set off by private-use characters, as links and cards.
_WIDGET = re.compile("\ue200(\\w*+)\ue202?([^\ue200\ue201]*+)\ue201|[\ue203\ue204\ue206]")


def text_of(content: Any, unsaid: list[str] | None = None) -> str:
    """What was said. `unsaid` gains the kind of each part that has text and was not."""
    if isinstance(content, str):
        return content
    unsaid = [] if unsaid is None else unsaid
    if isinstance(content, list):
        if len(content) < 2 or (isinstance(content[0], dict) and content[0].keys() & _FINISHED):
            return _first(content, unsaid)
        said = [(part, text) for part in content if (text := text_of(part, unsaid))]
        runs_on = any(_runs_on(*part) for part in said)
        return ("" if runs_on else "\n").join(text for _, text in said)
    if not isinstance(content, dict):
        return label(content)
    kind = _kind(content)
    if kind not in _SPOKEN and (_NOT_SPOKEN.search(kind) or "text" not in content):
        if any(map(content.get, (*_INSIDE, *_ASIDE))):
            unsaid.append(kind)
        return ""
    for key in _ALTERNATIVES:
        if isinstance(content.get(key), list):
            return _first(content[key], unsaid)
    for key in _INSIDE:
        if content.get(key) and (text := text_of(content[key], unsaid)):
            return text
    return ""


def unwrapped(cell: Any) -> Any:
    """A text or a reply that a tracing tool saved as JSON. Any other cell stays as it is."""
    value = from_json(cell, ('"', "{", "["))
    first = value[0] if isinstance(value, list) and value else value
    wrapped = isinstance(first, dict) and first.keys() & _OF_A_REPLY
    return value if wrapped or isinstance(value, str) else cell


def _kind(part: dict[str, Any]) -> str:
    if part.get("thought") or part.get("isThought"):
        return "thinking"
    if part.get("content_type") == "code":  # Run by ChatGPT. A `type` of code is a styled run.
        return "executed code"
    return plain(label(part.get("type") or part.get("content_type")))


def _first(alternatives: list[Any], unsaid: list[str]) -> str:
    unsaid += ["alternative reply"] * (len(alternatives) - 1)
    return text_of(alternatives[0], unsaid) if alternatives else ""


def _runs_on(part: Any, text: str) -> bool:
    """Whether a part is a piece of a paragraph, which styles or citations have cut up."""
    styled = isinstance(part, dict) and (part.get("citations") or _kind(part) not in _SPOKEN)
    return bool(styled) or " " in (text[0], text[-1])


def without_widgets(text: str) -> str:
    return text if text.isascii() else _WIDGET.sub(_shown, text)


def _shown(widget: re.Match[str]) -> str:
    """The words that stand in the sentence: an entity's name or a link's title, and no citation."""
    kind, payload = widget[1] or "", (widget[2] or "").partition("\ue202")[0]
    if not kind.endswith(("entity", "product", "url", "title")):
        return ""
    try:
        return label(json.loads(payload)[:2][-1]) if payload.startswith("[") else payload
    except (ValueError, IndexError, RecursionError):
        return ""
