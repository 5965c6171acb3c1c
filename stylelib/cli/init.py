"""`stylelib init`: copy the book's sources into a folder."""

import argparse
import sys
from pathlib import Path

from stylelib.core.errors import StylelibError
from stylelib.core.storage import book_sources, trying
from stylelib.publishing.sources import PARTS, copy_book


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that holds no book yet")


def run(args: argparse.Namespace) -> None:
    folder: Path = args.folder
    if taken := [part for part in PARTS if (folder / part).exists()]:
        raise StylelibError(
            f"{folder} already has {', '.join(taken)}, which may hold your work. Name a new folder."
        )
    with trying(f"write to {folder}"):
        copy_book(book_sources(), folder)
    print(folder)
    print("In that folder, edit notebooks/, then run `stylelib book`.", file=sys.stderr)
