"""`stylelib scores`: a row for each conversation."""

import argparse

import stylelib as sl
from stylelib.cli.output import add_format, emit
from stylelib.cli.sources import add_source, read_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)
    add_source(parser, "LOG")


def run(args: argparse.Namespace) -> None:
    source, options = read_source(args)
    emit(sl.scores(source, **options), args.format)
