"""Families of policies by key: for the command line, for sweeps and for saved files."""

import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple, ParamSpec, SupportsFloat

import numpy as np

from stylelib.core.errors import StylelibError, require_choice
from stylelib.policies.core import Policy, chain

P = ParamSpec("P")


class Family(NamedTuple):
    make: Callable[..., Policy]
    values: Mapping[str, tuple[Any, ...]]


FAMILIES: dict[str, Family] = {}


def _plain(name: str, value: object) -> object:
    """A setting as JSON can hold it: NumPy's numbers become Python's."""
    if value is None or isinstance(value, str):
        return value
    if not isinstance(value, SupportsFloat) or np.size(value) != 1:  # type: ignore[arg-type]
        raise StylelibError(f"The setting {name} must be a number or text, not {value!r}.")
    return int(value) if isinstance(value, Integral) else float(value)


def register(
    **values: Iterable[float | str],
) -> Callable[[Callable[P, Policy]], Callable[P, Policy]]:
    """Give a family of policies its function's name as a key, and the values that a sweep tries.

    The family then works wherever ours do: by key, in default sweeps, and in saved controllers.
    A setting is a number or text.
    """

    def decorate(factory: Callable[P, Policy]) -> Callable[P, Policy]:
        key, signature = factory.__name__, inspect.signature(factory)
        if _is_ours(key):
            raise StylelibError(f"{key!r} is one of stylelib's own policies: choose another name.")
        for name in values:
            require_choice(f"parameter of {key}", name, signature.parameters)

        @functools.wraps(factory)
        def make(*args: P.args, **kwargs: P.kwargs) -> Policy:
            policy = factory(*args, **kwargs)
            given = signature.bind(*args, **kwargs)
            given.apply_defaults()
            params = {name: _plain(name, value) for name, value in given.arguments.items()}
            return replace(policy, name=key, params=params, parts=(), registered=(key, policy.step))

        FAMILIES[key] = Family(make, {name: tuple(tried) for name, tried in values.items()})
        return make

    return decorate


def own() -> list[Policy]:
    """Each family that was registered outside stylelib: at its defaults, or else in mid-sweep."""
    found = []
    for key in (key for key in FAMILIES if not _is_ours(key)):
        settings = inspect.signature(FAMILIES[key].make).parameters.values()
        required, swept = any(one.default is one.empty for one in settings), grid(key)
        found.append(swept[len(swept) // 2] if required else build(key, {}))
    return found


def _is_ours(key: str) -> bool:
    return key in FAMILIES and str(FAMILIES[key].make.__module__).startswith("stylelib.")


def build(key: str, params: Mapping[str, Any]) -> Policy:
    require_choice("policy", key, FAMILIES)
    make = FAMILIES[key].make
    for name in params:
        require_choice(f"parameter of {key}", name, inspect.signature(make).parameters)
    return make(**params)


def grid(key: str, /, **values: float | str | Iterable[float | str]) -> list[Policy]:
    """A family at every combination of its registered values, or of the `values` given instead."""
    require_choice("policy", key, FAMILIES)
    tried = {
        name: value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        for name, value in {**FAMILIES[key].values, **values}.items()
    }
    return [
        build(key, dict(zip(tried, combination, strict=True)))
        for combination in itertools.product(*tried.values())
    ]


def parse(spec: "str | Policy") -> Policy:
    """The policy that `KEY[:NAME=VALUE,…]` names. `ema+cap:kappa=0.5` is a chain."""
    if isinstance(spec, Policy):
        return spec
    if not isinstance(spec, str):
        raise StylelibError(f"Expected a policy, such as cap(0.25) or 'cap', not {spec!r}.")
    # A plus before a digit belongs to a number, as in 1e+3.
    parts = [_parse_one(part) for part in re.split(r"\+(?!\d)", spec)]
    return parts[0] if len(parts) == 1 else chain(*parts)


def _parse_one(spec: str) -> Policy:
    key, _, settings = (piece.strip() for piece in spec.partition(":"))
    require_choice("policy", key, FAMILIES)
    declared = inspect.signature(FAMILIES[key].make).parameters.values()
    texts = [one.name for one in declared if str in (type(one.default), one.annotation)]
    params: dict[str, object] = {}
    for setting in settings.split(",") if settings.strip() else ():
        name, _, text = (piece.strip() for piece in setting.partition("="))
        try:
            params[name] = text if name in texts else int(text) if text.isdecimal() else float(text)
        except ValueError:
            raise StylelibError(
                f"Cannot read {setting!r} in the policy {spec!r}: write NAME=NUMBER, as in "
                "hybrid:kappa=0.5,alpha=0.3."
            ) from None
    return build(key, params)


def is_registered(policy: Policy) -> bool:
    """Whether the family of this policy's name made it."""
    return policy.registered == (policy.name, policy.step)


def require_honest_name(policy: Policy) -> None:
    """Refuse a rule of one's own that has a family's name: a file holds the name alone."""
    for part in policy.parts:
        require_honest_name(part)
    if not policy.parts and policy.name in FAMILIES and not is_registered(policy):
        raise StylelibError(
            f"Your own rule is named {policy.name!r}, so it would be loaded as the registered "
            "policy of that name. Rename it, and define it with @stylelib.policies.register()."
        )


def to_dict(policy: Policy) -> dict[str, Any]:
    if policy.parts:
        return {"chain": [to_dict(part) for part in policy.parts]}
    return {"name": policy.name, "params": dict(policy.params)}


def from_dict(document: Mapping[str, Any]) -> Policy:
    if "chain" in document:
        return chain(*map(from_dict, document["chain"]))
    if document["name"] not in FAMILIES:
        raise StylelibError(
            f"The saved policy {document['name']!r} is not known here. Define it with "
            "@stylelib.policies.register() before loading."
        )
    return build(document["name"], document["params"])
