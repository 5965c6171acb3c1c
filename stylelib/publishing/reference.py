"""The reference pages' text, written from the code at each build so that it cannot go stale."""

import argparse
import ast
import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from stylelib.publishing.markup import plain


def api(names: str) -> str:
    """MyST for some of the package's names, such as `replay policies.cap`."""
    paths = [f"stylelib.{name}" for name in names.split()]
    kinds = ["class" if isinstance(resolve_name(path), type) else "function" for path in paths]
    entries = (f".. auto{kind}:: {path}" for kind, path in zip(kinds, paths, strict=True))
    return "\n\n".join(["```{eval-rst}", *entries, "```"])


def signature(_: Any, kind: str, name: str, thing: Any, *__: Any) -> tuple[str, str] | None:
    """A signature as its source spells it. Sphinx would spell out each alias, such as `Array`."""
    if kind not in ("class", "function", "method"):
        return None
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    if kind == "class":
        fields = [ast.unparse(part) for part in node.body if isinstance(part, ast.AnnAssign)]
        node = next((part for part in node.body if getattr(part, "name", "") == "__init__"), None)
        if node is None:
            return f"({', '.join(fields).replace('_: KW_ONLY', '*')})", ""
    node.args.args = [one for one in node.args.args if one.arg not in ("self", "cls")]
    returns = "" if kind == "class" else ast.unparse(node.returns).strip("'")
    return f"({ast.unparse(node.args)})", returns


def _help(text: str) -> str:
    """A command's help as Markdown, in which only what is between backticks is marked up."""
    return "".join(
        f"`{part}`" if odd % 2 else " ".join(map(plain, part.split(" ")))
        for odd, part in enumerate(" ".join(text.split()).split("`"))
    )


def _options(parser: argparse.ArgumentParser) -> Iterator[str]:
    formatter = argparse.HelpFormatter(parser.prog)
    for action in parser._actions:
        if action.dest != "help" and action.help != argparse.SUPPRESS:
            text = formatter._expand_help(action) if action.help else ""
            yield f"`{formatter._format_action_invocation(action)}`\n: {_help(text)}"


def commands(module_name: str) -> str:
    """MyST for each command of a module that has `COMMANDS` and `build_parser`."""
    cli = import_module(module_name)
    (group,) = (a for a in cli.build_parser(list(cli.COMMANDS))._actions if a.dest == "command")
    parts = []
    for name, parser in group.choices.items():
        needed = [a for a in parser._actions if a.required or not a.option_strings]
        formatter = argparse.HelpFormatter(f"{parser.prog} [OPTIONS]", width=88)
        formatter.add_usage(None, needed, [], prefix="")
        usage = formatter.format_help()
        parts += [f"(command-{name})=\n## stylelib {name}", _help(parser.description)]
        parts += [f"```text\n{usage}```", *_options(parser), _help(parser.epilog or "")]
    return "\n\n".join(parts)
