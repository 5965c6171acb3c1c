"""`stylelib replay`."""

import argparse

import stylelib as sl
from stylelib.cli.output import add_format, emit
from stylelib.cli.sources import add_protocol, add_source, load_source
from stylelib.core.digits import written
from stylelib.core.errors import StylelibError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_protocol(parser)
    parser.add_argument(
        "--policy",
        action="append",
        metavar="KEY[:NAME=VALUE,…]",
        help="a policy, such as cap:kappa=0.5; repeat for more (default: the paper's eight, "
        "and a plugin's)",
    )
    parser.add_argument(
        "--metric", action="append", metavar="NAME", help="repeat for more (default: all)"
    )
    level = parser.add_mutually_exclusive_group().add_argument
    meaning = "turn each policy to this {}, and compare it with the first, person by person"
    level("--at-stability", type=float, metavar="X", help=meaning.format("stability"))
    level("--at-churn", type=float, metavar="X", help=meaning.format("churn of the prompt"))
    add_format(parser)
    add_source(parser)


def run(args: argparse.Namespace) -> None:
    usual = [*sl.policies.paper(), *sl.policies.own()]
    policies = [sl.policies.parse(spec) for spec in args.policy or usual]
    options = {"protocol": args.protocol} | ({"metrics": args.metric} if args.metric else {})
    if args.at_stability is None and args.at_churn is None:
        table = sl.replay(load_source(args), policies, **options).summary(seed=args.seed)
        return emit(table, args.format, narrow=True)
    if len(args.policy or ()) < 2:
        raise StylelibError("Name the policies to compare, as in --policy cap --policy compass.")
    options |= {"stability": args.at_stability, "prompt_churn": args.at_churn, "seed": args.seed}
    table = sl.matched(load_source(args), args.policy, **options)
    if args.format == "table":  # The gains' intervals are the point, so they alone are shown.
        gains = table.filter(regex="_gain$")
        table = table.assign(**{name: written(table, name) for name in gains})
    return emit(table, args.format, narrow=True)
