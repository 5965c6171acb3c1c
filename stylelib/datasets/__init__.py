"""The study, the public corpora and your own logs, in the one shape that replay reads."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
