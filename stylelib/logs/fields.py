"""The fields of a record, however they are nested, and its plain cells."""

import ast
import json
import math
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, time
from typing import Any

from stylelib.logs.names import USUAL, plain
from stylelib.logs.options import MAX_MESSAGE, BrokenRecord

Cell = str | int | float | bool
SURROGATE = re.compile("[\ud800-\udfff]")

_ENVELOPES = frozenset(
    "meta metadata data payload properties attributes kwargs request requestbody".split()
)
_KEPT_WHOLE = frozenset((*USUAL["text"], *USUAL["reply"], "mapping"))
_FIELD_NAMES = _ENVELOPES.union(*USUAL.values())
WHO = frozenset((*USUAL["speaker"], *USUAL["is_user"], *USUAL["is_bot"]))
_LIST_OF_RECORDS = re.compile(r"""^\s*((\[\s*){1,2}\{\s*["']|\{\s*"messages")""")
NESTED = frozenset((dict, list))
REPLIES = ("children", "replies")


def cell(value: Any) -> Cell | None:
    """A value as JSON can hold it, or None if it is empty or has parts."""
    if isinstance(value, str):
        return (value if value.isascii() else SURROGATE.sub("\ufffd", value)) or None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    return None if isinstance(value, list | dict) else str(value)


def label(value: Any) -> str:
    """A key or a name as text. A table turns 7 into 7.0 when its column has a gap."""
    if type(value) is str and value.isascii():  # By far the commonest, so spared the rest.
        return value.strip()
    value = cell(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def from_json(value: Any, openings: tuple[str, ...]) -> Any:
    """What a cell holds, if it is JSON with one of these openings. Else the cell as it is."""
    if not (isinstance(value, str) and value.startswith(openings)):
        return value
    try:
        return json.loads(value, strict=False)
    except (ValueError, RecursionError):
        return value


def unquoted(value: Any) -> Any:
    """JSON that was encoded over again, as it was the first time."""
    while (inner := from_json(value, ('"[', '"{', '"\\"'))) is not value:
        value = inner
    return value


def looks_like_messages(value: Any) -> bool:
    if isinstance(value, str):
        return _LIST_OF_RECORDS.match(value) is not None
    if isinstance(value, list) and value and isinstance(value[0], list):
        value = value[0]
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def list_in(value: Any) -> list[Any] | None:
    """The list in a field, which may hold it as JSON, by column or by id. None if it has none."""
    if isinstance(value, str) and (text := value.strip()).startswith(("[", "{")):
        value = from_json(text, ("[", "{"))
        value = _from_python(text) if value is text else value
    if isinstance(value, dict):
        value = transposed(value) or value.get("messages") or mapped(value)
    return value if isinstance(value, list) else None


def _from_python(text: str) -> Any:
    """A list as Python prints it, as pandas saves one to CSV. This runs nothing."""
    with (
        suppress(ValueError, SyntaxError, TypeError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        if text.startswith("[{'") and len(text) <= MAX_MESSAGE:
            return json.loads(json.dumps(ast.literal_eval(text), default=str))
    raise BrokenRecord("the chat in it is cut short, or is not JSON")


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """A record with no nesting: `author.role` keeps its path, and `metadata.model` is just `model`.

    A map of messages, or the root of a tree of them, becomes a list.
    """
    if NESTED.isdisjoint(map(type, record.values())):
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if type(value) is list and plain(name) in _ENVELOPES:
            value = _untagged(value)
        if not isinstance(value, dict):
            flat[name] = value
        elif is_message(value) and value.keys() & REPLIES:
            flat[name] = [value]
        elif plain(name) in _ENVELOPES or (name == "message" and "role" in value):
            for inner, item in flatten(value).items():
                flat[f"{name}.{inner}" if inner in record or inner in flat else inner] = item
        elif plain(name) in _KEPT_WHOLE or transposed(value):
            flat[name] = value
        elif (messages := mapped(value)) and (len(messages) > 1 or is_message(messages[0])):
            flat[name] = messages
        else:
            for inner, item in flatten(value).items():
                lifted = inner == "messages" and isinstance(item, list)
                lifted = lifted and inner not in record and inner not in flat
                flat[inner if lifted else f"{name}.{inner}"] = item
    return flat


def mapped(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The messages or the chats in a map from their keys to them, if that is what it is."""
    part, items = "id", list(value.values())
    if not all(map(is_message, items)):
        nested = all(type(item) in NESTED or holds_a_chat(item) for item in items)
        most = nested and 4 * sum(map(holds_a_chat, items)) >= 3 * len(items)
        if not most or _FIELD_NAMES & set(map(plain, value)):
            return []
        part, items = "session", list(map(_as_chat, items))
    return [
        item if any(plain(name) in USUAL[part] for name in item) else {**item, part: key}
        for key, item in zip(value, items, strict=True)
    ]


def _as_chat(value: Any) -> dict[str, Any]:
    is_record = isinstance(value, dict) and not all(map(is_message, value.values()))
    chat: dict[str, Any] = value if is_record else {"messages": value}
    return chat if holds_a_chat(value) else {"messages": []}


def holds_a_chat(value: Any) -> bool:
    if not isinstance(value, dict):
        return looks_like_messages(value)
    keyed = len(value) > 1 and all(map(is_message, value.values()))
    return keyed or "mapping" in value or any(map(looks_like_messages, value.values()))


def is_message(value: Any) -> bool:
    names = set(map(plain, value)) if isinstance(value, dict) else set()
    return not (names.isdisjoint(USUAL["text"]) or names.isdisjoint(WHO))


def _untagged(value: Any) -> Any:
    """OpenTelemetry writes a mapping as a list of keys and values, and wraps each in its type."""
    if isinstance(value, list) and value and all(map(_is_tagged, value)):
        return {label(pair["key"]): _untagged(pair["value"]) for pair in value}
    if not isinstance(value, dict) or len(value) != 1:
        return value
    ((tag, inner),) = value.items()
    if tag == "values" and isinstance(inner, list):
        return _untagged([_untagged(item) for item in inner])
    return _untagged(inner) if tag.endswith("Value") else value


def _is_tagged(pair: Any) -> bool:
    return isinstance(pair, dict) and pair.keys() == {"key", "value"}


def transposed(table: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of a table that is stored by column, as pandas and `datasets` may store one."""
    names, data = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(data, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in data):
            raise BrokenRecord("the rows in `data` do not fit `columns`")
        return [dict(zip(map(str, names), row, strict=True)) for row in data]
    columns = list(table.values())
    if len(columns) < 2 or type(first := columns[0]) not in NESTED or not first:
        return None
    if not any(plain(name) in _KEPT_WHOLE or name == "messages" for name in table):
        return None
    if not all(type(column) is type(first) and len(column) == len(first) for column in columns):
        return None
    if isinstance(first, dict) and all(key.isdigit() for key in first):
        return [{name: column.get(key) for name, column in table.items()} for key in first]
    if isinstance(first, list) and not isinstance(first[0], dict):
        return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
    return None
