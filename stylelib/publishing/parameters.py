"""A chapter's parameters: reading what its cell declares, and checking values."""

import ast
import difflib
import math
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any

from stylelib.core.errors import StylelibError, require_between, require_choice, require_positive

Value = str | int | float | bool
Allowed = tuple[float, float] | Sequence[str]

_KINDS: dict[type, tuple[type, str]] = {
    str: (str, "text"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool, "True or False"),
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# A name that several chapters share means the same in each.
_FLOATS = ("kappa", "radius", "alpha", "epsilon")
_SHARED: dict[str, Allowed] = {
    "protocol": ("published", "robust"),
    "alpha": (0, 1),
    "epsilon": (0, math.inf),
    "seed": (0, math.inf),
    "resamples": (10, 100_000),
}


def check(name: str, value: Any, kind: Any = None, allowed: Allowed | None = None) -> None:
    """Refuse a value that is not of the declared `kind`, or is outside what is `allowed`."""
    wanted, words = _KINDS.get(kind, (object, ""))
    if not isinstance(value, wanted) or (kind in (int, float) and isinstance(value, bool)):
        # By now plain papermill has made 7 of 007, and the zeros cannot be had back.
        remedy = f" Put it in quotes, or under plain papermill use `-r {name} VALUE`."
        raise StylelibError(f"{name} must be {words}, not {value!r}.{remedy * (kind is str)}")
    allowed = allowed or _SHARED.get(name)
    named: dict[str, Any] = {name: value}
    if allowed and isinstance(allowed[0], str):
        require_choice(name, value, map(str, allowed))
    elif allowed:
        require_between(float(allowed[0]), float(allowed[1]), **named)
    elif name in ("kappa", "radius"):
        require_positive(**named)
    elif name == "dataset" and value == "":
        raise StylelibError("dataset is empty. Give a data set's name or a log's path.")
    elif isinstance(value, float) and not math.isfinite(value):
        raise StylelibError(f"{name} must be a finite number, not {value!r}.")


def parsed(name: str, text: str, kind: type) -> Value:
    """A value from the command line as its declared type, checked."""
    try:
        value: Value = _TRUTH[text.strip().lower()] if kind is bool else kind(text)
    except (KeyError, TypeError, ValueError):
        value = text
    check(name, value, kind)
    return value


def meant(name: str, parameters: Collection[str]) -> str | None:
    """The parameter that another name is probably a slip for, if there is one."""
    near = difflib.get_close_matches(name.lower(), parameters, n=1, cutoff=0.7)
    return near[0] if near else None


def _assignments(source: str) -> list[tuple[str, ast.Assign | ast.AnnAssign]]:
    # IPython's own lines, such as `%time`, are not Python.
    lines = (line for line in source.splitlines() if not line.lstrip().startswith(("%", "!")))
    try:
        statements = ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        raise StylelibError(f"The parameters cell is not valid Python: {error}.") from error
    return [
        (ast.unparse(line.target if isinstance(line, ast.AnnAssign) else line.targets[0]), line)
        for line in statements
        if isinstance(line, ast.Assign | ast.AnnAssign)
    ]


def declared(source: str) -> dict[str, type]:
    """The type of each name that a cell sets. One with no type has its name's, or its value's."""
    by_name, found = {kind.__name__: kind for kind in _KINDS}, {}
    for name, line in _assignments(source):
        if isinstance(line, ast.AnnAssign):
            kind = ast.unparse(line.annotation)
            require_choice(f"type for the parameter {name},", kind, by_name)
            found[name] = by_name[kind]
        elif isinstance(line.value, ast.Constant) and name not in _FLOATS:
            found.setdefault(name, type(line.value.value))
        else:
            found.setdefault(name, float)
    return found


def injected(source: str) -> dict[str, Value]:
    """The values in the cell that papermill adds to a notebook that it runs."""
    try:
        return {name: ast.literal_eval(line.value or "") for name, line in _assignments(source)}
    except ValueError as error:
        raise StylelibError(
            "The cell of injected parameters may hold plain values only."
        ) from error
