"""The options of `stylelib report`, as words for the commands on its page."""

import argparse
import os
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from stylelib.cli.log_options import log_options

if TYPE_CHECKING:
    from stylelib.report.document import Run


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def words_of(args: argparse.Namespace, limits: list[str], has_controller: bool) -> "Run":
    from stylelib.publishing.markup import plain
    from stylelib.report.document import Run

    moved: list[str] = []

    def shown(path: str) -> str:
        """A page is passed around, so it does not say where on a disk a file is."""
        if args.quotes or not Path(path).expanduser().is_absolute():
            return path
        name = Path(path).name
        if Path(name).resolve() != Path(path).expanduser().resolve():
            moved.append(plain(name))
        return f"./{name}" if name == Path(name).stem or name.startswith("-") else name

    given = {name: getattr(args, name) for name in (*limits, "by", "outcome", "base_prompt")}
    given |= {name: shown(path) for name in ("examples", "space") if (path := getattr(args, name))}
    if args.vectorizer:
        kind, colon, model = args.vectorizer.partition(":")
        given["vectorizer"] = kind + colon + shown(model)
    source = [shown(args.source), *_words(log_options(args) | {"seed": args.seed or None})]
    controller = shown(args.controller) if has_controller else _free("controller.json")
    notes = "Run the commands in the folder where the report was made."
    if moved:
        notes = (
            f"This page leaves folders out. Run the commands in one that holds {', '.join(moved)}."
        )
    if args.source == "-":
        notes += " Pipe the log into each command."
    settings = _words(given | {"quotes": args.quotes})
    next_page = _free(f"{Path(args.out).stem}-again.html")
    return Run(source, settings, controller, has_controller, next_page, notes)


def _words(options: dict[str, object]) -> list[str]:
    words = []
    for name, given in options.items():
        if isinstance(given, dict):
            name, given = "column", ["=".join(pair) for pair in given.items()]
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, bool) or value is None:
                words += [flag(name)] if value else []
            else:  # A value that starts with a dash would be taken for an option.
                joined = str(value).startswith("-")
                words += [f"{flag(name)}={value}"] if joined else [flag(name), str(value)]
    return words


def _free(name: str) -> str:
    """That name, or one like it that no file has."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(each for each in names if not Path(each).exists())
