"""One message, with all that is needed to put it in its place."""

from collections.abc import Container, Iterable
from operator import ne
from typing import Any, NamedTuple

from stylelib.core.thinking import without_thinking
from stylelib.core.times import DateOrder, Readings, turn_number
from stylelib.logs.account import Account, listed
from stylelib.logs.fields import NESTED, SURROGATE, Cell, cell, label
from stylelib.logs.options import MAX_MESSAGE, BrokenRecord
from stylelib.logs.schema import Schema
from stylelib.logs.speakers import UNSAID, Speakers
from stylelib.logs.speech import ACTIONS, text_of, unwrapped, without_widgets

# Where a reply stands when its `content` is null.
_INSTEAD = ("refusal", "audio.transcript")
_STAND_INS = dict.fromkeys(ACTIONS, "moves in a task, such as Submit-Deal")
_STAND_INS["#NAME?"] = "messages that a spreadsheet took for formulas (#NAME?)"


class Entry(NamedTuple):
    """A message as it was logged. With no `speaker`, it is only a link in a chain of replies."""

    speaker: str
    text: str
    where: str
    columns: dict[str, Cell]
    chat: int = 0  # Which list of messages held it, if any did
    chat_time: float | None = None
    stamps: tuple[str, ...] = ()  # The columns that `turn` and `time` were read from
    turn: float | None = None
    time: Readings | None = None
    id: str = ""
    parent: str = ""
    role: str = ""  # What the log calls the speaker's side
    name: str = ""  # What it calls the speaker


class Context(NamedTuple):
    """What a message takes from the record that holds it. `key` is the session's."""

    where: str
    columns: dict[str, Cell]
    key: str | None = None
    chat: int = 0
    chat_time: float | None = None


class MessageReader:
    """Reads records that are a message, or a prompt and its reply."""

    def __init__(self, speakers: Speakers, dates: DateOrder, account: Account) -> None:
        self._speakers, self._dates, self._account = speakers, dates, account
        self._explained: set[tuple[str, ...]] = set()

    def read(self, record: dict[str, Any], schema: Schema, context: Context) -> list[Entry]:
        first, where = schema.first, context.where
        role = own = parent = ""
        used: tuple[str | None, ...]
        if schema.is_pair:
            used = (first["prompt"], first.get("reply"))
            said = _pair(record, *used)
        else:
            field, role, speaker = self._speakers.settle(record, schema, where)
            source = _text_field(record, schema, speaker, context)
            used = (field, first.get("text") if source in (None, *_INSTEAD) else None, source)
            said = [(speaker, record[source] if source else None)]
            if "parent" in first:
                # A table turns 7 into 7.0 when its column has a gap.
                own, parent = (schema.part(record, k).removesuffix(".0") for k in ("id", "parent"))
        self._explain(schema)
        link = first["parent"] if own else None
        columns = context.columns | schema.columns(record, *used, first.get("session"), link)
        turn = turn_number(record[first["turn"]]) if schema.part(record, "turn") else None
        time = self._time(record, schema, where) if schema.part(record, "time") else None
        place = (where, columns, context.chat, context.chat_time, schema.stamps, turn, time)
        about = (own, parent, role, schema.part(record, "name"))
        entries = []
        for speaker, content in said:
            text = self._text(content, speaker) if speaker else ""
            if text or own:
                entries.append(Entry(speaker if text else "", text, *place, *about))
        if said[0][0]:
            self.count_unread(record, schema, used, (entry.text for entry in entries))
        return entries

    def count_unread(
        self, record: dict[str, Any], schema: Schema, used: Container[Any], read: Iterable[str]
    ) -> None:
        """Count the text in a record's other nested fields, unless it repeats what was read."""
        if "thinking" in schema.first and schema.part(record, "thinking"):
            self._account.leave_out(UNSAID, "thinking")
        if NESTED.isdisjoint(map(type, record.values())):
            return
        others = [
            (name, text)
            for name, value in record.items()
            if name not in used
            for item in (value if isinstance(value, list) else [value])
            if type(item) in NESTED and (text := text_of(item))
        ]
        texts = set(read) if others else set()
        for name, text in others:
            # Beside a message, other fields may repeat pieces of it, such as its links.
            repeats = text in texts or (len(texts) <= 2 and any(text in each for each in texts))
            self._account.leave_out("texts in other fields", name, count=not repeats)

    def _text(self, content: Any, speaker: str) -> str:
        unsaid: list[str] = []
        text = text_of(content, unsaid)
        if len(text) > MAX_MESSAGE:
            raise BrokenRecord(f"a message is longer than the limit of {MAX_MESSAGE:,} characters")
        if speaker == "bot" and (said := without_thinking(text)) != text:
            text, unsaid = said, [*unsaid, "thinking"]
        text = without_widgets(text)
        for kind in unsaid:
            self._account.leave_out(UNSAID, kind)
        if not text.strip():
            self._account.leave_out("messages with no text", count=0 if unsaid else 1)
            return ""
        if text in _STAND_INS:
            self._account.leave_out(_STAND_INS[text])
            return ""
        if not text.isascii() and SURROGATE.search(text):
            self._account.notes["Messages in which half an emoji was replaced: {n}."] += 1
            return SURROGATE.sub("\ufffd", text)
        return text

    def _time(self, record: dict[str, Any], schema: Schema, where: str) -> Readings:
        value = cell(record[schema.clock[-1]]) or 0
        if len(schema.clock) == 2 and len(label(value)) < 16 and ":" in str(value):
            value = f"{label(record[schema.clock[0]]).removesuffix('T00:00:00')} {value}"
        return self._dates.read(value, where)

    def _explain(self, schema: Schema) -> None:
        """Say which column was taken where several could have been."""
        for part in ("session", "prompt", "reply") if schema.is_pair else ("session", "text"):
            names = schema.found[part]
            if len(names) > 1 and tuple(names) not in self._explained and len(self._explained) < 10:
                self._explained.add(tuple(names))
                note = f"Of {listed(names)}, the first was read as the {part}"
                self._account.notes[f"{note}; --column {part}=NAME picks another."] += 1


def _pair(record: dict[str, Any], prompt: str | None, reply: str | None) -> list[tuple[str, Any]]:
    said = [(side, record[name]) for side, name in (("user", prompt), ("bot", reply)) if name]
    # Tracing tools save both as JSON. One text in quotes is just a quotation.
    whole = [(side, unwrapped(text)) for side, text in said]
    if (prompt, reply) == ("input", "output") and all(map(ne, whole, said)):
        return whole
    return [*said[:-1], whole[-1]] if isinstance(whole[-1][1], dict) else said


def _text_field(record: dict[str, Any], schema: Schema, side: str, context: Context) -> str | None:
    first = schema.first
    if context.chat:
        # In a table, an empty cell is an empty message. In JSON, another field may hold it.
        field = next((n for n in schema.found["text"] if record[n] not in (None, "")), None)
    else:
        field = first.get("text") or first.get("prompt" if side == "user" else "reply")
    if side == "bot" and record.get(first.get("text", "")) is None:
        return next((name for name in _INSTEAD if isinstance(record.get(name), str)), field)
    return field
