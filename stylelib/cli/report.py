"""`stylelib report`: from an export to one page, and to a controller."""

import argparse
import os
import sys
from pathlib import Path

import stylelib as sl
from stylelib.cli.log_options import log_options
from stylelib.cli.sources import add_source
from stylelib.core.errors import StylelibError, import_extra
from stylelib.core.storage import write_atomic

_LIMITS = {
    "min_stability": "the least stability to accept (default, if no limit is given: 0.95)",
    "min_coherence": "the least coherence with the persona to accept",
    "max_flip_rate": "the largest share of turns that may change register",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", default="report.html", metavar="FILE", help="the page (default: report.html)")
    add("--controller", metavar="FILE", help="also write the persona and the policy, as JSON")
    for name, meaning in _LIMITS.items():
        add(_flag(name), type=float, metavar="X", help=meaning)
    add("--by", metavar="COLUMN", help="compare groups of sessions, as by model")
    add("--quotes", action="store_true", help="let the page hold message text and original keys")
    add_source(parser, "LOG")


def run(args: argparse.Namespace) -> None:
    for module in ("altair", "vl_convert", "mdit_py_plugins", "pygments"):
        import_extra(module, "book")
    _require_writable(args)

    from stylelib.datasets.loading import is_name
    from stylelib.report.document import render
    from stylelib.report.findings import examine

    limits = {name: getattr(args, name) for name in _LIMITS}
    sl.replays.sweeps.given_limits(*limits.values())  # To fail before the log is read
    source, options = args.source, log_options(args)
    if not is_name(source):
        source, options = sl.read_logs(source, **options), {}
        print(source.account, file=sys.stderr)
    options |= {name: getattr(args, name) for name in ("vectorizer", "examples", "jobs")}
    options |= {name: getattr(args, name) for name in ("scheduler", "by", "quotes", "seed")}
    found = examine(source, **limits, **options)
    for name, value in found.groups.hidden.items() if found.groups else ():
        print(f"{name} on the page is {value[:80]!r}.", file=sys.stderr)

    chosen = found.choice is not None and found.choice.policy is not None
    controller = found.controller() if args.controller and chosen else None
    page = render(
        found,
        source=_source_words(args),
        settings=_setting_words(args),
        controller=Path(args.controller).name if controller else None,
    )
    write_atomic(args.out, page.encode(errors="replace"))
    print(found.choice or "With one session, no policy can be recommended.")
    print(f"Wrote {args.out}", file=sys.stderr)
    if args.controller:
        (controller or found.controller()).save(args.controller)
        print(f"Wrote {args.controller}", file=sys.stderr)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _require_writable(args: argparse.Namespace) -> None:
    """Fail now, not after an hour's work, and never write over an input."""
    taken = [Path(name).resolve() for name in (args.source, args.examples) if name]
    for name in (args.out, args.controller):
        if name is None:
            continue
        path = Path(name).resolve()
        if path in taken:
            raise StylelibError(f"{name} is named twice, and would be written over. Pick another.")
        taken.append(path)
        folder = next(parent for parent in (*path.parents, path) if os.path.exists(parent))  # noqa: PTH110
        if os.path.isdir(path) or not (folder.is_dir() and os.access(folder, os.W_OK)):  # noqa: PTH112
            raise StylelibError(f"Cannot write {name}. Name a file in a folder that you can write.")
    if Path(args.out).suffix.lower() not in (".html", ".htm"):
        raise StylelibError(
            f"The report is a web page, so end {args.out} in .html. For a PDF, print the page."
        )


def _source_words(args: argparse.Namespace) -> list[str]:
    """The log and how to read it, for commands on the page: no folder, and no speaker's key."""
    path = Path(args.source)
    words = ["YOUR_LOG" if path.is_dir() or args.source == "-" else path.name]
    for name, value in log_options(args).items():
        if name == "columns":
            words += [word for pair in value.items() for word in ("--column", "=".join(pair))]
        elif isinstance(value, list):
            words += [w for key in value for w in (_flag(name), key if args.quotes else "NAME")]
        elif name != "seed":
            words += [_flag(name)] if value is True else [_flag(name), str(value)]
    return words + (["--seed", str(args.seed)] if args.seed else [])


def _setting_words(args: argparse.Namespace) -> list[str]:
    given = {name: getattr(args, name) for name in (*_LIMITS, "vectorizer", "examples")}
    if args.examples:
        given["examples"] = Path(args.examples).name
    if args.vectorizer and os.sep in args.vectorizer:
        given["vectorizer"] = f"{args.vectorizer.partition(':')[0]}:NAME"
    return [
        w for name, value in given.items() if value is not None for w in (_flag(name), str(value))
    ]
