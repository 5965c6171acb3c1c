"""Policies: rules that choose the bot's next style from the user's."""

import lazy_loader

from stylelib.policies import beyond, classic  # noqa: F401 (they register their families)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
