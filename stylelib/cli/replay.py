"""`stylelib replay`."""

import argparse

import stylelib as sl
from stylelib.cli.output import add_format, emit
from stylelib.cli.sources import add_protocol, add_source, load_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_protocol(parser)
    parser.add_argument(
        "--policy",
        action="append",
        metavar="KEY[:NAME=VALUE,…]",
        help="a policy, such as cap:kappa=0.5; repeat for more (default: the paper's eight)",
    )
    add_format(parser)
    add_source(parser)


def run(args: argparse.Namespace) -> None:
    policies = [sl.policies.parse(spec) for spec in args.policy] if args.policy else None
    summary = sl.replay(load_source(args), policies, protocol=args.protocol).summary(seed=args.seed)
    emit(summary, args.format, narrow=True)
