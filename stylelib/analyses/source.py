"""A function as a cell that runs by itself: with its imports, constants and helpers."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, NamedTuple


class Listing(NamedTuple):
    """Source code, and the names of the functions that it defines."""

    code: str
    functions: list[str]


@cache
def _statements(source: str) -> dict[str, ast.stmt]:
    """Each top-level name of a module, in order, with the statement that gives it."""
    found: dict[str, ast.stmt] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            found |= {alias.asname or alias.name: node for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign):
            found |= dict.fromkeys(_names(node.targets[0]), node)
    return found


def _names(node: ast.AST) -> set[str]:
    """The names in a statement, but for a function's own variables and its decorator."""
    if not isinstance(node, ast.FunctionDef):
        return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    parts = [part for top in [node.args, node.returns, *node.body] if top for part in ast.walk(top)]
    names = [part for part in parts if isinstance(part, ast.Name)]
    own = {part.arg for part in parts if isinstance(part, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own


def listing(functions: Sequence[Callable[..., Any]], imported: Collection[str] = ()) -> Listing:
    """Functions of one module, with all that they use of it.

    Helpers that are named in `imported`, or that have a record of their own, are imported instead.
    """
    module, asked = functions[0].__module__, [function.__name__ for function in functions]
    lines = inspect.findsource(inspect.unwrap(functions[0]))[0]
    known = _statements("".join(lines))
    if not known.keys() >= set(asked):
        return Listing("".join(textwrap.dedent(inspect.getsource(f)) for f in functions), asked)
    used, borrowed, todo = set(asked), set(), list(asked)
    while todo:
        for name in _names(known[todo.pop()]) & known.keys() - used:
            node = known[name]
            used.add(name)
            if isinstance(node, ast.FunctionDef) and (node.decorator_list or name in imported):
                borrowed.add(name)
            else:
                todo.append(name)

    head, body = [], []
    for node in dict.fromkeys(known[name] for name in known if name in used - borrowed):
        if isinstance(node, ast.ImportFrom):
            names = ", ".join(ast.unparse(a) for a in node.names if (a.asname or a.name) in used)
            head.append(f"from {node.module} import {names}")
        elif isinstance(node, ast.Import):
            head.append(ast.unparse(node))
        else:
            start = node.lineno - 1
            while lines[start - 1].startswith("#"):
                start -= 1
            gap = "" if isinstance(node, ast.Assign) else "\n"
            body.append(gap + "".join(lines[start : node.end_lineno]))
    head += [f"from {module} import {', '.join(sorted(borrowed))}"] if borrowed else []
    code = "\n".join([*head, "", "".join(body).strip()]).strip()
    return Listing(code, [name for name in used if isinstance(known[name], ast.FunctionDef)])
