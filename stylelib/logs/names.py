"""The usual names of a log's columns, and which column holds which part."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from stylelib.core.storage import packaged

Chosen = Mapping[str, str]  # The columns that the user named, by part

USUAL = {part: tuple(names.split()) for part, names in packaged("logs/names")["columns"].items()}
# These name the speaker only where nothing else does.
_VAGUE = ("direction", "source", "agent", "user", "username", "name")
_MINOR = ("name", "channel", "thinking", "is_thought")


def folded(name: str) -> str:
    """A name however its case and its accents were typed."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without case, spaces or punctuation: `Conversation ID` is `conversationid`."""
    return re.sub(r"[\W_]+", "", folded(name)) or name.strip()


def candidates(names: Sequence[str], chosen: Chosen) -> dict[str, list[str]]:
    """For each part, the columns that could hold it, the likeliest first."""
    spelt: dict[str, list[str]] = {}
    for name in names:
        spelt.setdefault(plain(name), []).append(name)
    taken = {plain(name) for name in chosen.values()}
    found = {
        part: [name for one in usual if one in spelt and one not in taken for name in spelt[one]]
        for part, usual in USUAL.items()
    }
    if found["messages"] or found["reply"]:
        # A help desk calls a message a comment. Beside a chat, one is a remark on it.
        found["text"] = [name for name in found["text"] if plain(name) != "comment"]
    for part, name in chosen.items():
        found[part] = [name] if name in names else _at(name, spelt)
    found["notice"] = found["event"]
    if "speaker" in chosen:
        found["is_user"] = found["is_bot"] = found["event"] = []
    if not found["reply"] and "text" not in chosen and "prompt" in chosen:
        found["text"] = []
    if found["text"] and not (found["prompt"] or "reply" in chosen):
        # Beside a plain text, `agent` says whose it is.
        found["reply"] = [name for name in found["reply"] if plain(name) != "agent"]
    if found["text"] and not (found["reply"] or names_a_speaker(found) or "speaker" in chosen):
        vague = _VAGUE[:2] if found["event"] else _VAGUE
        found["speaker"] = [
            name for one in vague if one not in taken for name in spelt.get(one, ())
        ]
    if found["reply"] and not found["prompt"] and not names_a_speaker(found):
        found["prompt"] = found["text"]  # As in `message, response`.
    return found


def _at(path: str, spelt: Mapping[str, list[str]]) -> list[str]:
    """The field at a path. An envelope's name may start the path, though fields lose it."""
    steps = path.split(".") if path else []
    tails = (plain(".".join(steps[start:])) for start in range(len(steps)))
    return next((spelt[tail] for tail in tails if tail in spelt), [])


def names_a_speaker(found: Mapping[str, list[str]]) -> bool:
    return bool(found["speaker"] or found["is_user"] or found["is_bot"])


def header_score(names: Sequence[str], chosen: Chosen) -> tuple[bool, int]:
    """How much a row looks like a header: whether it would do, and how many names we know."""
    found = candidates(names, chosen)
    enough = (
        (found["text"] and (names_a_speaker(found) or found["event"] or "speaker" in chosen))
        or (found["prompt"] and found["reply"])
        or (found["messages"] and len(names) > 1)
    )
    known = {name for part in found.keys() - _MINOR for name in found[part]}
    return bool(enough), len(known)
