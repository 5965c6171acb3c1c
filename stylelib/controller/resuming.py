"""What a saved chat says of where it began, for a controller that may have changed since."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stylelib.controller.config import Config
from stylelib.core.dialogue import VectorizerId, find_feature
from stylelib.core.errors import StylelibError, warn
from stylelib.core.geometry import norm
from stylelib.core.space import StyleSpace
from stylelib.vectorizers.registry import as_fitted

# A home that has moved by more standard deviations than this is a new persona, not a new fit.
_SAME_PERSONA = 0.25


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


def scaler_of(space: StyleSpace) -> str:
    return digest(repr([space.mean.tolist(), space.scale.tolist()]))


def space_of(saved: Mapping[str, Any], controller: Config) -> StyleSpace | None:
    """The space that a chat was saved in, with its home as the persona, if that can be known."""
    space, made_by = controller.space, VectorizerId(**saved["vectorizer"])
    if made_by != space.vectorizer and not as_fitted(controller.vectorizer, made_by):
        raise StylelibError(
            f"This chat was saved under another vectorizer ({made_by.name}, version "
            f"{made_by.version}). Resume it with that, or begin again with start()."
        )
    home = array_like(space.home, saved["home"][0])
    if saved["scaler"] == scaler_of(space):
        return replace(space, persona=home, home=home)
    if "mean" in saved:
        return StyleSpace(made_by, saved["mean"], saved["scale"], home, home, space.features)
    warn("This chat does not say how its space was scaled, so its style starts from the persona.")
    return None


def has_same_persona(begun: StyleSpace, space: StyleSpace) -> bool:
    apart = space.standardise(begun.to_raw(begun.home)) - space.home
    if begun.vectorizer != space.vectorizer:  # Their scales of informality are not the same.
        apart[find_feature("informality", space.features)] = 0
    return bool(norm(apart) <= _SAME_PERSONA)


def array_like(template: Any, saved: Any) -> Any:
    """A saved array with the shape and type of `template`."""
    array = np.array(saved, dtype=template.dtype)
    if array.shape != template.shape or not np.isfinite(array).all():
        raise ValueError(f"it should have finite numbers in the shape {template.shape}")
    return array


def hashes(saved: Any) -> set[str]:
    if not isinstance(saved, list) or not all(isinstance(each, str) for each in saved):
        raise ValueError("its `seen` and `keys` should be lists of text")
    return set(saved)
