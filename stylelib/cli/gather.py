"""`stylelib gather`: one table from many executed notebooks."""

import argparse
from pathlib import Path

from stylelib.cli.output import add_format, emit
from stylelib.publishing.kept import gather


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN.ipynb", help="executed chapters")
    parser.add_argument(
        "--table", required=True, metavar="NAME", help="its name, from the note on provenance"
    )
    add_format(parser)


def run(args: argparse.Namespace) -> None:
    emit(gather(args.runs, args.table), args.format, narrow=True)
