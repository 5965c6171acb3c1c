"""Finding the list of messages in a record that holds a whole chat."""

import ast
import re
import warnings
from typing import Any

from stylelib.logs.content import mapped_messages, transposed
from stylelib.logs.json_records import TOO_DEEP, parse, require_shallow
from stylelib.logs.options import MAX_MESSAGE, BrokenRecord
from stylelib.logs.parts import ALTERNATIVES, FINISHED
from stylelib.logs.speakers import Speakers
from stylelib.logs.transcripts import is_transcript, transcript

_LIST_OF_RECORDS = re.compile(r"""\s*(\[\s*\{\s*["']|\{\s*"messages")""")


def looks_like_messages(value: Any) -> bool:
    if isinstance(value, str):
        return _LIST_OF_RECORDS.match(value) is not None
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def messages_in(value: Any, speakers: Speakers) -> list[Any] | None:
    """The messages in a field: a list, JSON in a cell, or a transcript. None if it is no chat."""
    if isinstance(value, str):
        if is_transcript(value, speakers):
            return [message for _, message in transcript(enumerate(value.split("\n")), speakers)]
        if not value.lstrip().startswith(("[", "{")):
            return None
        value = _from_cell(value.strip())
    if isinstance(value, dict):
        value = transposed(value) or mapped_messages(value) or value.get("messages")
    return value if isinstance(value, list) else None


def unwrapped(cell: Any) -> Any:
    """A text or a reply that a tracing tool saved as JSON. Any other cell stays as it is."""
    try:
        value = parse(cell) if isinstance(cell, str) and cell.startswith(('"', "{", "[")) else None
    except BrokenRecord:
        return cell
    first = value[0] if isinstance(value, list) and value else value
    wrapped = isinstance(first, dict) and first.keys() & {
        "role",
        "output",
        *ALTERNATIVES,
        *FINISHED,
    }
    return value if wrapped or isinstance(value, str) else cell


def opened(cell: Any) -> Any:
    """A cell that holds a JSON object, as a database's export may, as that object."""
    try:
        return parse(cell) if isinstance(cell, str) and cell.startswith('{"') else cell
    except BrokenRecord:
        return cell


def _from_cell(text: str) -> Any:
    try:
        return parse(text)
    except BrokenRecord as error:
        if str(error) == TOO_DEEP or len(text) > MAX_MESSAGE or not text.startswith("[{'"):
            raise BrokenRecord(f"the chat in it is cut short or damaged: {error}") from None
    # pandas saves a list to CSV as Python prints it. This reads literals only, and runs nothing.
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise BrokenRecord("the chat in it is cut short, or is not JSON") from None
    require_shallow(value)
    return _with_text_keys(value)


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _with_text_keys(item) for key, item in value.items()}
    return [_with_text_keys(item) for item in value] if isinstance(value, list) else value
