"""Altair charts of tidy tables, which draw in a notebook with no network, and parts for others."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
