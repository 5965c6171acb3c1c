"""Reading chat logs as people export them.

A file becomes records (`sources`), a record becomes rows (`layouts`, `rows`, `parts`), the rows
wait on disk (`spool`), and each session's are put in order (`order`) and checked (`sides`).
"""

import io
import os
import re
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from stylelib.core import provenance
from stylelib.core.errors import StylelibError
from stylelib.core.storage import PathLike, encodable
from stylelib.logs.account import Account
from stylelib.logs.chains import Chains
from stylelib.logs.intake import Intake
from stylelib.logs.log import Log, session_columns
from stylelib.logs.options import Options
from stylelib.logs.sources import Source
from stylelib.logs.spool import Spool
from stylelib.logs.tables import memory_records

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
    account = Account(skip_broken)
    try:
        with closing(Spool(sample, seed)) as spool, closing(Chains(account)) as chains:
            intake = Intake(options, account, spool, chains)
            if isinstance(source, str | os.PathLike):
                if not os.fspath(source):
                    raise StylelibError("The path of the log is empty. Name a file or a folder.")
                if re.match(r"[a-z0-9]{2,5}://", str(source)):
                    raise StylelibError("A log is not downloaded. Save it, and give its path.")
                path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib's can raise)
                name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)
                name = encodable(name)
                intake.take_path(path)
            elif isinstance(source, Iterable) and not isinstance(
                source, Mapping | bytes | io.IOBase
            ):
                name = type(source).__name__
                intake.take(Source(name, memory_records(source, name), alone=True, is_table=True))
            else:
                raise StylelibError(
                    f"Cannot read a log from a {type(source).__name__}. Pass a path, a DataFrame, "
                    "one split of a data set, or a list of dictionaries."
                )
            intake.require_sound(name)
            log = Log(name, intake.conversations(), account)
            log.numbers = intake.numbers
    except sqlite3.OperationalError as error:
        raise StylelibError(
            f"Cannot keep the log in the temporary folder ({error}). Point TMPDIR at a disk with "
            "more room, or pass --sample N."
        ) from error
    if not len(log):
        raise StylelibError(f"{name} holds no messages that could be read.\n{account}")
    provenance.note(name, log.sha256)
    return log


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [names] if isinstance(names, str | int) else names))
