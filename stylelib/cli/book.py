"""`stylelib book`: execute the chapters and build the site."""

import argparse
import sys
from pathlib import Path
from typing import Any

from stylelib.cli.run import add_settings, report, settings_of
from stylelib.publishing import site, sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    where = "where to put the site: a new folder, or an earlier site (default: _build/html)"
    parser.add_argument("--out", type=Path, default="_build/html", metavar="DIR", help=where)
    only = "build this chapter alone, with no manual; repeat for more (default: the whole book)"
    parser.add_argument("--chapter", action="append", default=[], metavar="NAME", help=only)
    add_settings(parser, "in every chapter that has it")


def _progress(name: str, executed: Any) -> None:
    print(f"executed {name} in {executed.metadata.papermill.duration:.0f} s", file=sys.stderr)
    report(name, executed)


def run(args: argparse.Namespace) -> None:
    root, settings = sources.find_book(), settings_of(args)
    site.build(root, args.out, settings, only=args.chapter, on_chapter=_progress)
    print(args.out / "index.html")
