"""Runs of messages that are not a plain list: in numbered columns, or in pairs."""

import re
from itertools import chain
from typing import Any

from stylelib.logs.fields import label
from stylelib.logs.names import USUAL, plain
from stylelib.logs.speakers import Speakers

_NUMBERED = re.compile(r"(\D*)(\d{1,4})(\D*)")
_PARTS = {name: part for part in ("speaker", "text", "prompt", "reply") for name in USUAL[part]}
_SIDES = {"prompt": "user", "reply": "bot"}


def from_wide(record: dict[str, Any], speakers: Speakers) -> dict[str, Any]:
    """A row with columns such as `msg_1` and `response_1`, with those as its `messages`."""
    columns = []
    for name in record:
        if numbered := _NUMBERED.fullmatch(name):
            stem = plain(numbered[1] + numbered[3])
            part = "text" if stem == "turn" else _PARTS.get(stem, "")
            if kind := _SIDES.get(part, part) or speakers.known(stem):
                columns.append((int(numbered[2]), kind, name))
    kinds = {kind for _, kind, _ in columns}
    if "text" not in kinds and not {"user", "bot"} <= kinds:
        return record
    roles = {number: record[name] for number, kind, name in columns if kind == "speaker"}
    # Beside one side's columns, those that just say `text` are the other's.
    other = next(iter({"user", "bot"} - kinds), "system") if kinds & {"user", "bot"} else None
    messages = []
    for number, kind, name in sorted(columns, key=lambda column: column[0]):
        if kind != "speaker" and label(record[name]):
            role = roles.get(number, other) if kind == "text" else kind
            messages.append({"role": role, "text": record[name]} if role else record[name])
    taken = {name for *_, name in columns}
    return {name: record[name] for name in record if name not in taken} | {"messages": messages}


def unpaired(items: list[Any]) -> list[Any]:
    """A list of exchanges, each a list of a message and its reply, as one of messages."""
    pairs = all(isinstance(item, list) and len(item) <= 2 for item in items)
    return [item or "" for item in chain.from_iterable(items)] if pairs else items
