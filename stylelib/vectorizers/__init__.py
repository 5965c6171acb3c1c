"""From text to raw style features: the paper's eight, or any of your own.

Importing this package is cheap: scikit-learn and spaCy load with the first vectorizer.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
