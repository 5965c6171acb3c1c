"""CSV and other delimited text, a row at a time."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import IO, Any

from stylelib.logs import options
from stylelib.logs.account import Account
from stylelib.logs.json_records import (
    UNDECODABLE,
    Record,
    lines_of,
    too_long,
    undecodable,
)
from stylelib.logs.names import header_score
from stylelib.logs.tables import Rows, header_row, under_header

_LONGEST_HEADER, _SNIFFED = 100_000, 2_000  # characters
_MARKS = ",;\t|"
_QUOTED = re.compile(r'"[^"]*"')


def cells_of(line: str, chosen: Mapping[str, str]) -> list[str]:
    """A line's cells, if it were the header."""
    return next(csv.reader([line[:_LONGEST_HEADER]], **dialect_of(line, chosen)))


def has_header(lines: Iterable[str], chosen: Mapping[str, str]) -> bool:
    return any(header_score(cells_of(line, chosen), chosen)[0] for line in lines)


def dialect_of(header: str, chosen: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for `csv.reader`. Only the header is sniffed: chat is full of stops and quotes."""
    header = header[:_SNIFFED].rstrip("\r\n")
    # Marks within a quoted name delimit nothing, and an apostrophe quotes nothing.
    bare = _QUOTED.sub(lambda name: re.sub(r"\W", "_", name[0]), header)
    bare = re.sub("[\"']", "", bare)
    if not any(mark in bare for mark in _MARKS):
        return {"delimiter": "\x1f"}  # One column, whose cells may hold any punctuation.
    sniffer = csv.Sniffer()
    # An unquoted name may hold a mark too, as in `Rating (1,2,3)`.
    sniffer.preferred = sorted(
        _MARKS,
        key=lambda mark: (header_score(header.split(mark), chosen), bare.count(mark)),
        reverse=True,
    )
    found = sniffer.sniff(bare, _MARKS)
    return {"delimiter": found.delimiter, "skipinitialspace": found.skipinitialspace}


def delimited_records(
    text: IO[str],
    name: str,
    head: list[tuple[int, str]],
    chosen: Mapping[str, str],
    account: Account,
) -> Iterator[Record]:
    """`head` has the first lines that are not blank."""
    if not head:
        return
    csv.field_size_limit(max(csv.field_size_limit(), options.MAX_RECORD + 1))
    titles = header_row([cells_of(line, chosen) for _, line in head], chosen)
    account.leave_out("title rows", count=titles)
    start, header = head[titles]
    lines = islice(lines_of(text, name), start - 1, None)
    rows = _split(lines, name, dialect_of(header, chosen), header, account)
    if first := next(rows, None):
        yield from under_header(first[1], rows, chosen, account)


def _split(
    lines: Iterator[tuple[int, str]],
    name: str,
    dialect: dict[str, Any],
    header: str,
    account: Account,
) -> Rows:
    """Rows of cells. After a stray quote, reading resumes on the next line."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    size = retried = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            size += len(numbered[1])
            if size > options.MAX_RECORD:
                raise too_long(f"{name}, line {taken[0][0]}")
            yield numbered[1]

    mark = dialect["delimiter"]
    line_end = header[len(header.rstrip("\r\n")) :] or "\n"
    reader = csv.reader(feed(), strict=True, **dialect)
    while True:
        taken.clear()
        size = 0
        try:
            cells = next(reader, None)
        except csv.Error:
            number, line = taken[0]
            # Reading lines again must not cost more than reading the file twice.
            if retried <= taken[-1][0]:
                retried += len(taken) - 1
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
            reader = csv.reader(feed(), strict=True, **dialect)
            # Tab-separated files are often written with no quoting at all.
            bare = mark == "\t" and line.count(mark) == header.count(mark)
            if not bare or len(taken) > 1 or line.count('"') % 2:
                for _ in taken:
                    account.broken(f"{name}, line {number}", "a quote is out of place or unclosed")
                continue
            cells = line.rstrip("\r\n").split(mark)
        if cells is None:
            return
        where = f"{name}, line {taken[0][0]}"
        if any(undecodable(line) for _, line in taken):
            account.broken(where, UNDECODABLE)
        elif len(taken) > 1:
            # An editor that changes a file's line ends changes those inside its cells too.
            yield where, [value.replace(line_end, "\n") for value in cells]
        else:
            yield where, cells
