"""The standardised space in which policies move, with the persona's place in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakSet

import numpy as np

from stylelib.core import storage
from stylelib.core.dialogue import FEATURES, FIRST_DEFAULT, VectorizerId
from stylelib.core.errors import StylelibError, warn
from stylelib.core.geometry import Array

FORMAT_VERSION = 1
_ARRAYS = ("mean", "scale", "persona", "home")
_ADVISED: "WeakSet[StyleSpace]" = WeakSet()


def _rows(raw: Array, features: Sequence[str], what: str) -> Array:
    rows = np.asarray(raw, dtype=float)
    if rows.ndim != 2 or rows.shape[1] != len(features) or not len(rows):
        raise StylelibError(
            f"{what} needs one or more rows of {len(features)} features, not shape {rows.shape}. "
            "Give other features' names to StyleSpace.fit, as `features=`."
        )
    return rows


def _mean_and_scale(rows: Array) -> tuple[Array, Array]:
    """What scikit-learn's `StandardScaler` gives, which takes a second to import.

    It must be the same to the last bit, since the paper's persona is this sum's rounding error.
    """
    rows, count = np.asfortranarray(rows), len(rows)  # Sums run down contiguous columns
    mean = rows.mean(axis=0)
    apart = rows - mean
    variance = ((apart**2).sum(axis=0) - apart.sum(axis=0) ** 2 / count) / count
    rounding = count * np.finfo(float).eps
    varies = variance > rounding * variance + (rounding * mean) ** 2
    return mean, np.sqrt(np.where(varies, variance, 1))


@dataclass(frozen=True, eq=False)
class StyleSpace(storage.Stored):
    """Turns raw features into z-scores, and places the persona and home among them.

    Attributes:
        vectorizer: The name and version of the vectorizer whose features these are.
        mean: Each raw feature's mean.
        scale: Each raw feature's standard deviation, or 1 where that is 0.
        persona: The style that coherence is measured against, standardised.
        home: The style that policies start from, standardised.
        features: The name of each feature, in order.
    """

    vectorizer: VectorizerId
    mean: Array
    scale: Array
    persona: Array
    home: Array
    features: tuple[str, ...] = FEATURES

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", tuple(map(str, self.features)))
        count = len(set(self.features))
        for name in _ARRAYS:
            values = np.array(getattr(self, name), dtype=float)
            if values.shape != (count,) or not np.isfinite(values).all():
                raise StylelibError(f"A space's {name} must be {count} finite numbers.")
            values.flags.writeable = False
            object.__setattr__(self, name, values)
        if (self.scale <= 0).any():
            raise StylelibError("A space's scale must be above 0 for every feature.")

    @classmethod
    def fit(
        cls, raw: Array, vectorizer: VectorizerId, features: Sequence[str] = FEATURES
    ) -> "StyleSpace":
        """The space of these raw vectors. Persona and home are its origin until `with_persona`."""
        mean, scale = _mean_and_scale(_rows(raw, features, "Fitting a space"))
        origin = np.zeros(len(features))
        return cls(VectorizerId(*vectorizer), mean, scale, origin, origin, tuple(features))

    def with_persona(self, raw: Array) -> "StyleSpace":
        """The same space, with persona and home at the mean of these raw vectors."""
        persona = self.standardise(_rows(raw, self.features, "A persona").mean(axis=0))
        return replace(self, persona=persona, home=persona)

    def standardise(self, raw: Array) -> Array:
        return (raw - self.mean) / self.scale

    def to_raw(self, styles: Array) -> Array:
        return styles * self.scale + self.mean

    def require(self, vectorizer: VectorizerId, features: tuple[str, ...] | None = None) -> None:
        """Refuse vectors from any vectorizer but the one that this space was fitted with."""
        ours = self.vectorizer
        if vectorizer != ours:
            other = "another version" if vectorizer.name == ours.name else "another vectorizer"
            earlier = f" Or give vectorizer={ours.spec!r}." if ours == FIRST_DEFAULT else ""
            raise StylelibError(
                f"This space was fitted with the vectorizer {ours.name!r}, version {ours.version}, "
                f"but the vectors are from {other}: {vectorizer.name!r}, version "
                f"{vectorizer.version}. Refit it from the same text, with `stylelib report`, "
                f"Controller.from_examples or StyleSpace.fit.{earlier}"
            )
        if features and features != self.features:
            raise StylelibError(f"The space's features must be, in order: {', '.join(features)}.")
        if ours == FIRST_DEFAULT:
            self.advise_refit()

    def advise_refit(self) -> None:
        """Say, once for each space, that it measures with the first informality model."""
        if self not in _ADVISED:
            _ADVISED.add(self)
            warn(
                "This was stored under version 1 of the informality measure, which takes short or "
                "plain chat for casual, and it goes on under that. To move to today's, fit the "
                "space again, with Controller.from_examples, `stylelib report` or Protocol().fit, "
                "and begin new chats with start()."
            )

    def to_dict(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).tolist() for name in _ARRAYS}
        body = {"vectorizer": self.vectorizer._asdict(), "features": list(self.features), **arrays}
        return storage.stamp("space", FORMAT_VERSION, body)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "StyleSpace":
        with storage.opened("space", FORMAT_VERSION, document) as saved:
            fields = (saved[name] for name in (*_ARRAYS, "features"))
            return cls(VectorizerId(**saved["vectorizer"]), *fields)
