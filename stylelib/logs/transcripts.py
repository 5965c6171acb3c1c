"""Chats written as lines such as `[10:02] User: hello`, in a cell or as WhatsApp saves them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from stylelib.logs.files import Lines, Record
from stylelib.logs.speakers import LABEL, Speakers

Known = Callable[[str], object]  # Whether a name is a speaker's

_CLOCK = r"[\[(][\w ,./-]{0,24}\d:\d\d[^\[\]()\n]{0,16}[\])]"
_DATED = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?,?\s++(?:\w+ )?\d\d?[:.]\d\d[\w\s:.]{0,12}?"
_STAMP = re.compile(rf"^[ \t\u200e]*+(?:({_CLOCK}) ?|({_DATED})\s[-–]\s)")
_NAME = re.compile(
    r"^[ \t]*+(?:[\[<(]([\w -]{1,40})[\]>)] ?:?|[*# ]*+"
    rf'([^:"“\[\n]{{1,40}}?)\** ?(?:{_CLOCK} ?)?(?:(?<!\d):(?!//)|:(?=\s|$))(?:\*\*)?)\s?'
)
# What may part two messages in one line.
_BETWEEN = r"(?:\\n|<br ?/?>|[|;,]|\s){0,6}"
# What an app writes in a message's place. On an iPhone, a left-to-right mark starts it.
_STAND_IN = re.compile(
    r"\u200e|<[\w ]{1,30} omitted>$|(This message was deleted|You deleted this message)\.?$"
    r"|^\S+ \(file attached\)$"
)
_EDITED = re.compile(r" \u200e?<This message was edited>$")


def _opened_by(line: str, known: Known) -> dict[str, Any] | None:
    """The message that a line starts. After a time, any name is a speaker's."""
    stamp = _STAMP.match(line)
    rest = line[stamp.end() :] if stamp else line
    name = _NAME.match(rest)
    if name and (stamp or known(name[1] or name[2])):
        role, text = (name[1] or name[2]).strip("\u200e\u202a\u202c~\u202f "), rest[name.end() :]
        return {"role": "system" if _STAND_IN.match(text.rstrip()) else role, "text": text}
    # A date with no speaker after it starts a notice, such as that someone joined.
    return {"role": "system", "text": rest} if stamp and stamp[2] else None


def _transcript(lines: Lines, known: Known, timed: bool) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each message, with the number of its first line. Other lines continue the message.

    If every message is `timed`, a line such as `Model: X200` is one of those.
    """
    first, role = 0, ""
    said: list[str] = []
    for number, line in lines:
        if (not timed or _STAMP.match(line)) and (message := _opened_by(line, known)):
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


def transcript_records(lines: Lines, first: str, name: str, speakers: Speakers) -> Iterator[Record]:
    """The messages of a file whose `first` line starts one."""
    for number, message in _transcript(lines, _names(first, speakers), bool(_STAMP.match(first))):
        yield Record(f"{name}, line {number}", message)


def is_transcript(text: str, speakers: Speakers) -> bool:
    return _opened_by(text.lstrip()[:200].partition("\n")[0], _names(text, speakers)) is not None


def _names(text: str, speakers: Speakers) -> Known:
    """A label such as `A` names a speaker only in a transcript that starts with one."""
    return LABEL.fullmatch if _opened_by(text.lstrip()[:80], LABEL.fullmatch) else speakers.known


def in_a_cell(text: str, speakers: Speakers) -> list[dict[str, Any]]:
    """The messages of a transcript that has a line for each, or has them all in one."""

    def read(text: str, known: Known) -> list[dict[str, Any]]:
        return [said for _, said in _transcript(enumerate(text.split("\n")), known, False)]

    messages = read(text, known := _names(text, speakers))
    opener = messages[0]["role"]
    mark = re.match(rf"\s*(?:{_CLOCK} ?)?([\[<(*]*){re.escape(opener)}([\]>)*:]+)", text)
    if not mark or any(said["role"] != opener for said in messages):
        return messages
    # One speaker has it all. The other is marked in the same way, in mid-line or by a new name.
    before, after = map(re.escape, mark.groups())
    word = r"(?:(?<=\\n)|(?<![\w\\]))(?:AI |Virtual )?[\w-]{1,30}" + "(?: [12AB])?" * (
        " " in opener
    )
    inline = re.compile(rf"{_BETWEEN}((?:{_CLOCK} ?)?{before}({word}){after})")
    marks = Counter(name for _, name in inline.findall(text) if name.islower() == opener.islower())
    commonest = [name for name, _ in marks.most_common()]
    sides = {
        speakers.known(name) or name: name for name in [*commonest[::-1], opener] if known(name)
    }
    names = {opener, *sides.values()}
    if len(names) == 1:
        names.update([name for name in commonest if marks[name] >= marks[opener] > 0][:2])
    lines = inline.sub(lambda at: f"\n{at[1]}" if at[2] in names else at[0], text)
    return read(lines, names.__contains__)
