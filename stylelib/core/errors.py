"""Our errors and warnings, and the checks that raise them."""

import difflib
import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType
from typing import Any


class StylelibError(ValueError):
    """A problem that the user can mend. The message names the cause and the remedy."""


class DataUnavailableError(StylelibError):
    """Third-party data is not on this machine and could not be fetched."""


class StylelibWarning(UserWarning):
    """A result was computed, but there is a reason to doubt it."""


def warn(message: str, category: type[StylelibWarning] = StylelibWarning) -> None:
    warnings.warn(message, category, stacklevel=3)


def require_choice(what: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a name that is not one of `choices`, and suggest the nearest."""
    known = list(choices)
    if value not in known:
        near = difflib.get_close_matches(str(value), known, n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        options = f"Choose from: {', '.join(known)}." if known else "There is none to choose."
        raise StylelibError(f"Unknown {what} {value!r}.{hint} {options}")


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def require_positive(**values: float) -> None:
    for name, value in values.items():
        if not _is_finite(value) or value <= 0:
            raise StylelibError(f"{name} must be a finite number above 0, not {value!r}.")


def require_between(low: float, high: float, /, **values: float) -> None:
    """Refuse anything but finite numbers from `low` to `high`, both included."""
    for name, value in values.items():
        if not _is_finite(value) or not low <= value <= high:
            span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise StylelibError(f"{name} must be a finite number {span}, not {value!r}.")


def require_count(least: int, /, **values: int) -> None:
    for name, value in values.items():
        if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
            raise StylelibError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def checked(texts: Iterable[str], what: str = "texts") -> Iterator[str]:
    """Each text, or an error if these are not a flat collection of strings."""
    wanted = f"Expected a list of {what}"
    if isinstance(texts, str | bytes):
        raise StylelibError(f"{wanted}, not one text. Put it in a list: [text].")
    # Iterating over a table would give the names of its columns.
    keyed = isinstance(texts, Mapping) and any(isinstance(v, Iterable) for v in texts.values())
    if keyed or getattr(texts, "ndim", 1) != 1 or hasattr(texts, "columns"):
        raise StylelibError(f"{wanted}, not a table. Pass one column of text.")
    try:
        each = iter(texts)
    except TypeError:
        raise StylelibError(f"{wanted}, not {texts!r:.40}.") from None
    for position, text in enumerate(each):
        if not isinstance(text, str):
            raise StylelibError(
                f"{wanted}, but the one at position {position} is {text!r:.40}, not a string. Drop "
                "missing values, or read a table with dtype=str and keep_default_na=False."
            )
        yield text


@contextmanager
def advising_a_copy(who: str) -> Iterator[None]:
    """Turn NumPy's refusal to write into a read-only array into advice."""
    try:
        yield
    except ValueError as error:
        if "read-only" not in str(error):
            raise
        raise StylelibError(
            f"{who} writes into an array that it was given, which others share. Copy it first, as "
            "in `style = last.copy()`, or write `a = a + b` in place of `a += b`."
        ) from error


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise StylelibError(
            f"This needs {error.name or module}, which comes with the `{extra}` extra. "
            f'In a clone of stylelib, run: pip install ".[{extra}]"'
        ) from error


def checked_directions(forbid: object, names: Sequence[str]) -> dict[str, Any]:
    """A copy of a mapping from some of `names` to "higher" or "lower"."""
    if not isinstance(forbid, Mapping | None):
        raise StylelibError(f'forbid must map names to "higher" or "lower", not {forbid!r:.40}.')
    for name, way in (forbid or {}).items():
        require_choice("feature to forbid", name, names)
        require_choice("direction", way, ("higher", "lower"))
    return dict(forbid or {})
