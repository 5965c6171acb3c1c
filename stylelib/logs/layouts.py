"""From a record in any layout to the messages in it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from stylelib.logs.account import Account, column_option, listed
from stylelib.logs.chains import Chains
from stylelib.logs.chats import looks_like_messages, messages_in, opened, unwrapped
from stylelib.logs.content import cell, flatten, label, mapped_messages, transposed
from stylelib.logs.exports import (
    chatgpt_messages,
    claude_messages,
    intercom_messages,
    is_claude_chat,
)
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord, Options, Unrecognised
from stylelib.logs.parts import text_of
from stylelib.logs.plans import Plan, plan_for
from stylelib.logs.requests import OPENING, opening
from stylelib.logs.rows import Row, RowMaker, Within
from stylelib.logs.speakers import Speakers
from stylelib.logs.times import readings
from stylelib.logs.trees import branch_to, current_field, replies_to, unnested

_LISTS_OF_OTHER_THINGS = ("tools", "functions", "toolcalls", "attachments", "files", "system")
_FIRST_FEW = 50  # items of a list, among which one must be a message

# The session's key if the record gives one, and the message if it is one.
Found = tuple[str | None, Row | None]


class Layouts:
    """Reads the records of one log."""

    def __init__(self, options: Options, account: Account, chains: Chains) -> None:
        self._chosen, self._account, self._chains = options.columns, account, chains
        self.speakers = Speakers(options)
        self.rows = RowMaker(options, self.speakers, account)
        self.plan: Callable[[tuple[str, ...]], Plan] = lru_cache(maxsize=256)(
            partial(plan_for, chosen=options.columns)
        )
        self.unmet = {part: name for part, name in options.columns.items() if name}
        self._blocks = self._unnamed = 0
        self._chat_column: str | None = None
        self._scope = ""

    def begin_file(self, scope: str) -> None:
        """`scope` sets this file's numbered chats apart from those of other files."""
        self._scope, self._chat_column = scope, None

    def read(self, value: Any, where: str, within: Within) -> Iterator[Found]:
        if isinstance(value, list):
            yield from self._chat(value, where, Within(within.key, 0, within.columns))
            return
        if not isinstance(value, dict):
            raise Unrecognised("it is neither a message nor a chat")
        if isinstance(value.get("mapping"), dict):
            self._account.layouts.add("ChatGPT export")
            messages = chatgpt_messages(value, self._account)
            value = {**value, "mapping": None, "messages": messages}
        elif is_claude_chat(value) and "uuid" in value:
            self._account.layouts.add("Claude export")
            messages = claude_messages(value, self._account)
            value = {**value, "chat_messages": None, "messages": messages}
        elif isinstance(value.get("conversation_parts"), dict):
            value = {**value, "messages": intercom_messages(value)}
            value |= {"source": None, "conversation_parts": None}
        elif not within.block and (table := transposed(value)):
            for row in table:
                yield from self.read(row, where, within)
            return
        record, plan = self.planned(value)
        if self.unmet:
            self.unmet = {part: name for part, name in self.unmet.items() if part not in plan.first}
        spoken = plan.is_message and "text" in plan.first
        if spoken and replies_to(value):
            yield from self._tree(value, where, within)
        elif spoken and not (
            "messages" in self._chosen
            or isinstance(record.get("messages") or record.get("conversations"), list)
        ):
            yield from self._message(record, plan, where, within)
        elif chat := self._chat_in(record, plan):
            yield from self._whole(record, plan, *chat, where, within)
        elif plan.is_pair or plan.is_message:
            yield from self._message(record, plan, where, within)
        elif messages := mapped_messages(value):
            yield from self.read(messages, where, within)
        elif value and all(looks_like_messages(item) or _is_chat(item) for item in value.values()):
            for key, item in value.items():
                yield from self.read(item, where, Within(label(key)))
        else:
            raise Unrecognised(f"it is neither a message nor a chat: it has {listed(list(record))}")

    def planned(self, value: dict[str, Any]) -> tuple[dict[str, Any], Plan]:
        """A record's fields and their plan. If it has no text, JSON in its cells may hold that."""
        record = flatten(value)
        plan = self.plan(tuple(record))
        if "text" in plan.first or plan.is_pair or "messages" in plan.first:
            return record, plan
        record = flatten({name: opened(item) for name, item in record.items()})
        return record, self.plan(tuple(record))

    def _side(self, message: Any) -> str:
        """`user`, `bot`, `other`, or else the speaker's name."""
        _, name, side = self.rows.who.side(
            *self.planned(message if isinstance(message, dict) else {})
        )
        return side or name

    def _part(self, message: Any, part: str) -> str:
        record, plan = self.planned(message if isinstance(message, dict) else {})
        return label(record.get(plan.first.get(part, "")))

    def _tree(self, root: dict[str, Any], where: str, within: Within) -> Iterator[Found]:
        messages = unnested(root, self._side, self._account)
        if within.block or self._chosen.get("session") == "":
            for message in messages:
                yield from self.read(message, where, within)
        else:
            key = self._part(root, "session") or within.key
            yield from self._chat(messages, where, replace(within, key=key))

    def _chat_in(self, record: dict[str, Any], plan: Plan) -> tuple[str, list[Any]] | None:
        """The field that holds the messages, known by its name or by its content, and them."""
        named = plan.found["messages"]
        if plan.is_pair and "messages" not in self._chosen:
            # Beside a prompt and a reply, a history repeats other rows.
            named = [name for name in named if name == "messages"]
            others = [name for name in plan.found["prompt"] if looks_like_messages(record[name])]
        elif "messages" in self._chosen:
            others = []
        else:
            others = [
                name
                for name, value in record.items()
                if looks_like_messages(value) and plain(name) not in _LISTS_OF_OTHER_THINGS
            ]
            if len(others) == len(record) > 1 and not named:
                return None  # A mapping from keys to chats.
            if path := current_field(record).rpartition(".")[0]:
                # Beside the whole tree, another list may hold one branch, and be out of date.
                named = [name for name in others if name.startswith(f"{path}.")] + named
        for name in named:
            if (messages := messages_in(record[name], self.speakers)) is not None:
                self._chat_column = name
                return name, messages
        try:
            held = {name: messages_in(record[name], self.speakers) or [] for name in others}
        except BrokenRecord:
            if plan.is_pair:
                return None  # A prompt that only starts like JSON.
            raise
        chats = [
            name for name, items in held.items() if any(map(self._is_known, items[:_FIRST_FEW]))
        ]
        if len(chats) > 1 and not plan.is_pair:
            both = [name for name in chats if {"user", "bot"} <= set(map(self._side, held[name]))]
            if len(both) != 1:
                option = column_option("messages", (both or chats)[0])
                raise BrokenRecord(
                    f"{listed(both or chats)} all hold chats; {option} picks the first"
                )
            chats = both
        if chats:
            self._chat_column = chats[0]
            return chats[0], held[chats[0]]
        if self._chat_column in record and not label(record[self._chat_column]):
            return self._chat_column, []
        return None

    def _is_known(self, item: Any) -> bool:
        if not isinstance(item, dict):
            return False
        record, plan = self.planned(item)
        speaks = plan.is_message and (
            plan.first.keys() & {"speaker", "session"} or self._side(item)
        )
        return bool(speaks or plan.is_pair or _is_chat(item) or _is_chat(record))

    def _whole(
        self,
        record: dict[str, Any],
        plan: Plan,
        holder: str,
        messages: list[Any],
        where: str,
        within: Within,
    ) -> Iterator[Found]:
        self.rows.count_rest(record, plan, (holder, *plan.found["reply"][:1]), _Texts(messages))
        messages = self._as_said(record, messages)
        # A log of requests keeps the reply beside the messages that led to it.
        reply = next((name for name in plan.found["reply"] if record[name]), None)
        if reply and reply != holder and messages and self._side(messages[-1]) in ("user", "other"):
            said = unwrapped(record[reply]) if isinstance(record[holder], str) else record[reply]
            messages = [*messages, {"role": "assistant", "text": said}]
        else:
            if reply and reply != holder:
                self.rows.count_rest({reply: record[reply]}, self.plan(()), (), _Texts(messages))
            reply = None
        # The id of a request is not that of its chat.
        ids = [] if reply or "session" in self._chosen else plan.found["id"]
        keys = (*plan.found["session"], *ids)
        name = next((name for name in keys if name != holder and label(record[name])), None)
        key = label(record[name]) if name else within.key if reply or not within.block else None
        if key and key.isdigit() and name not in plan.found["session"]:
            key = self._scope + key
        columns = within.columns | plan.columns(record, holder, name, reply, "current_node")
        early, late = readings(cell(record.get(plan.first.get("time", ""))) or "")
        inner = Within(key, 0, columns, early if early == late else None)
        if not reply:
            yield from self._chat(messages, where, inner)
            return
        found = list(self._chat(messages, where, replace(inner, key=key or OPENING)))
        rows = [row for _, row in found if row]
        alone = key or opening(rows, label(record.get(plan.first.get("participant", ""))))
        if self._chains.take(record, plan, key, alone, rows):
            yield None, None
        else:
            yield from ((alone if own == OPENING else own, row) for own, row in found)

    def _as_said(self, record: dict[str, Any], messages: list[Any]) -> list[Any]:
        """A chat's messages along the branch that it names, and with the oldest first."""
        if leaf := label(record.get(current_field(record))):
            return branch_to(leaf, messages, self._part, self._account)
        if record.get("object") != "list" or "time" in self._chosen or len(messages) < 2:
            return messages
        # OpenAI lists a chat's items newest first unless asked not to, and gives them no times.
        sides = [side for side in map(self._side, messages) if side in ("user", "bot")]
        if (
            len(sides) < 2
            or (sides[0], sides[-1]) == ("user", "bot")
            or self._part(messages[0], "time")
        ):
            return messages
        self._account.cautions.add(
            "Lists of items with no times were read newest first, as OpenAI gives them. "
            "If yours have the oldest first, pass --column time="
        )
        return messages[::-1]

    def _chat(self, messages: list[Any], where: str, within: Within) -> Iterator[Found]:
        if not messages:
            self._account.leave_out("empty chats")
            yield None, None
            return
        self._blocks += 1
        inner = replace(within, block=self._blocks)
        key = within.key
        for message in messages:
            if isinstance(message, str):
                raise Unrecognised("its messages are bare text, with no speakers")
            for own, row in self.read(
                message, where, replace(inner, key=None) if isinstance(message, list) else inner
            ):
                if own is None and key is None:
                    self._unnamed += 1
                    key = f"#{self._unnamed}"
                yield own or key, row

    def _message(
        self, record: dict[str, Any], plan: Plan, where: str, within: Within
    ) -> Iterator[Found]:
        if not self._account.layouts & {"ChatGPT export", "Claude export"}:
            self._account.layouts.add(
                "a list of messages for each chat"
                if within.block
                else "a prompt and its reply in each row"
                if plan.is_pair
                else "a message in each row"
            )
        name = own = plan.first.get("session")
        rows = self.rows.make(record, plan, where, within)
        if name is None and not within.block and "session" not in self._chosen:
            name = plan.first.get("participant") or self._sender(record, plan)
        key = label(record[name]) if name else None
        if plan.is_pair and self._chosen.get("session") != "":
            named = key if own else within.key
            if self._chains.take(record, plan, named, key or named, rows):
                yield None, None
                return
        if name != own:
            self._account.cautions.add(
                f"No column names the session, so all that one {name!r} said is one session. "
                "--column session=NAME names another."
            )
        if key == "" and not within.block and any(row.speaker for row in rows):
            raise BrokenRecord(f"its {name!r} is empty, so it belongs to no session")
        if not rows:
            yield key or None, None
        for row in rows:
            yield key or None, row

    def _sender(self, record: dict[str, Any], plan: Plan) -> str | None:
        """Where the event tells who spoke, `sender_id` is the person in the chat, as in Rasa."""
        name = plan.first.get("speaker", "")
        by_event = (
            plain(name).endswith("id")
            and self.rows.who.side(record, plan)[0] in plan.found["event"]
        )
        return name if by_event else None


class _Texts:
    """The texts of some messages, gathered only if they are asked for."""

    def __init__(self, messages: list[Any]) -> None:
        self._texts = cache(lambda: set(map(text_of, messages)))

    def __contains__(self, text: object) -> bool:
        return text in self._texts()


def _is_chat(value: Any) -> bool:
    return isinstance(value, dict) and (
        "mapping" in value or any(map(looks_like_messages, value.values()))
    )
