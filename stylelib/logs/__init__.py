"""Reading chat logs as people export them.

`reader` takes a log through three steps, and `account` counts what each leaves out.

1. Files to records: `files`, and then `json_records`, `tables` or `transcripts`.
2. Records to messages: `layouts` finds them, with `fields`, `schema`, `exports`, `runs` and
   `trees`. `messages` reads each, with `speakers` and `speech`. They then wait in `store`.
3. Messages to `conversations`: `order` sorts each session's, and `requests` joins repeats.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from stylelib.core import provenance
from stylelib.core.errors import StylelibError
from stylelib.core.storage import PathLike
from stylelib.logs.account import Account
from stylelib.logs.log import Log, session_columns
from stylelib.logs.options import Options
from stylelib.logs.reader import Reader

__all__ = ["Log", "read_logs", "session_columns"]


def read_logs(
    source: PathLike | Iterable[Any],
    *,
    columns: Mapping[str, str] | None = None,
    user: str | Iterable[str] = (),
    bot: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    dates: Literal["day-first", "month-first"] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_broken: bool = False,
    sample: int | None = None,
    seed: int = 0,
) -> Log:
    """Read a chat log, recognising its layout by its content.

    Args:
        source: A file, a folder, a `.gz` or a `.zip`; a DataFrame, a `datasets.Dataset`, or any
            iterable of dictionaries.
        columns: The column that holds a part, as in `{"text": "Body"}`. The parts are `session`,
            `speaker`, `text`, `turn`, `time`, `prompt`, `reply`, `messages` and `participant`.
            An empty name means that no column does.
        user: Speakers who are users. Without `bot`, unknown speakers are then the bot.
        bot: Speakers who are the bot. Without `user`, unknown speakers are then users.
        ignore: Speakers whose messages are left out.
        dates: How to read a date such as 01/02/2025.
        encoding: The files' encoding, if it is not UTF-8, UTF-16 or cp1252.
        sheet: The one sheet of a workbook to read.
        skip_broken: Count and skip broken lines instead of stopping at the first.
        sample: Draw this many whole sessions at random.
        seed: The seed of that draw.

    Raises:
        StylelibError: If the log is damaged, past a limit, or could be read in two ways.
    """
    if not isinstance(columns, Mapping | None):
        raise StylelibError('Give `columns` as a mapping of parts to names: {"text": "Body"}.')
    sides = (_names(user), _names(bot), _names(ignore))
    chosen = {part: str(name or "") for part, name in (columns or {}).items()}
    options = Options(chosen, *sides, dates, encoding, sheet, sample, seed)
    log = Reader(options, Account(skip_broken)).read(source)
    provenance.note(log.name, log.sha256)
    return log


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [names] if isinstance(names, str | int) else names))
