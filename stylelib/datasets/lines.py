"""Files with a text a line, in any encoding that a log may have."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from stylelib.core.errors import StylelibError, checked, warn
from stylelib.core.storage import PathLike
from stylelib.logs.account import Account
from stylelib.logs.fields import SURROGATE, label
from stylelib.logs.files import decoded, files_in, numbered_lines, reading
from stylelib.logs.names import USUAL, plain
from stylelib.logs.options import NotALog, require_encoding
from stylelib.logs.tables import cells_of, csv_records

_JSON = re.compile(r'(\[\s*)?\{\s*("|$)|\[\s*("|$)')
_HEADERS = (*USUAL["text"], *USUAL["reply"], "replies", "example", "examples")
_TITLE_ROWS = 10
_REMEDY = "Save the examples as a .txt file with a reply a line, and nothing else."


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
            for number, line in numbered_lines(text, file.name):
                if SURROGATE.search(line):
                    where = f"{file.name}, line {number}"
                    raise StylelibError(f"{where} is not {text.encoding}. Save it as UTF-8.")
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
    if _JSON.match(next(filter(None, lines), "")):
        raise StylelibError(f"{path} holds JSON. {_REMEDY}")
    if Path(path).suffix.lower() not in (".csv", ".tsv"):
        return lines
    lines = ["" if line.startswith(("```", "sep=")) else line for line in lines]
    top = (cell.strip() for line in lines[:_TITLE_ROWS] for cell in cells_of(line, {}))
    header = next((cell for cell in top if plain(cell) in _HEADERS), None)
    lines = lines if header else ["reply,", *lines]
    numbered = enumerate((f"{line}\n" for line in lines), 1 if header else 0)
    column, account = header or "reply", Account(skip_broken=True)
    chosen = {"text": column, "speaker": ""}
    rows = [record.value for record in csv_records(numbered, "its table", chosen, account)]
    if broken := account.examples.get("broken lines"):
        raise StylelibError(f"{path} has an open quote or extra cells in {broken[0]}. {_REMEDY}")
    replies = [row.pop(column, None) or "" for row in rows]
    others = {plain(name) for row in rows for name, cell in row.items() if label(cell)}
    # With no header, other marks may part the cells too. A reply's semicolon has a space after it.
    parted = not header and (others or any(re.search(r"\t|;\S", reply) for reply in replies))
    if parted or others & {*_HEADERS, *USUAL["speaker"]}:
        raise StylelibError(f"{path} has several columns, not just replies. {_REMEDY}")
    return replies
