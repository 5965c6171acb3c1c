"""JSON Lines and JSON arrays, a record at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from stylelib.core.errors import StylelibError
from stylelib.logs import options
from stylelib.logs.account import Account
from stylelib.logs.content import SURROGATE
from stylelib.logs.options import BrokenRecord
from stylelib.logs.trees import replies_to

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\s*(\[\s*([\[{\]"]|$)|\{\s*(["}\']|$))')
# A file that was pasted together may have comment lines, and the fences of a code block.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?://|```)[^\r\n]*)*+")
_CHUNK = 1 << 20
TOO_DEEP = f"its JSON is nested deeper than the limit of {options.MAX_NESTING} levels"
UNDECODABLE = "it has bytes that do not fit the file's encoding (see --encoding)"


class Record(NamedTuple):
    """A row or a JSON value. `group` counts the top-level arrays before it."""

    where: str
    value: Any
    group: int = 0


def too_long(where: str) -> StylelibError:
    return StylelibError(
        f"{where}: one record is longer than the limit of {options.MAX_RECORD:,} characters. "
        "Look for a quote that is never closed, or save the log with a message or a chat a line."
    )


def lines_of(text: IO[str], name: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(options.MAX_RECORD + 1), ""), 1):
        if len(line) > options.MAX_RECORD:
            raise too_long(f"{name}, line {number}")
        # Joining files leaves their byte-order marks at the starts of lines.
        yield number, line.lstrip("\ufeff")


def undecodable(text: str) -> bool:
    return not text.isascii() and SURROGATE.search(text) is not None


def require_shallow(value: Any) -> None:
    """A tree of replies gets deeper with each message, so its levels are not counted."""
    level = [value]
    for _ in range(options.MAX_NESTING + 1):
        level, deeper = [item for item in level if isinstance(item, list | dict)], []
        if not level:
            return
        for item in level:
            if isinstance(item, list):
                deeper += item
            elif replies := replies_to(item):
                level += replies
                deeper += [inner for inner in item.values() if inner is not replies]
            else:
                deeper += item.values()
        level = deeper
    raise BrokenRecord(TOO_DEEP)


def parse(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise BrokenRecord(TOO_DEEP) from None
    except ValueError as error:
        raise BrokenRecord(_invalid(error)) from None
    if text.count("[") + text.count("{") > options.MAX_NESTING:
        require_shallow(value)
    return value


def _invalid(error: ValueError) -> str:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "a number is too long"
    return f"it is not valid JSON ({cause.removesuffix(' at').removesuffix(' starting')})"


def _past_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _stands_alone(line: str) -> bool:
    try:
        return line[:1] in "{[" and '"' in line and isinstance(parse(line), dict | list)
    except BrokenRecord:
        return False


def json_records(text: IO[str], name: str, account: Account) -> Iterator[Record] | None:
    """The file's records, or None if it is not JSON."""
    head = text.read(_CHUNK)
    head = head[_past_space(head, 0) :]
    text.seek(0)
    first = [line for line in re.split(r"[\r\n]+", head, maxsplit=4)[:4] if line.strip()]
    alone = [_stands_alone(line) for line in first]
    if head.startswith("["):
        by_line = len(first) > 1 and (alone[0] or (alone[1] and first[1].startswith("[")))
        by_line = by_line and first[0].strip() != "["
    else:
        by_line = any(alone) and first[0].strip() != "{"
    if by_line:
        return _by_line(text, name, account)
    return _Values(text, name, account).records() if _OPENING.match(head) else None


def _by_line(text: IO[str], name: str, account: Account) -> Iterator[Record]:
    for number, line in lines_of(text, name):
        if _past_space(line, 0) < len(line):
            where = f"{name}, line {number}"
            try:
                if undecodable(line):
                    raise BrokenRecord(UNDECODABLE)
                yield Record(where, parse(line.strip()))
            except BrokenRecord as error:
                account.broken(where, error)


class _Values:
    """Reads values that may span lines. An array is handed on an element at a time."""

    def __init__(self, text: IO[str], name: str, account: Account) -> None:
        self._text, self._name, self._account = text, name, account
        self._buffer, self._at, self._line = "", 0, 1

    def records(self) -> Iterator[Record]:
        group = 0
        while opening := self._peek():
            if opening != "[":
                yield from self._value(group)
                continue
            self._move(self._at + 1)
            while self._peek() != "]":
                yield from self._value(group)
                if (following := self._peek()) == ",":
                    self._move(self._at + 1)
                elif following != "]":
                    raise self._damage("a comma is missing" if following else "it ends too soon")
            self._move(self._at + 1)
            group += 1

    @property
    def _where(self) -> str:
        return f"{self._name}, line {self._line}"

    def _damage(self, cause: str) -> StylelibError:
        return StylelibError(
            f"{self._where}: {cause}. Mend it, or export the log again: "
            "only in JSON Lines can a line be skipped."
        )

    def _move(self, to: int) -> None:
        span = self._at, to
        self._line += self._buffer.count("\n", *span) or self._buffer.count("\r", *span)
        self._at = to

    def _extend(self) -> bool:
        # Doubling keeps the cost of parsing a long value again in proportion to its length.
        rest = self._buffer[self._at :]
        if len(rest) > options.MAX_RECORD:
            raise too_long(self._where)
        more = self._text.read(max(_CHUNK, len(rest)))
        more += self._text.read(1) if more.endswith("\r") else ""
        self._buffer, self._at = rest + more, 0
        return bool(more)

    def _peek(self) -> str:
        while True:
            self._move(_past_space(self._buffer, self._at))
            if self._at < len(self._buffer) or not self._extend():
                return self._buffer[self._at : self._at + 1]

    def _value(self, group: int) -> Iterator[Record]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                break
            except RecursionError:
                raise self._damage(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                offset = error.pos - self._at
                cut_off = "Unterminated" in error.msg or error.pos > len(self._buffer) - 16
                if not (cut_off and self._extend()):
                    self._move(self._at + offset)
                    raise self._damage(_invalid(error)) from None
            except ValueError as error:
                raise self._damage(_invalid(error)) from None
        source, where = self._buffer[self._at : end], self._where
        self._move(end)
        try:
            if undecodable(source):
                raise BrokenRecord(UNDECODABLE)
            if source.count("[") + source.count("{") > options.MAX_NESTING:
                require_shallow(value)
            yield Record(where, value, group)
        except BrokenRecord as error:
            self._account.broken(where, error)
