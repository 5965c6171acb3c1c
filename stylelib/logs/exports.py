"""Products' own exports. In ChatGPT's and Claude's, edits and retries make a chat a tree."""

from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.content import label
from stylelib.logs.options import BrokenRecord
from stylelib.logs.trees import OTHER_BRANCHES, path_to


def _field(holder: Any, name: str) -> dict[str, Any]:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def chatgpt_messages(chat: dict[str, Any], account: Account) -> list[dict[str, Any]]:
    """The messages that the user last saw."""
    nodes = chat["mapping"]
    if not all(isinstance(node, dict) for node in nodes.values()):
        raise BrokenRecord("its `mapping` holds something other than nodes")
    parents = {key: label(node.get("parent")) for key, node in nodes.items()}
    leaf = label(chat.get("current_node"))
    if nodes and leaf not in nodes:
        if leaf:
            raise BrokenRecord("its `current_node` is not in its `mapping`")
        inner = set(parents.values())
        leaves = [key for key in reversed(nodes) if key not in inner] or list(nodes)
        leaf = max(leaves, key=lambda key: label(_field(nodes[key], "message").get("create_time")))
        account.notes["Chats that name no current branch, read along their newest: {n}."] += 1
    path = path_to(leaf, parents)
    if path and parents[path[0]] and path[1:] and nodes[path[0]].get("message"):
        account.notes["Chats whose first messages are missing from the export: {n}."] += 1
    on_path = set(path)
    elsewhere = sum(bool(node.get("message")) for key, node in nodes.items() if key not in on_path)
    account.leave_out(OTHER_BRANCHES, count=elsewhere)
    messages = []
    for message in filter(None, (_field(nodes[key], "message") for key in path)):
        about = _field(message, "metadata")
        hidden = about.get("is_visually_hidden_from_conversation")
        if hidden or message.get("recipient") not in (None, "all"):
            account.leave_out("hidden messages and tool calls")
            continue
        messages.append(
            {
                "role": _field(message, "author").get("role"),
                "text": message.get("content"),
                "model": about.get("model_slug"),
            }
        )
    return messages


def claude_messages(chat: dict[str, Any], account: Account) -> list[dict[str, Any]]:
    """The branch that ends in the current message. Older exports have no branches."""
    messages = chat["chat_messages"]
    by_key = {label(message.get("uuid")): message for message in messages}
    parents = {key: label(message.get("parent_message_uuid")) for key, message in by_key.items()}
    linked = any(parent in by_key for parent in parents.values())
    edits_of_the_first = all(parents.values()) and len({label(m["sender"]) for m in messages}) == 1
    if len(by_key) == len(messages) and (linked or edits_of_the_first):
        leaf = label(chat.get("current_leaf_message_uuid"))
        path = path_to(leaf if leaf in by_key else next(reversed(by_key)), parents)
        account.leave_out(OTHER_BRANCHES, count=len(messages) - len(path))
        messages = [by_key[key] for key in path]
    # `text` repeats `content`, with thinking and stand-ins for tool calls mixed in.
    return [
        {
            "role": message.get("sender"),
            "text": message.get("content") or message.get("text"),
            "attachments": message.get("attachments"),
        }
        for message in messages
    ]


def intercom_messages(chat: dict[str, Any]) -> list[Any]:
    """Intercom keeps a chat's first message apart from the rest."""
    parts = chat["conversation_parts"].get("conversation_parts")
    first = {name: _field(chat, "source").get(name) for name in ("author", "body")}
    return [first] * bool(first["author"]) + (parts if isinstance(parts, list) else [])


def is_claude_chat(record: dict[str, Any]) -> bool:
    messages = record.get("chat_messages")
    return isinstance(messages, list) and all(
        isinstance(message, dict) and "sender" in message and message.keys() & {"text", "content"}
        for message in messages
    )
