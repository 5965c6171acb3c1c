"""JSON Lines and JSON arrays, a record at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from stylelib.core.errors import StylelibError
from stylelib.logs.account import Account
from stylelib.logs.fields import from_json
from stylelib.logs.files import CHUNK, Record, is_sound, numbered_lines
from stylelib.logs.options import require_short

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\[\s*([\[{\]"]|$)|\{\s*(["}\']|$)|"[\[{]+\\')
# A file that was pasted together may have comment lines, and the fences of a code block.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?://|```)[^\r\n]*)*+")


def json_records(text: IO[str], name: str, account: Account) -> Iterator[Record] | None:
    """The file's records, or None if it is not JSON."""
    head = text.read(CHUNK)
    head = head[_past_space(head, 0) :]
    text.seek(0)
    first = [line for line in re.split(r"[\r\n]+", head, maxsplit=4)[:4] if line.strip()]
    whole = ['"' in line and from_json(line, ("{", "[")) is not line for line in first]
    if head.startswith("["):
        by_line = len(first) > 1 and (whole[0] or (whole[1] and first[1].startswith("[")))
    else:
        by_line = any(whole)
    if by_line and first[0].strip() not in ("[", "{"):
        return _by_line(text, name, account)
    return _Stream(text, name, account).records() if _OPENING.match(head) else None


def _past_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})"
    return "its JSON is nested too deeply, or has a number that is too long"


def _by_line(text: IO[str], name: str, account: Account) -> Iterator[Record]:
    for number, line in numbered_lines(text, name):
        where = f"{name}, line {number}"
        if is_sound(line, where, account) and _past_space(line, 0) < len(line):
            try:
                yield Record(where, _DECODER.decode(line.strip()))
            except (ValueError, RecursionError) as error:
                account.broken(where, _cause(error))


class _Stream:
    """Reads values that may span lines. An array is handed on an element at a time."""

    def __init__(self, text: IO[str], name: str, account: Account) -> None:
        self._text, self._name, self._account = text, name, account
        self._buffer, self._at, self._line = "", 0, 1

    def records(self) -> Iterator[Record]:
        array = 0
        while opening := self._peek():
            if opening != "[":
                yield from self._record(array)
                continue
            self._move(self._at + 1)
            while self._peek() != "]":
                yield from self._record(array)
                if (following := self._peek()) == ",":
                    self._move(self._at + 1)
                elif following != "]":
                    self._stop("a comma is missing" if following else "it ends too soon")
            self._move(self._at + 1)
            array += 1

    def _record(self, array: int) -> Iterator[Record]:
        value, end = self._decode()
        source, where = self._buffer[self._at : end], f"{self._name}, line {self._line}"
        self._move(end)
        if is_sound(source, where, self._account):
            yield Record(where, value, array)

    def _decode(self) -> tuple[Any, int]:
        """The next value, and where it ends in the buffer."""
        while True:
            try:
                return _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                offset = error.pos - self._at
                cut_off = "Unterminated" in error.msg or error.pos > len(self._buffer) - 16
                if not (cut_off and self._extend()):
                    self._move(self._at + offset)
                    self._stop(_cause(error))
            except (ValueError, RecursionError) as error:
                self._stop(_cause(error))

    def _peek(self) -> str:
        while True:
            self._move(_past_space(self._buffer, self._at))
            if self._at < len(self._buffer) or not self._extend():
                return self._buffer[self._at : self._at + 1]

    def _move(self, to: int) -> None:
        span = self._at, to
        self._line += self._buffer.count("\n", *span) or self._buffer.count("\r", *span)
        self._at = to

    def _extend(self) -> bool:
        # Doubling keeps the cost of parsing a long value again in proportion to its length.
        rest = self._buffer[self._at :]
        require_short(len(rest), self._name, self._line)
        more = self._text.read(max(CHUNK, len(rest)))
        more += self._text.read(1) if more.endswith("\r") else ""
        self._buffer, self._at = rest + more, 0
        return bool(more)

    def _stop(self, cause: str) -> NoReturn:
        raise StylelibError(
            f"{self._name}, line {self._line}: {cause}. Mend it, or export the log again: "
            "only in JSON Lines can a line be skipped."
        ) from None
