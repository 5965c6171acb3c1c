"""`stylelib frontier`."""

import argparse

import stylelib as sl
from stylelib.cli.output import add_format, emit
from stylelib.cli.sources import add_protocol, add_source, load_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_protocol(parser)
    add_format(parser)
    add_source(parser)


def run(args: argparse.Namespace) -> None:
    emit(sl.sweep(load_source(args), protocol=args.protocol), args.format)
