"""Chats that edits and retries have made a tree, of which one branch was the conversation."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from stylelib.logs.account import Account
from stylelib.logs.fields import REPLIES, is_message

OTHER_BRANCHES = "messages on other branches"


class Node(NamedTuple):
    """A place in a tree. With no `message`, it only links others."""

    id: str
    parent: str
    message: Any


def branch(
    nodes: list[Node], account: Account, side: Callable[[Any], str] | None = None, current: str = ""
) -> list[Node]:
    """The nodes that lead to `current`, or else the longest branch. The rest are counted.

    Given a message's `side`, replies to one message from both sides are a thread, and all stay.
    """
    by_id = {node.id: node for node in nodes}
    kept: list[Node] = []
    if current in by_id:
        while node := by_id.pop(current, None):
            kept.append(node)
            current = node.parent
    else:
        if current:
            account.notes["Chats that lack their current branch, read along the longest: {n}."] += 1
        replies = defaultdict(list)
        for node in nodes:
            replies[node.parent if node.parent in by_id else ""].append(node)
        walk = [Node("", "", None)]  # Above the roots
        for node in walk:  # Without recursion: a long chat is a deep tree.
            walk += replies[node.id]
        below: dict[str, list[Node]] = {}  # What is kept from each node down, with the last first
        for node in reversed(walk):
            tries = [below.pop(reply.id) for reply in reversed(replies[node.id])]
            said = [each[-1].message for each in tries if each[-1].message]
            thread = side and len(said) > 1 and len(set(map(side, said))) > 1
            below[node.id] = list(chain(*tries)) if thread else max(tries, key=len, default=[])
            below[node.id].append(node)
        kept = below[""][:-1]
    lost = sum(bool(node.message) for node in nodes) - sum(bool(node.message) for node in kept)
    account.leave_out(OTHER_BRANCHES, count=lost)
    return kept[::-1]


def replies_to(message: dict[str, Any]) -> list[dict[str, Any]]:
    """The messages that are nested in this one."""
    for name in REPLIES:
        held = message.get(name)
        # Slack lists a thread's replies too, but without their text.
        if isinstance(held, list) and any(map(is_message, held)):
            return held if all(isinstance(each, dict) for each in held) else []
    return []


def nested_nodes(root: dict[str, Any]) -> list[Node]:
    """A message and all that are nested in it."""
    nodes = [Node("0", "", root)]
    for node in nodes:
        for reply in replies_to(node.message):
            nodes.append(Node(str(len(nodes)), node.id, reply))
    emptied = dict.fromkeys(REPLIES)
    return [node._replace(message=node.message | emptied) for node in nodes]
