"""The options for reading a log, shared by every command that takes one."""

import argparse
from typing import Any

from stylelib.core.errors import StylelibError

_PASSED_ON = ("user", "bot", "ignore", "dates", "encoding", "sheet", "skip_broken", "sample")


def add_log_options(parser: argparse.ArgumentParser) -> None:
    """Add the options of `read_logs`, among them `--sample` and `--seed`."""
    group = parser.add_argument_group("reading a log", "Most logs need none of these.")
    group.add_argument(
        "--column",
        action="append",
        metavar="PART=NAME",
        help="the column that holds a part: session, speaker, text, turn, time, prompt, reply, "
        "messages or participant. An empty NAME means that none does",
    )
    for flag, meaning in (
        ("--user", "a speaker who is a user; without --bot, unknown speakers are then the bot"),
        ("--bot", "a speaker who is the bot; without --user, unknown speakers are then users"),
        ("--ignore", "a speaker whose messages are left out"),
    ):
        group.add_argument(flag, action="append", metavar="NAME", help=meaning)
    group.add_argument(
        "--dates", choices=("day-first", "month-first"), help="how to read a date like 01/02/2025"
    )
    group.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or cp1252")
    group.add_argument("--sheet", help="the sheet of a workbook to read")
    group.add_argument(
        "--skip-broken", action="store_true", help="count and skip broken lines instead of stopping"
    )
    group.add_argument("--sample", type=int, metavar="N", help="draw N whole sessions at random")
    group.add_argument("--seed", type=int, default=0, help="for every random draw (default: 0)")


def add_language(parser: argparse.ArgumentParser) -> None:
    meaning = "keep a log's sessions that are not in English"
    parser.add_argument("--any-language", action="store_true", help=meaning)


def log_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `read_logs` that were given. Empty if none was."""
    given = {name: getattr(args, name) for name in _PASSED_ON}
    options = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    if args.sample is not None:
        options["seed"] = args.seed
    for pair in args.column or ():
        part, equals, name = pair.partition("=")
        if not equals:
            raise StylelibError(f"--column takes PART=NAME, as in text=Body, not {pair!r}.")
        options.setdefault("columns", {})[part.strip()] = name
    return options
