"""Files with a text a line, in any encoding that a log may have."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from stylelib.core.errors import StylelibError, checked, warn
from stylelib.core.storage import PathLike
from stylelib.logs.account import Account
from stylelib.logs.delimited import cells_of, dialect_of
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
        if file.kind != "text" or not file.alone:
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
    replies = [text for text in checked(examples, "example replies") if text.strip()]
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
    lines = [f"{line}\n" for line in lines if not line.startswith(("```", "sep="))]
    headed = (at for at, line in enumerate(lines[:_TITLE_ROWS]) if _places(cells_of(line, {})))
    try:
        if (top := next(headed, None)) is not None:
            header, *body = csv.reader(lines[top:], strict=True, **dialect_of(lines[top], {}))
            places = _places(header)
            fits = not any("".join(row[len(header) :]).strip() for row in body)
            if len(places) == 1 and fits and set(map(plain, header)).isdisjoint(USUAL["speaker"]):
                return [row[places[0]] for row in body if len(row) > places[0]]
        cells = [list(filter(str.strip, row)) for row in csv.reader(lines, strict=True)]
    except csv.Error:
        raise StylelibError(
            f"{path} is not a sound table: look for an open quote. {remedy}"
        ) from None
    # A reply may hold a semicolon, but with a space after it.
    if any(len(row) > 1 or re.search(r"\t|;\S", "".join(row)) for row in cells):
        raise StylelibError(f"{path} has several columns, not just replies. {remedy}")
    return [cell for row in cells for cell in row]


def _places(header: list[str]) -> list[int]:
    """Which columns have a name such as `reply`."""
    return [place for place, name in enumerate(header) if plain(name) in _HEADERS]
