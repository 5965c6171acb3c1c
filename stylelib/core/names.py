"""How keys are written for a reader, and how an interval's columns are named."""

from stylelib.core.storage import packaged

_NAMES: dict[str, str] = packaged("core/names")["labels"]
# Starts the name of a column that serves a drawing, and is left out of its download.
HELPER = "__"


def label(key: object) -> str:
    """How a policy, a data set or a column is written for a reader."""
    text = str(key)
    if text in _NAMES:
        return _NAMES[text]
    if "+" in text and all(part.isidentifier() for part in text.split("+")):
        return "+".join(map(label, text.split("+")))
    if "__" in text:  # A FeatureUnion's prefix
        return ": ".join(map(label, text.split("__")))
    is_key = text.isidentifier() and text.islower()
    return text.replace("_", " ").capitalize() if is_key else text


def with_ends(*columns: str) -> list[str]:
    """Each column, and those of its interval."""
    return [column + end for column in columns for end in ("", "_low", "_high")]
