"""Messages that are not a plain list: in numbered columns, in pairs, or deep in a record."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from stylelib.core.storage import packaged
from stylelib.logs.fields import from_json, label
from stylelib.logs.names import USUAL, plain
from stylelib.logs.speakers import LABEL, Speakers

_IS = {name: re.compile(text).search for name, text in packaged("logs/names")["patterns"].items()}
_KINDS = {"speaker": "speaker", "text": "text", "prompt": "user", "reply": "bot"}
_KIND_OF = {name: kind for part, kind in _KINDS.items() for name in USUAL[part]} | {"turn": "text"}


def from_wide(record: dict[str, Any], speakers: Speakers) -> dict[str, Any]:
    """A row with columns such as `msg_1` and `response_1`, with those as its `messages`."""
    columns = []
    for name in record:
        numbers, words = re.findall(r"\d{1,4}", name), re.findall("[A-Z]*[a-z]+|[A-Z]+", name)
        ending = numbers and words and (_KIND_OF.get(plain(words[-1])) or speakers.known(words[-1]))
        if ending and not _IS["not_said"](plain(name)):
            side = next(filter(None, map(speakers.known, words)), ending)
            columns.append((int(numbers[-1]), side, name))
    kinds = {kind for _, kind, _ in columns}
    if "text" not in kinds and not {"user", "bot"} <= kinds:
        return record
    roles = {number: record[name] for number, kind, name in columns if kind == "speaker"}
    # Beside one side's columns, those that just say `text` are the other's.
    other = next(iter({"user", "bot"} - kinds), "system") if kinds & {"user", "bot"} else None
    # Only columns that run as the chat did can show that the bot speaks first.
    mixed = any(one[0] > later[0] for one, later in pairwise(columns))
    messages = []
    for number, kind, name in sorted(columns, key=lambda at: (at[0], mixed and at[1] == "bot")):
        if kind != "speaker" and label(record[name]):
            role = roles.get(number, other) if kind == "text" else kind
            messages.append({"role": role, "text": record[name]} if role else record[name])
    taken = {name for *_, name in columns}
    return {name: record[name] for name in record if name not in taken} | {"messages": messages}


def unpaired(items: list[Any], speakers: Speakers) -> list[Any]:
    """A list of pairs as one of messages. A pair is a speaker and a text, or else an exchange."""
    pairs = [[*chain(*at.items())] if type(at) is dict and len(at) == 1 else at for at in items]
    if not all(isinstance(pair, list) and 0 < len(pair) <= 2 for pair in pairs):
        return items
    if all(speakers.known(name := label(at[0])) or LABEL.fullmatch(name) for at in pairs):
        return [{"role": pair[0], "text": pair[-1]} for pair in pairs]
    return [item or "" for item in chain(*items)] if pairs == items else items


def from_platform(record: dict[str, Any]) -> dict[str, Any]:
    """The `prompt` and the `reply` in a bot platform's nested record. Empty if it has none."""
    texts = [(bool(_IS["answering"](path)), text) for path, text in _texts(record, "")]
    typed = next((text for answers, text in texts if not answers), None)
    # A response repeats the request, and may give its own text in several forms.
    own = dict.fromkeys(text for answers, text in texts if answers and text != typed)
    is_one = (typed and own) or (texts and {"request", "response"} <= record.keys())
    return {"prompt": typed, "reply": "\n".join(own)} if is_one else {}


def _texts(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value := from_json(value, ('{"',)), str) and _IS["holding"](path):
        yield path, value
    for item in value if isinstance(value, list) else ():
        yield from _texts(item, path)
    for name, item in value.items() if isinstance(value, dict) else ():
        if _IS["leading"](plain(name)):
            yield from _texts(item, f"{path}.{plain(name)}")
