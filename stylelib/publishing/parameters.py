"""A chapter's parameters: reading the typed cell, and checking values against it."""

import ast
import difflib
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real

from stylelib.core.errors import StylelibError, require_between, require_choice, require_positive

Value = str | int | float | bool
Range = tuple[float, float] | Sequence[str]

_KINDS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
_INJECTED = "# Parameters\n"  # How papermill begins the cell that it adds
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

# A name that several chapters share means the same in each.
_SHARED_KINDS = {
    "dataset": "str",
    **dict.fromkeys(("kappa", "radius", "alpha", "epsilon"), "float"),
}
_SHARED_CHOICES = {"protocol": ("published", "robust")}
_SHARED_CHECKS: dict[str, Callable[..., None]] = {
    "kappa": require_positive,
    "radius": require_positive,
    "alpha": partial(require_between, 0, 1),
    "epsilon": partial(require_between, 0, math.inf),
    "seed": partial(require_between, 0, math.inf),
    "resamples": partial(require_between, 10, 100_000),
}


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell: `name: kind = default  # description`, or `name = default`."""

    name: str
    kind: str
    description: str

    def check(self, given: object, allowed: Range | None = None) -> Value:
        """`given` as the declared type, if it is in range. Text is parsed."""
        value = self._typed(given)
        allowed = allowed or _SHARED_CHOICES.get(self.name)
        if allowed and isinstance(allowed[0], str):
            require_choice(self.name, value, map(str, allowed))
        elif isinstance(value, str):
            if self.name == "dataset" and not value.strip():
                raise StylelibError("dataset is empty. Give a data set's name or a log's path.")
        elif allowed:
            require_between(float(allowed[0]), float(allowed[1]), **{self.name: value})
        elif self.name in _SHARED_CHECKS:
            _SHARED_CHECKS[self.name](**{self.name: value})
        elif isinstance(value, float) and not math.isfinite(value):
            raise StylelibError(f"{self.name} must be a finite number, not {value!r}.")
        return value

    def _typed(self, given: object) -> Value:
        remedy = ""
        if self.kind == "str":
            if isinstance(given, str):
                return given
            # By now papermill has made 7 of 007, and the zeros cannot be had back.
            remedy = f" Put it in quotes, or under plain papermill use `-r {self.name} VALUE`."
        elif self.kind == "bool":
            if (word := str(given).strip().lower()) in _TRUTH:
                return _TRUTH[word]
        elif not isinstance(given, bool):
            try:
                if self.kind == "float" and isinstance(given, str | Real):
                    return float(given)
                if isinstance(given, str | Integral):
                    return int(given)
            except (ValueError, OverflowError):
                pass
        raise StylelibError(f"{self.name} must be {_KINDS[self.kind]}, not {given!r}.{remedy}")


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return []


def _assignments(source: str) -> dict[str, ast.Assign | ast.AnnAssign]:
    """Each name that a cell sets, with the line that declares its type, or else its first."""
    found: dict[str, ast.Assign | ast.AnnAssign] = {}
    for line in _statements(source):
        if isinstance(line, ast.AnnAssign):
            found[ast.unparse(line.target)] = line
        elif isinstance(line, ast.Assign):
            found.setdefault(ast.unparse(line.targets[0]), line)
    return {name: line for name, line in found.items() if name.isidentifier()}


def declared(source: str) -> dict[str, Parameter]:
    """The parameters that a cell declares. One with no type has its name's, or its value's."""
    lines = source.encode().splitlines()  # Python's column offsets count bytes.
    found = {}
    for name, line in _assignments(source).items():
        if isinstance(line, ast.AnnAssign):
            kind = ast.unparse(line.annotation)
        else:
            value = line.value.value if isinstance(line.value, ast.Constant) else 0.0
            kind = _SHARED_KINDS.get(name, type(value).__name__)
        require_choice(f"type for the parameter {name},", kind, _KINDS)
        rest = lines[(line.end_lineno or line.lineno) - 1][line.end_col_offset :].decode()
        found[name] = Parameter(name, kind, rest.partition("#")[2].strip())
    return found


def _is_like(name: str, names: Collection[str]) -> bool:
    return bool(difflib.get_close_matches(name, names, cutoff=0.75))


def _is_parameters_cell(source: str, needed: Collection[str]) -> bool:
    """A kernel cannot see a cell's tags, but it can see its shape, and which names it sets."""
    kinds = {type(line) for line in _statements(source)} - {ast.Import, ast.ImportFrom}
    if source.startswith(_INJECTED) or not kinds <= {ast.AnnAssign, ast.Assign}:
        return False
    if not needed:
        return ast.AnnAssign in kinds and "#" in source
    values = [key for key, line in _assignments(source).items() if type(line.value) is not ast.Call]
    return 2 * sum(_is_like(name, values) for name in needed) > len(needed)


def from_history(
    cells: Sequence[str], needed: Collection[str] = (), earlier: Collection[str] = ()
) -> dict[str, Parameter]:
    """The parameters of a running notebook, from the sources of the cells that it has run.

    A misspelt name is refused, in that cell or in the one that papermill injects after it. The
    right spellings are the names `needed`, or else those that an `earlier` run in this kernel had.
    """
    found = [at for at, cell in enumerate(cells) if _is_parameters_cell(cell, needed)] or [0]
    own, *later = cells[found[-1] :] or [""]
    parameters, lines = declared(own), _assignments(own)
    typed = [name for name, line in lines.items() if isinstance(line, ast.AnnAssign)]
    right = needed or [name for name in earlier if name not in parameters]
    for name in [name for name in parameters if name not in right]:
        if _is_like(name, right):
            require_choice("parameter", name, right)
        elif name not in typed and _is_like(name, typed):
            require_choice("parameter", name, typed)
    if lacking := [name for name in needed if name not in parameters]:
        raise StylelibError(f"The parameters cell must set {lacking[0]}. Put its line back.")
    for name in _assignments("\n".join(cell for cell in later if cell.startswith(_INJECTED))):
        require_choice("parameter", name, parameters)
    return parameters


def checked(
    parameters: Mapping[str, Parameter], given: Mapping[str, object], ranges: Mapping[str, Range]
) -> dict[str, Value]:
    """Each parameter's value in `given`, typed and in range."""
    for name in ranges:
        require_choice("parameter", name, parameters)
    return {name: one.check(given.get(name), ranges.get(name)) for name, one in parameters.items()}
