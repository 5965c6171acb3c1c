"""The command line. A command is a module here, with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from stylelib import __version__
from stylelib.core.errors import StylelibError

COMMANDS = {
    "book": "execute the chapters and build the site",
    "run": "execute one chapter, to a notebook or a page",
    "gather": "stack a table from executed chapters, with their parameters",
    "replay": "replay a data set or a log under some policies",
    "scores": "score each conversation, for a statistics package",
    "frontier": "sweep every policy's parameters",
    "vectorize": "print the eight style features of each line of text",
    "claims": "check the paper's claims",
    "convert": "print a log as JSON Lines",
    "report": "write one page on your own logs",
    "loop": "replay users' turns through a language model",
    "chat": "talk to a language model under a policy",
    "data": "list and fetch data sets",
    "init": "copy the book's sources into a folder",
}


def build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the options of `commands` alone: importing them all would be slow."""
    parser = argparse.ArgumentParser(
        prog="stylelib", description="Measure and bound how far a chatbot adapts its style."
    )
    parser.add_argument("--version", action="version", version=f"stylelib {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        # No abbreviations: each would be a flag to keep working when another is added.
        subparser = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
        )
        if name in commands:
            import_module(f"stylelib.cli.{name}").add_arguments(subparser)
            meaning = "a Python file that registers policies, metrics or features of your own"
            subparser.add_argument("--plugin", metavar="FILE", help=meaning)
    return parser


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _settings_joined(arguments: Sequence[str]) -> list[str]:
    """The arguments with each `-p NAME VALUE` as `-p NAME=VALUE`: argparse can take only one."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-2:-1] == ["-p"] and "=" not in joined[-1]:
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _settings_joined(sys.argv[1:] if argv is None else argv)
    if argv is None:  # The process is ours. An orderly exit stops its workers and kernels too.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
        atexit.register(gc.freeze)  # A last search for garbage would only delay the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has emoji.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            args = build_parser(arguments[:1]).parse_args(arguments)
            if args.plugin is not None:
                import_module("stylelib.plugins").load_plugin(args.plugin)
            status: int | None = import_module(f"stylelib.cli.{args.command}").run(args)
            sys.stdout.flush()
    except StylelibError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again on exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141  # The reader, such as `head`, has had enough.
        print(f"error: Cannot go on: {error}.", file=sys.stderr)
        return 2
    return status or 0
