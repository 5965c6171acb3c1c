"""From a record in any layout to the messages in it."""

from functools import lru_cache, partial
from typing import Any

from stylelib.core.times import DateOrder, readings
from stylelib.logs.account import Account, listed
from stylelib.logs.exports import as_plain_chat
from stylelib.logs.fields import (
    flatten,
    from_json,
    holds_a_chat,
    is_message,
    label,
    list_in,
    looks_like_messages,
    mapped,
    transposed,
    unquoted,
)
from stylelib.logs.messages import Context, Entry, MessageReader
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord, Options, Unrecognised
from stylelib.logs.requests import OPENING, Chains, opening_key
from stylelib.logs.runs import from_platform, from_wide, unpaired
from stylelib.logs.schema import Schema, schema_for
from stylelib.logs.speakers import LABEL, Speakers
from stylelib.logs.speech import text_of, unwrapped
from stylelib.logs.transcripts import in_a_cell, is_transcript
from stylelib.logs.trees import Node, branch, nested_nodes, replies_to

_LISTS_OF_OTHER_THINGS = ("tools", "functions", "toolcalls", "attachments", "files", "system")
_CURRENT = ("currentid", "currentnode", "currentmessageid", "currentleafmessageuuid")
_MAY_NAME_A_SPEAKER = ("id", "agentid", "participant", "person", "side", "uid")
_MANY_CHATS = ("conversations", "chats", "dialogues", "dialogs", "sessions", "data")
_FIRST_FEW = 50  # items of a list, among which one must be a message

# For each message or event: its session's key if the record gives one, and the message if it is one
Found = list[tuple[str | None, Entry | None]]
Fields = dict[str, Any]


