"""The profile engine: lasting style profiles of users, blended with the agent's personality."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
