"""Chats written as lines such as `[10:02] User: hello`, in a cell or as WhatsApp saves them."""

import re
from collections.abc import Iterator
from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.files import UNDECODABLE, Lines, Record, undecodable
from stylelib.logs.speakers import Speakers

_CLOCK = r"[\[(][\w ,./-]{0,24}\d:\d\d[^\[\]()\n]{0,16}[\])]"
_DATED = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,?\s++(?:\w+ )?\d\d?[:.]\d\d[\w\s:.]{0,12}?"
_STAMP = re.compile(rf"^[ \t\u200e]*+(?:({_CLOCK}) ?|({_DATED})\s[-–]\s)")
_NAME = re.compile(
    rf'^[ \t]*+([^:"“\[\n]{{1,40}}?) ?(?:{_CLOCK} ?)?(?:(?<!\d):(?!//)|:(?=\s|$))\s?'
)
# What an app writes in a message's place. On an iPhone, a left-to-right mark starts it.
_STAND_IN = re.compile(
    r"\u200e|<[\w ]{1,30} omitted>$|(This message was deleted|You deleted this message)\.?$"
    r"|^\S+ \(file attached\)$"
)
_EDITED = re.compile(r" \u200e?<This message was edited>$")


def _opened_by(line: str, speakers: Speakers) -> dict[str, Any] | None:
    """The message that a line starts. After a time, any name is a speaker's."""
    stamp = _STAMP.match(line)
    rest = line[stamp.end() :] if stamp else line
    name = _NAME.match(rest)
    if name and (stamp or speakers.known(name[1])):
        role, text = name[1].strip("\u200e\u202a\u202c~\u202f "), rest[name.end() :]
        return {"role": "system" if _STAND_IN.match(text.rstrip()) else role, "text": text}
    # A date with no speaker after it starts a notice, such as that someone joined.
    return {"role": "system", "text": rest} if stamp and stamp[2] else None


def transcript(
    lines: Lines, speakers: Speakers, *, timed: bool = False
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each message, with the number of its first line. Other lines continue the message.

    If every message is `timed`, a line such as `Model: X200` is one of those.
    """
    first, role = 0, ""
    said: list[str] = []
    for number, line in lines:
        if (not timed or _STAMP.match(line)) and (message := _opened_by(line, speakers)):
            if role:
                yield first, _message(role, said)
            first, role, said = number, message["role"], [message["text"]]
        else:
            said.append(line)
    if role:
        yield first, _message(role, said)


def _message(role: str, lines: list[str]) -> dict[str, Any]:
    text = "\n".join(line.rstrip("\r\n") for line in lines).strip()
    return {"role": role, "text": _EDITED.sub("", text)}


def transcript_records(
    lines: Lines, first: str, name: str, speakers: Speakers, account: Account
) -> Iterator[Record]:
    """The messages of a file whose `first` line starts one."""
    for number, message in transcript(lines, speakers, timed=bool(_STAMP.match(first))):
        if any(map(undecodable, message.values())):
            account.broken(f"{name}, line {number}", UNDECODABLE)
        else:
            yield Record(f"{name}, line {number}", message)


def is_transcript(text: str, speakers: Speakers) -> bool:
    return _opened_by(text.lstrip()[:200].partition("\n")[0], speakers) is not None
