"""Replay: policies run over logged turns. These are the parts from which to build an analysis."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
