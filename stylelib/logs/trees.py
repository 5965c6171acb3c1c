"""Chats that edits and retries have made a tree, of which one branch was the conversation."""

from collections.abc import Callable, Mapping
from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.content import REPLIES, is_message
from stylelib.logs.names import plain
from stylelib.logs.options import BrokenRecord

OTHER_BRANCHES = "messages on other branches"
_CURRENT = ("currentid", "currentnode", "currentmessageid", "currentleafmessageuuid")
Node = dict[str, Any]


def path_to(leaf: str, parents: Mapping[str, str]) -> list[str]:
    """The keys from the root down to `leaf`."""
    path: list[str] = []
    while leaf in parents:
        if len(path) == len(parents):
            raise BrokenRecord("its messages reply to each other in a circle")
        path.append(leaf)
        leaf = parents[leaf]
    return path[::-1]


def current_field(chat: Node) -> str:
    """The field that names the last message of the branch that the user saw."""
    return next((name for name in chat if plain(name.rpartition(".")[2]) in _CURRENT), "")


def branch_to(
    leaf: str, messages: list[Any], part: Callable[[Any, str], str], account: Account
) -> list[Any]:
    """The messages that lead to `leaf`, or all of them if they are no tree that has it."""
    by_id = {part(message, "id"): message for message in messages}
    parents = {key: part(message, "parent") for key, message in by_id.items()}
    if leaf not in by_id or len(by_id) < len(messages) or not any(parents.values()):
        return messages
    path = path_to(leaf, parents)
    account.leave_out(OTHER_BRANCHES, count=len(messages) - len(path))
    return [by_id[key] for key in path]


def replies_to(message: Any) -> list[Node]:
    """The messages that are nested in this one."""
    for name in REPLIES if isinstance(message, dict) else ():
        held = message.get(name)
        # Slack lists a thread's replies too, but without their text.
        if isinstance(held, list) and any(map(is_message, held)):
            return held if all(isinstance(each, dict) for each in held) else []
    return []


def unnested(root: Node, side: Callable[[Node], str], account: Account) -> list[Node]:
    """A message and those below it, in order.

    Replies from one side are tries at the same turn, and the longest branch is kept. Replies from
    both are a thread, and all are kept.
    """
    nodes = [root]
    for node in nodes:  # Without recursion: a long chat is a deep tree.
        nodes += replies_to(node)
    below: dict[int, list[Node]] = {}
    for node in reversed(nodes):
        branches = [below.pop(id(reply)) for reply in replies_to(node)]
        if len(branches) > 1 and len({side(branch[0]) for branch in branches}) == 1:
            branches = [max(reversed(branches), key=len)]
        alone = {name: value for name, value in node.items() if name not in REPLIES}
        below[id(node)] = [alone, *(message for branch in branches for message in branch)]
    account.leave_out(OTHER_BRANCHES, count=len(nodes) - len(below[id(root)]))
    return below[id(root)]
