"""`stylelib run`: execute one chapter, to a notebook or a page."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from stylelib.cli.log_options import add_language, add_log_options, log_options
from stylelib.cli.overwriting import SOURCES, require_ours, sources_hash
from stylelib.core.errors import StylelibError, import_extra
from stylelib.core.storage import write_atomic
from stylelib.publishing import chapters, sources
from stylelib.publishing.outputs import complaints


def add_settings(parser: argparse.ArgumentParser, where: str) -> None:
    parser.add_argument(
        "-p",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME VALUE",
        help=f"set a parameter {where}, also as `-p NAME=VALUE`; may be repeated",
    )
    parser.add_argument("--examples", metavar="FILE", help="replies in the bot's voice, one a line")
    add_language(parser)
    add_log_options(parser)


def settings_of(args: argparse.Namespace) -> dict[str, str]:
    """The parameters that `-p` sets, and those that the other options stand for."""
    reading = log_options(args) | ({"any_language": True} if args.any_language else {})
    given = {name: getattr(args, name) for name in ("examples", "plugin")}
    given["reading"] = json.dumps(reading, ensure_ascii=False) if reading else None
    given["seed"] = args.seed and str(args.seed)
    return {name: value for name, value in given.items() if value} | dict(args.settings)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{name} needs a value")
    return name, value


def report(name: str, executed: Any) -> None:
    """Pass on what a chapter wrote to standard error."""
    if text := complaints(executed).strip():
        print(f"warning: {name} wrote to standard error:\n{text}", file=sys.stderr)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, kinds = parser.add_argument, "an .ipynb notebook, or a self-contained .html page"
    add("chapter", metavar="CHAPTER", help="a chapter, such as frontier, or a notebook's path")
    add_settings(parser, "of the chapter")
    add("--out", type=Path, metavar="FILE", help=f"{kinds} (default: _build/CHAPTER.ipynb)")


def run(args: argparse.Namespace) -> None:
    chapter = chapters.Chapter.read(sources.find_notebook(args.chapter))
    out: Path = args.out or Path("_build", f"{chapter.name}.ipynb")
    if out.suffix.lower() not in (".ipynb", ".html") or out.is_dir():
        raise StylelibError(f"--out must name a file that ends in .ipynb or .html, not {out}.")
    if out.exists() and out.samefile(chapter.path):
        raise StylelibError(f"{out} is the chapter itself. Give --out another file.")
    require_ours(out)
    settings = settings_of(args)
    chapters.check_settings([chapter], settings)
    executed = chapters.execute(chapter, settings)
    report(chapter.name, executed)
    if out.suffix.lower() == ".html":
        from stylelib.publishing.single import single_page

        bibliography = sources.find_book() / "book" / "references.bib"
        write_atomic(out, single_page(executed, chapter.name, bibliography))
    else:
        executed.metadata[SOURCES] = sources_hash(executed)
        write_atomic(out, import_extra("nbformat", "book").writes(executed) + "\n")
    print(out)
