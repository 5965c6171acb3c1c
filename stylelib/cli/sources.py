"""The options of every command that reads a data set or a log."""

import argparse
import sys

import stylelib as sl
from stylelib.cli.log_options import add_log_options, log_options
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
    add_log_options(parser)


def add_protocol(parser: argparse.ArgumentParser) -> None:
    meaning = "`published` reproduces the paper's tables (default: robust)"
    parser.add_argument("--protocol", choices=_PROTOCOLS, default="robust", help=meaning)


def load_source(args: argparse.Namespace) -> "sl.Dialogues":
    """The source's vectors. The account of a log's import goes to standard error."""
    options = {name: getattr(args, name) for name in ("examples", "jobs", "scheduler")}
    if is_name(args.source):
        return load(args.source, args.vectorizer, **options, **log_options(args))
    log = sl.read_logs(args.source, **log_options(args))
    print(log.account, file=sys.stderr)
    # Naming the protocol's vectorizer now spares a first pass with another.
    protocol = sl.Protocol.named(getattr(args, "protocol", "robust"))
    data = load(log, args.vectorizer or protocol.vectorizer, **options)
    if outlying := count_outliers(data):
        print(f"Left out, {OUTLIERS}: {outlying:,}.", file=sys.stderr)
    return data