class Layouts:
    """Reads the records of one log."""

    def __init__(self, options: Options, account: Account, chains: Chains) -> None:
        self._chosen, self._account, self._chains = options.columns, account, chains
        self.speakers, self.dates = Speakers(options, account), DateOrder(options.dates)
        self._messages = MessageReader(self.speakers, self.dates, account)
        self._schema = lru_cache(maxsize=256)(self._schema_for)
        self._speaker_field = ""  # One that is known by its values, and not by its name
        self.unseen_columns = {part: name for part, name in options.columns.items() if name}
        self._chats = self._unnamed = 0
        self.begin_file("")

    def begin_file(self, scope: str) -> None:
        """`scope` sets this file's numbered chats apart from those of other files."""
        self._scope, self._chat_field = scope, ""

    def read(self, value: Any, context: Context) -> Found:
        value = from_json(unquoted(value), ("{", "["))
        if isinstance(value, list):
            return self._chat(self._with_speakers(value), context._replace(chat_time=None))
        if not isinstance(value, dict):
            raise Unrecognised("it is neither a message nor a chat")
        value = as_plain_chat(value, self._account)
        keyed = len(value) > 1 and not is_message(next(iter(value.values()))) and mapped(value)
        if not context.chat and (table := transposed(value) or keyed):
            return [found for row in table for found in self.read(row, context)]
        record, schema = self.fields(value)
        for part in self.unseen_columns.keys() & schema.first if self.unseen_columns else ():
            del self.unseen_columns[part]
        if schema.is_message and "text" in schema.first:
            if replies_to(value):
                return self._nested(value, context)
            held = record.get("messages") or record.get("conversations")
            if "messages" not in self._chosen and not isinstance(held, list):
                return self._message(record, schema, context)
        if chat := self._chat_in(record, schema):
            return self._chat_record(record, schema, *chat, context)
        reply = from_json(record.get(schema.first.get("reply", "")), ('{"',))
        nested = not schema.is_pair or (type(reply) is dict and not text_of(reply))
        if nested and not schema.is_message and (said := from_platform(value)):
            texts = (*said.values(), value.get("request"), value.get("response"))
            rest = {name: item for name, item in record.items() if item not in texts}
            return self._message(*self.fields(rest | said), context)
        if schema.is_pair or schema.is_message:
            return self._message(record, schema, context)
        if (wide := from_wide(record, self.speakers)) is not record:
            return self._chat_record(*self.fields(wide), "messages", wide["messages"], context)
        if messages := mapped(value):
            return self.read(messages, context)
        raise Unrecognised("it is neither a message nor a chat")

    def fields(self, value: Any) -> tuple[Fields, Schema]:
        """A record's fields and their schema. With no text, JSON in its cells may hold that."""
        record = flatten(value) if isinstance(value, dict) else {}
        schema = self._schema(tuple(record), self._speaker_field)
        if schema.is_message and "text" in schema.first:
            return record, schema
        record = {name: unquoted(item) for name, item in record.items()}
        if "text" in schema.first and not self._speaker_field and "speaker" not in self._chosen:
            self._speaker_field = next(filter(partial(self._names_a_side, record), record), "")
        elif schema.first.keys().isdisjoint(("text", "messages")) and not schema.is_pair:
            record = flatten({name: from_json(item, ('{"',)) for name, item in record.items()})
        return record, self._schema(tuple(record), self._speaker_field)

    def _schema_for(self, names: tuple[str, ...], speaker: str) -> Schema:
        schema = schema_for(names, self._chosen)
        unnamed = speaker in names and "text" in schema.first and not schema.is_message
        return schema_for(names, {**self._chosen, "speaker": speaker}) if unnamed else schema

    def _names_a_side(self, record: Fields, field: str) -> bool:
        name = label(record[field]) if plain(field) in _MAY_NAME_A_SPEAKER else ""
        return bool(name and (LABEL.fullmatch(name) or self.speakers.known(name)))

    def _side(self, message: Any) -> str:
        """`user`, `bot`, `other`, or else the speaker's name."""
        _, name, side = self.speakers.find(*self.fields(message))
        return side or name

    def _part(self, message: Any, part: str) -> str:
        record, schema = self.fields(message)
        return schema.part(record, part)

    def _nested(self, root: Fields, context: Context) -> Found:
        """A message with its replies inside it."""
        messages = [node.message for node in branch(nested_nodes(root), self._account, self._side)]
        if context.chat or self._chosen.get("session") == "":
            return [found for message in messages for found in self.read(message, context)]
        key = self._part(root, "session") or context.key
        return self._chat(messages, context._replace(key=key))

    def _list_in(self, value: Any) -> list[Any] | None:
        if isinstance(value, str) and is_transcript(value, self.speakers):
            return in_a_cell(value, self.speakers)
        return list_in(value)

    def _may_be_a_chat(self, value: Any) -> bool:
        if isinstance(value, str) and is_transcript(value, self.speakers):
            return len(in_a_cell(value, self.speakers)) > 1
        return looks_like_messages(value)

    def _chat_in(self, record: Fields, schema: Schema) -> tuple[str, list[Any]] | None:
        """The field that holds the messages, known by its name or by its content, and them."""
        named, others = schema.found["messages"], []
        if schema.is_pair and "messages" not in self._chosen:
            # Beside a prompt and a reply, a history repeats other rows.
            named = [name for name in named if name == "messages"]
            others = [name for name in schema.found["prompt"] if looks_like_messages(record[name])]
        elif "messages" not in self._chosen:
            lists = (name for name, value in record.items() if self._may_be_a_chat(value))
            others = [name for name in lists if plain(name) not in _LISTS_OF_OTHER_THINGS]
            if path := _current_field(record).rpartition(".")[0]:
                # Beside the whole tree, another list may hold one branch, and be out of date.
                named = [name for name in others if name.startswith(f"{path}.")] + named
        for name in named:
            if (messages := self._list_in(record[name])) is not None:
                self._chat_field = name
                return name, messages
        try:
            held = {
                name: unpaired(self._list_in(record[name]) or [], self.speakers) for name in others
            }
        except BrokenRecord:
            if schema.is_pair:
                return None  # A prompt that only starts like JSON.
            raise
        chats = [name for name in held if any(map(self._is_known, held[name][:_FIRST_FEW]))]
        if len(chats) > 1 and not schema.is_pair:
            both = [name for name in chats if {"user", "bot"} <= set(map(self._side, held[name]))]
            if len(both) != 1:
                raise BrokenRecord(f"{listed(chats)} hold chats; --column messages=NAME picks one")
            chats = both
        if chats:
            self._chat_field = chats[0]
            return chats[0], self._list_in(record[chats[0]]) or []
        is_empty = self._chat_field in record and not label(record[self._chat_field])
        return (self._chat_field, []) if self._chat_field and is_empty else None

    def _is_known(self, item: Any) -> bool:
        """Whether an item of a list is a message or a chat."""
        record, schema = self.fields(item)
        placed = schema.first.keys() & {"speaker", "session"} or self._side(item)
        exchange = schema.is_pair or (record and from_platform(item))
        return bool((schema.is_message and placed) or exchange or holds_a_chat(record))

    def _chat_record(
        self, record: Fields, schema: Schema, field: str, messages: list[Any], context: Context
    ) -> Found:
        """A record whose `field` holds messages: a chat, or a request with its reply beside it."""
        messages = messages if plain(field) in _MANY_CHATS else unpaired(messages, self.speakers)
        texts = map(text_of, messages)
        messages = self._as_said(record, self._with_speakers(messages))
        reply = next((name for name in schema.found["reply"] if record[name]), None)
        if reply and reply != field and messages and self._side(messages[-1]) in ("user", "other"):
            said = unwrapped(record[reply]) if isinstance(record[field], str) else record[reply]
            messages = [*messages, {"role": "assistant", "text": said}]
        else:
            reply = None
        self._messages.count_unread(record, schema, (field, reply), texts)
        # The id of a request is not that of its chat.
        ids = [] if reply or "session" in self._chosen else schema.found["id"]
        keys = (*schema.found["session"], *ids)
        name = next((name for name in keys if name != field and label(record[name])), None)
        key = label(record[name]) if name else context.key if reply or not context.chat else None
        if key and key.isdigit() and name not in schema.found["session"]:
            key = self._scope + key
        columns = context.columns | schema.columns(record, field, name, reply, "current_node")
        early, late = readings(time) if (time := schema.part(record, "time")) else (None, None)
        inner = Context(context.where, columns, key, chat_time=early if early == late else None)
        if not reply:
            return self._chat(messages, inner)
        found = self._chat(messages, inner._replace(key=key or OPENING))
        entries = [entry for _, entry in found if entry]
        alone = key or opening_key(entries, schema.part(record, "participant"))
        if self._chains.take_request(record, schema, key, alone, entries):
            return []
        return [(alone if own == OPENING else own, entry) for own, entry in found]

    def _with_speakers(self, messages: list[Any]) -> list[Any]:
        """The messages, with the speakers that only their order or their first words show."""
        if all(isinstance(each, str) for each in messages):
            if is_transcript(text := "\n".join(messages), self.speakers):
                return in_a_cell(text, self.speakers)
            if not any(each.startswith("{") for each in messages):
                messages = [{"text": each} for each in messages]
        names = [plain(self.speakers.find(*self.fields(m))[1]) for m in messages]
        if not messages or "speaker" in self._chosen:
            return messages
        # In corpora of tasks, the bot is called the system.
        if set(names[::2]) != {"user"} or set(names[1::2]) != {"system"}:
            if not all(map(self._is_bare, messages)):
                return messages
            self._account.caution("taken_in_turn")
        return [{**each, "role": ("user", "bot")[at % 2]} for at, each in enumerate(messages)]

    def _is_bare(self, message: Any) -> bool:
        """Whether a message has its text, its place, and no field that may name a speaker."""
        record, schema = self.fields(message)
        placing = {schema.first.get(part) for part in ("text", "turn", "time", "session")}
        rest = [(key, label(record[key])) for key in record.keys() - placing]
        signs = (text if key in message else self.speakers.known(text) for key, text in rest)
        return "text" in schema.first and not (schema.is_message or any(signs))

    def _as_said(self, record: Fields, messages: list[Any]) -> list[Any]:
        """A chat's messages along the branch that it names, and with the oldest first."""
        if current := label(record.get(_current_field(record))):
            nodes = [Node(self._part(m, "id"), self._part(m, "parent"), m) for m in messages]
            ids = {node.id for node in nodes}
            if current in ids and len(ids) == len(nodes) and any(node.parent for node in nodes):
                return [node.message for node in branch(nodes, self._account, current=current)]
        if record.get("object") != "list" or "time" in self._chosen:
            return messages
        # OpenAI lists a chat's items newest first unless asked not to, and gives them no times.
        sides = [side for side in map(self._side, messages) if side in ("user", "bot")]
        forwards = len(sides) < 2 or (sides[0], sides[-1]) == ("user", "bot")
        if forwards or self._part(messages[0], "time"):
            return messages
        self._account.caution("newest_first")
        return messages[::-1]

    def _chat(self, messages: list[Any], context: Context) -> Found:
        """A list of messages. Those that name no session get the chat's key, or a number."""
        self._account.leave_out("empty chats", count=not messages)
        self._chats += 1
        inner, key, found = context._replace(chat=self._chats), context.key, Found()
        for message in messages:
            within = inner._replace(key=None) if isinstance(message, list) else inner
            for own, entry in self.read(message, within):
                if own is None and key is None:
                    self._unnamed += 1
                    key = f"#{self._unnamed}"
                found.append((own or key, entry))
        return found

    def _message(self, record: Fields, schema: Schema, context: Context) -> Found:
        """A record that is one message, or a prompt and its reply."""
        row = "a prompt and its reply in each row" if schema.is_pair else "a message in each row"
        self._account.layouts.add("a list of messages for each chat" if context.chat else row)
        entries = self._messages.read(record, schema, context)
        name = own = schema.first.get("session")
        if name is None and not context.chat and "session" not in self._chosen:
            name = schema.first.get("participant") or self._sender(record, schema)
        key = label(record[name]) if name else None
        if schema.is_pair and self._chosen.get("session") != "":
            named = key if own else context.key
            if self._chains.take_request(record, schema, named, key or named, entries):
                return []
        elif entries and entries[0].id and not (own or context.chat or "session" in self._chosen):
            self._chains.take_message(entries[0], self._scope, key)
            return []
        if name != own:
            self._account.caution("person_as_session", name=name)
        if key == "" and not context.chat and any(entry.speaker for entry in entries):
            raise BrokenRecord(f"its {name!r} is empty, so it belongs to no session")
        return [(key or None, entry) for entry in entries] or [(key or None, None)]

    def _sender(self, record: Fields, schema: Schema) -> str | None:
        """Where the event tells who spoke, `sender_id` is the person in the chat, as in Rasa."""
        name = schema.first.get("speaker", "")
        if not plain(name).endswith("id"):
            return None
        return name if self.speakers.find(record, schema)[0] in schema.found["event"] else None


def _current_field(chat: Fields) -> str:
    """The field that names the last message of the branch that the user saw."""
    return next((name for name in chat if plain(name.rpartition(".")[2]) in _CURRENT), "")
