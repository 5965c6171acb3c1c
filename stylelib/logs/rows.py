"""One message, with all that is needed to put it in its place."""

from collections.abc import Container
from dataclasses import dataclass, field
from operator import ne
from typing import Any, NamedTuple

from stylelib.core.thinking import without_thinking
from stylelib.logs import options
from stylelib.logs.account import Account, listed
from stylelib.logs.chats import unwrapped
from stylelib.logs.content import NESTED, SURROGATE, Cell, cell, label
from stylelib.logs.options import BrokenRecord, Options
from stylelib.logs.parts import text_of, without_widgets
from stylelib.logs.plans import Plan
from stylelib.logs.speakers import Speakers
from stylelib.logs.times import Readings, readings, turn_number
from stylelib.logs.who import UNSAID, Who

NO_TEXT = "messages with no text"
# Where a reply stands when its `content` is null.
_INSTEAD = ("refusal", "audio.transcript")


class Row(NamedTuple):
    """A message. With no `speaker` it is left out, and stays only as a link in a chain of replies.

    Attributes:
        block: Which record held the message, if that was a whole chat; else 0.
        stamps: The columns that `turn` and `time` were read from.
        role: What the log calls the speaker's side, and `name` the speaker, if it says.
        block_time: The time of the record that held the message.
    """

    speaker: str
    text: str
    where: str
    block: int
    columns: dict[str, Cell]
    stamps: tuple[str, ...]
    turn: float | None
    time: Readings | None
    id: str
    parent: str
    role: str = ""
    name: str = ""
    block_time: float | None = None


@dataclass(frozen=True)
class Within:
    """What a message takes from the chat that holds it. `block` tells that chat from others."""

    key: str | None = None
    block: int = 0
    columns: dict[str, Cell] = field(default_factory=dict)
    time: float | None = None


class RowMaker:
    """Makes rows of records that are a message, or a prompt and its reply."""

    def __init__(self, options: Options, speakers: Speakers, account: Account) -> None:
        self.who, self._account = Who(options, speakers, account), account
        # For each order of day and month, the first date that rules it out.
        self.against: dict[int, str] = {}
        self._explained: set[tuple[str, ...]] = set()

    def make(self, record: dict[str, Any], plan: Plan, where: str, within: Within) -> list[Row]:
        first, block = plan.first, within.block
        used: tuple[str | None, ...]
        role = ""
        if plan.is_pair:
            used = (first["prompt"], first.get("reply"))
            said = [
                (speaker, record[name])
                for speaker, name in zip(("user", "bot"), used, strict=True)
                if name
            ]
            # Tracing tools save both as JSON. One text in quotes is just a quotation.
            whole = [(speaker, unwrapped(text)) for speaker, text in said]
            if used == ("input", "output") and all(map(ne, whole, said)):
                said = whole
            elif isinstance(whole[-1][1], dict):
                said[-1] = whole[-1]
        else:
            holder, role, speaker = self.who.speaker(record, plan, where)
            filled = (name for name in plan.found["text"] if record[name] not in (None, ""))
            # In a table, an empty cell is an empty message. In JSON, another field may hold it.
            source = next(filled, None) if block else first.get("text")
            used = (holder, source or first.get("text"))
            if source is None and speaker and not block:
                source = first.get("prompt" if speaker == "user" else "reply")
                used = (holder, source)
            if speaker == "bot" and record.get(first.get("text", "")) is None:
                source = next((n for n in _INSTEAD if isinstance(record.get(n), str)), source)
                used = (*used, source)
            said = [(speaker, record[source] if source else None)]
        self._explain(plan)
        parent = label(record[first["parent"]]) if "parent" in first else ""
        key = label(record[first["id"]]) if "id" in first and "parent" in first else ""
        links = first.get("parent") if key else None
        columns = within.columns | plan.columns(record, *used, first.get("session"), links)
        turn = (
            turn_number(record[first["turn"]] or "0") if self._has(record, plan, "turn") else None
        )
        time = self._time(record, plan, where) if self._has(record, plan, "time") else None
        name = label(record[first["name"]]) if "name" in first else ""
        rows = []
        for speaker, content in said:
            text = self._text(content, speaker) if speaker else ""
            if text or key:
                place = (where, block, columns, plan.stamps, turn, time)
                about = (*(("", "") if plan.is_pair else (key, parent)), role, name, within.time)
                rows.append(Row(speaker if text else "", text, *place, *about))
        if said[0][0]:
            self.count_rest(record, plan, used, " ".join(row.text for row in rows))
        return rows

    def count_rest(
        self, record: dict[str, Any], plan: Plan, used: Container[str | None], read: Container[str]
    ) -> None:
        """Count the text in a record's other nested fields, unless it repeats what was read."""
        if self._has(record, plan, "thinking") and isinstance(record[plan.first["thinking"]], str):
            self._account.leave_out(UNSAID, "thinking")
        if NESTED.isdisjoint(map(type, record.values())):
            return
        for name, value in record.items():
            if type(value) in NESTED and name not in used:
                items = value if isinstance(value, list) else [value]
                texts = (text_of(item) for item in items if type(item) in NESTED)
                count = sum(bool(text) and text not in read for text in texts)
                self._account.leave_out("texts in other fields", name, count)

    @staticmethod
    def _has(record: dict[str, Any], plan: Plan, part: str) -> bool:
        return part in plan.first and label(record[plan.first[part]]) != ""

    def _text(self, content: Any, speaker: str) -> str:
        unsaid: list[str] = []
        text = text_of(content, unsaid)
        if len(text) > options.MAX_MESSAGE:
            raise BrokenRecord(
                f"a message has {len(text):,} characters, and the limit is {options.MAX_MESSAGE:,}"
            )
        if speaker == "bot" and (said := without_thinking(text)) != text:
            text, unsaid = said, [*unsaid, "thinking"]
        text = without_widgets(text)
        for kind in unsaid:
            self._account.leave_out(UNSAID, kind)
        if not text.strip():
            self._account.leave_out(NO_TEXT, count=0 if unsaid else 1)
            return ""
        if text == "#NAME?":
            self._account.leave_out("messages that a spreadsheet took for formulas (#NAME?)")
            return ""
        if not text.isascii() and SURROGATE.search(text):
            self._account.notes["Messages in which half an emoji was replaced: {n}."] += 1
            return SURROGATE.sub("\ufffd", text)
        return text

    def _time(self, record: dict[str, Any], plan: Plan, where: str) -> Readings:
        value = cell(record[plan.clock[-1]]) or 0
        if len(plan.clock) == 2 and len(label(value)) < 16:
            day = label(record[plan.clock[0]]).removesuffix("T00:00:00")
            value = f"{day} {value}" if ":" in str(value) else value
        both = readings(value)
        if both.count(None) == 1:
            self.against.setdefault(both.index(None), f"{value!r} ({where})")
        return both

    def _explain(self, plan: Plan) -> None:
        """Say which column was taken where several could have been."""
        for part in ("session", *(("prompt", "reply") if plan.is_pair else ("text",))):
            names = tuple(plan.found[part])
            if len(names) > 1 and names not in self._explained and len(self._explained) < 10:
                self._explained.add(names)
                note = f"Of {listed(names)}, the first was read as the {part}"
                self._account.notes[f"{note}; --column {part}=NAME picks another."] += 1
