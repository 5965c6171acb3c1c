"""Files with a text a line, in any encoding that a log may have."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from stylelib.core.errors import StylelibError, warn
from stylelib.core.storage import PathLike
from stylelib.logs.account import Account
from stylelib.logs.files import decoded, files_in, reading
from stylelib.logs.json_records import lines_of, undecodable
from stylelib.logs.names import USUAL, plain
from stylelib.logs.options import NotALog, require_encoding

_JSON = re.compile(r'(\[\s*)?\{\s*("|$)|\[\s*("|$)')
_HEADERS = (*USUAL["text"], *USUAL["reply"], "replies", "example", "examples")
_TITLE_ROWS = 10


def text_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Every line of a file, without its end. `-` is standard input."""
    require_encoding(encoding)
    source = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's can raise)
    if os.path.isdir(source):  # noqa: PTH112 (pathlib's can raise)
        raise StylelibError(f"{source} is a folder. Name a file with a text a line.")
    account = Account()
    for file in files_in(source, account):
        not_text = f"{file.name} is not plain text. Save it as UTF-8, with a text a line."
        if file.workbook or not file.alone:
            raise StylelibError(not_text)
        with reading(file.name):
            try:
                text = decoded(file, encoding, account)
            except NotALog as error:
                raise StylelibError(not_text) from error
            for number, line in lines_of(text, file.name):
                if undecodable(line):
                    raise StylelibError(
                        f"Line {number} of {file.name} is not {text.encoding}. Save it as UTF-8."
                    )
                yield line.rstrip("\r\n")
    if account.notes:
        warn(f"{source.name} is not UTF-8, and was read as cp1252. If it isn't, save it as UTF-8.")


def example_replies(examples: Iterable[str] | PathLike) -> list[str]:
    """The replies that are not blank, from a list or from a file with one a line."""
    if isinstance(examples, str | os.PathLike):
        examples = _replies_in(examples)
    if not isinstance(examples, Iterable) or hasattr(examples, "columns"):
        raise StylelibError(
            "Give the examples as a list of replies, one column of them, or a path."
        )
    replies = [text for text in examples if not isinstance(text, str) or text.strip()]
    if not replies:
        raise StylelibError("The examples are empty. Give some replies in the bot's voice.")
    return replies


def _replies_in(path: PathLike) -> list[str]:
    """A table's keys and a JSON file's syntax must not be measured as the bot's voice."""
    lines = [line.strip() for line in text_lines(path)]
    remedy = "Save the examples as a .txt file with a reply a line, and nothing else."
    if _JSON.match(next(filter(None, lines), "")):
        raise StylelibError(f"{path} holds JSON. {remedy}")
    if Path(path).suffix.lower() not in (".csv", ".tsv"):
        return lines
    tables = [rows for delimiter in ",;\t" if (rows := _rows(lines, delimiter)) is not None]
    for rows in tables:
        if (column := _named_column(rows)) is not None:
            return column
    if not tables:
        raise StylelibError(f"{path} is not a sound table: look for an open quote. {remedy}")
    cells = [list(filter(str.strip, row)) for row in tables[0]]
    # A reply may hold a semicolon, but with a space after it.
    if any(len(row) > 1 or re.search(r"\t|;\S", "".join(row)) for row in cells):
        raise StylelibError(f"{path} has several columns, not just replies. {remedy}")
    return [cell for row in cells for cell in row]


def _rows(lines: list[str], delimiter: str) -> list[list[str]] | None:
    ended = (f"{line}\n" for line in lines if not line.startswith(("```", "sep=")))
    try:
        return list(csv.reader(ended, delimiter=delimiter, strict=True))
    except csv.Error:
        return None


def _named_column(rows: list[list[str]]) -> list[str] | None:
    """The cells under a header such as `reply`, unless the table is a log of both speakers."""
    for top, header in enumerate(rows[:_TITLE_ROWS]):
        names = list(map(plain, header))
        places = [place for place, name in enumerate(names) if name in _HEADERS]
        body = rows[top + 1 :]
        if set(names) & set(USUAL["speaker"]) or len(places) > 1:
            return None
        if places:
            fits = not any("".join(row[len(header) :]).strip() for row in body)
            return [row[places[0]] for row in body if len(row) > places[0]] if fits else None
    return None
