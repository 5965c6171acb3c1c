"""A saved chat, taken up under a controller that may have changed since."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stylelib.controller.chat import Chat, scaler_of
from stylelib.controller.config import Config
from stylelib.core import storage
from stylelib.core.dialogue import VectorizerId, find_feature
from stylelib.core.errors import StylelibError, require_count, warn
from stylelib.core.geometry import Array, norm
from stylelib.core.space import StyleSpace
from stylelib.policies.core import State
from stylelib.vectorizers.registry import as_fitted

# A home that has moved by more standard deviations than this is a new persona, not a new fit.
_SAME_PERSONA = 0.25


def resumed(controller: Config, document: Any) -> Chat:
    with storage.opened("chat", 1, document) as saved:
        begun = _space_of(saved, controller)
        goes_on = begun is not None and _has_same_persona(begun, controller.space)
        if begun and goes_on and begun.vectorizer != controller.space.vectorizer:
            controller = replace(controller, space=begun)
        chat = Chat(controller)
        # A saved chat may lack the fields that are read with `get`.
        chat.turns, chat.calm = saved["turns"], saved.get("calm", 0)
        chat._signs = [float(points) for points in saved.get("signs", [])]
        require_count(0, turns=chat.turns, calm=chat.calm)
        chat.delta, chat._foreign = str(saved["delta"]), bool(saved.get("foreign"))
        chat._seen, chat._keys = _hashes(saved["seen"]), _hashes(saved.get("keys", []))
        # Otherwise its style starts again from the persona.
        if begun and goes_on:
            _restore_styles(chat, saved, begun)
    return chat


def _space_of(saved: Mapping[str, Any], controller: Config) -> StyleSpace | None:
    """The space that a chat was saved in, with its home as the persona, if that can be known."""
    space, made_by = controller.space, VectorizerId(**saved["vectorizer"])
    if made_by != space.vectorizer and not as_fitted(controller.vectorizer, made_by):
        raise StylelibError(
            f"This chat was saved under another vectorizer ({made_by.name}, version "
            f"{made_by.version}). Resume it with that, or begin again with start()."
        )
    home = _array_like(space.home, saved["home"][0])
    if saved["scaler"] == scaler_of(space):
        return replace(space, persona=home, home=home)
    if "mean" in saved:
        return StyleSpace(made_by, saved["mean"], saved["scale"], home, home, space.features)
    warn("This chat does not say how its space was scaled, so its style starts from the persona.")
    return None


def _has_same_persona(begun: StyleSpace, space: StyleSpace) -> bool:
    apart = space.standardise(begun.to_raw(begun.home)) - space.home
    if begun.vectorizer != space.vectorizer:  # Their scales of informality are not the same.
        apart[find_feature("informality", space.features)] = 0
    return bool(norm(apart) <= _SAME_PERSONA)


def _restore_styles(chat: Chat, saved: Mapping[str, Any], begun: StyleSpace) -> None:
    space, policy = chat.controller.space, chat.controller.policy
    refitted = scaler_of(begun) != scaler_of(space)

    def here(values: Any) -> Array:
        style: Array = _array_like(space.mean, values)
        return space.standardise(begun.to_raw(style)) if refitted else style

    style, target = here(saved["style"][0])[None], here(saved["target"])
    if saved["realised"] is not None:
        chat.realised = here(saved["realised"])
    if saved["levels"] is None:  # No message has come since it started from the persona.
        return
    chat.target, chat.levels = target, _array_like(space.mean.astype(np.int8), saved["levels"])
    chat._recent = np.vstack([chat._recent, *map(here, saved["recent"])])
    chat.user = here(saved.get("user") or saved["recent"][-1])
    # Another policy's memory, or one in other units, starts again from the present style.
    memory = policy.remember(style)
    shapes = {name: np.shape(kept) for name, kept in saved["memory"].items()}
    if not refitted and shapes == {name: kept.shape for name, kept in memory.items()}:
        memory = {name: _array_like(kept, saved["memory"][name]) for name, kept in memory.items()}
    chat._state = State(space.home[None], style, memory)


def _array_like(template: Any, saved: Any) -> Any:
    """A saved array with the shape and type of `template`."""
    array = np.array(saved, dtype=template.dtype)
    if array.shape != template.shape or not np.isfinite(array).all():
        raise ValueError(f"it should have finite numbers in the shape {template.shape}")
    return array


def _hashes(saved: Any) -> set[str]:
    if not isinstance(saved, list) or not all(isinstance(each, str) for each in saved):
        raise ValueError("its `seen` and `keys` should be lists of text")
    return set(saved)
