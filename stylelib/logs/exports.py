"""The exports whose shape does not show what was said: ChatGPT, Claude, Intercom and ConvoKit."""

from pathlib import PurePath
from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.fields import WHO, holds_a_chat, label
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord
from stylelib.logs.trees import Node, branch


def as_plain_chat(chat: dict[str, Any], account: Account) -> dict[str, Any]:
    """An exported chat with a plain list of `messages`. Any other record stays as it is."""
    if isinstance(chat.get("mapping"), dict):
        return chat | {"mapping": None, "messages": _chatgpt(chat, account)}
    if "uuid" in chat and _is_claudes(chat.get("chat_messages")):
        return chat | {"chat_messages": None, "messages": _claude(chat, account)}
    if isinstance(later := _at(chat, "conversation_parts", "conversation_parts"), list):
        # Intercom keeps a chat's first message apart from the rest.
        first = {name: _at(chat, "source", name) for name in ("author", "body")}
        messages = [first, *later] if first["author"] else later
        return chat | {"source": None, "conversation_parts": None, "messages": messages}
    return chat


def _at(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _chatgpt(chat: dict[str, Any], account: Account) -> list[dict[str, Any]]:
    held = chat["mapping"].items()
    if not all(isinstance(node, dict) for _, node in held):
        raise BrokenRecord("its `mapping` holds something other than nodes")
    nodes = [Node(key, label(at.get("parent")), at.get("message")) for key, at in held if key]
    kept, messages = branch(nodes, account, current=label(chat.get("current_node"))), []
    if len(kept) > 1 and kept[0].parent and kept[0].message:
        account.notes["Chats whose first messages are missing from the export: {n}."] += 1
    for _, _, message in kept:
        hidden = _at(message, "metadata", "is_visually_hidden_from_conversation")
        aside = _at(message, "channel") not in (None, "final")
        if hidden or aside or _at(message, "recipient") not in (None, "all"):
            account.leave_out("hidden messages and tool calls")
        elif message:
            role, model = _at(message, "author", "role"), _at(message, "metadata", "model_slug")
            messages.append({"role": role, "text": _at(message, "content"), "model": model})
    return messages


def _is_claudes(messages: Any) -> bool:
    return isinstance(messages, list) and all(_at(message, "sender") for message in messages)


def _claude(chat: dict[str, Any], account: Account) -> list[dict[str, Any]]:
    """The branch that ends in the current message, or else in the last. Some have no branches."""
    messages = chat["chat_messages"]
    nodes = [Node(label(m.get("uuid")), label(m.get("parent_message_uuid")), m) for m in messages]
    ids, parents = {node.id for node in nodes}, {node.parent for node in nodes}
    edits_of_the_first = all(parents) and len({label(m["sender"]) for m in messages}) == 1
    if len(ids) == len(nodes) and (ids & parents or edits_of_the_first):
        current = label(chat.get("current_leaf_message_uuid"))
        kept = branch(nodes, account, current=current if current in ids else nodes[-1].id)
        messages = [node.message for node in kept]
    # `text` repeats `content`, with thinking and stand-ins for tool calls mixed in.
    return [
        {"role": m["sender"], "text": m.get("content") or m.get("text")}
        | {"attachments": m.get("attachments")}
        for m in messages
    ]


class ConvoKit:
    """Gives each utterance the fields of its speaker and its conversation, from their files."""

    def __init__(self, speaker_column: str | None) -> None:
        self._who = WHO | {plain(speaker_column or "")}
        self._fields: dict[str, dict[str, Any]] = {"conversations": {}, "speakers": {}}

    def took(self, name: str, table: Any) -> bool:
        """Whether a file's first record is one of those tables. If so, it is kept."""
        kind = PurePath(name).stem
        rows = table.values() if kind in self._fields and isinstance(table, dict) else [None]
        if taken := all(isinstance(row, dict) and not holds_a_chat(row) for row in rows):
            self._fields[kind] = {key: row.get("meta", row) for key, row in table.items()}
        return taken

    def joined(self, said: Any) -> Any:
        if not (any(self._fields.values()) and isinstance(said, dict)):
            return said
        chat = _at(self._fields, "conversations", label(said.get("conversation_id")))
        # In an envelope, the chat's fields give way to a message's own of the same name.
        about = {"attributes": chat}
        for key, value in (_at(self._fields, "speakers", label(said.get("speaker"))) or {}).items():
            about[key if plain(key) in self._who else f"speaker.{key}"] = value
            about["participant"] = said["speaker"]
        return about | said
