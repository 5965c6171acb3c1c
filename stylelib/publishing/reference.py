"""The reference pages' text, written from the code at each build so that it cannot go stale."""

import argparse
import textwrap
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from stylelib.publishing.markup import plain

# Docstrings mark code as Markdown does. Types are left out: their aliases would be spelt out.
AUTODOC = {
    "default_role": "literal",
    "add_module_names": False,
    "autodoc_member_order": "bysource",
    "autodoc_preserve_defaults": True,
    "autodoc_typehints": "none",
    "napoleon_use_ivar": True,
}
_NOT_OURS = "tuple, BaseException"


def api(module_name: str) -> str:
    """MyST for each name in a module's `__all__`, with a section for each module among them."""
    module = import_module(module_name)
    inner = [name for name in module.__all__ if isinstance(getattr(module, name), ModuleType)]
    # What the package itself exports is described there, once.
    elsewhere = inner if module_name == "stylelib" else import_module("stylelib").__all__
    names = ", ".join(name for name in module.__all__ if name not in elsewhere)
    options = f"   :members: {names}\n   :undoc-members:\n   :inherited-members: {_NOT_OURS}"
    sections = (f"## {module_name}.{name}\n\n{api(f'{module_name}.{name}')}" for name in inner)
    own = f"```{{eval-rst}}\n.. automodule:: {module_name}\n{options}\n```"
    return "\n\n".join([own, *sections])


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
        parser.formatter_class = lambda prog: argparse.HelpFormatter(prog, width=88)
        usage = textwrap.dedent(parser.format_usage().replace("usage:", " " * 6, 1))
        parts += [f"(command-{name})=\n## stylelib {name}", _help(parser.description)]
        parts += [f"```text\n{usage}```", *_options(parser), _help(parser.epilog or "")]
    return "\n\n".join(parts)
