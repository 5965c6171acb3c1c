"""The options of every command that reads a data set or a log."""

import argparse
import sys
from typing import Any

import stylelib as sl
from stylelib.cli.log_options import add_language, add_log_options, log_options
from stylelib.datasets.loading import is_name, load
from stylelib.datasets.outliers import OUTLIERS, count_outliers

_PROTOCOLS = ("robust", "published")


def add_source(parser: argparse.ArgumentParser, metavar: str = "SOURCE") -> None:
    """Add the source itself, and the options for reading and vectorizing it."""
    add = parser.add_argument
    add("source", metavar=metavar, help="a data set's name (see `stylelib data`), or a log's path")
    add("--vectorizer", metavar="V", help="default, light or paper (default: the protocol's)")
    add("--examples", metavar="FILE", help="replies in the bot's voice, one a line, as the persona")
    add("--jobs", type=int, metavar="N", help="processes to vectorize with (default: every core)")
    add("--scheduler", metavar="ADDRESS", help="vectorize on this Dask cluster")
    add_language(parser)
    add_log_options(parser)


def add_protocol(parser: argparse.ArgumentParser) -> None:
    meaning = "`published` reproduces the paper's tables (default: robust)"
    parser.add_argument("--protocol", choices=_PROTOCOLS, default="robust", help=meaning)


def read_source(args: argparse.Namespace) -> tuple[Any, dict[str, Any]]:
    """A data set's name or a log, and the options of `load`. A log's account is told."""
    names = "vectorizer", "examples", "any_language", "jobs", "scheduler"
    options = {name: getattr(args, name) for name in names if hasattr(args, name)}
    if is_name(args.source):
        return args.source, options | log_options(args)
    log = sl.read_logs(args.source, **log_options(args))
    print(log.account, file=sys.stderr)
    return log, options


def load_source(args: argparse.Namespace) -> "sl.Dialogues":
    source, options = read_source(args)
    if args.protocol != "robust" and not is_name(source):
        # Naming the protocol's vectorizer now spares a first pass with another.
        options["vectorizer"] = args.vectorizer or sl.Protocol.named(args.protocol).vectorizer
    if outlying := count_outliers(data := load(source, **options)):
        print(f"Left out, {OUTLIERS}: {outlying:,}.", file=sys.stderr)
    return data
