"""How keys are written for a reader, and how an interval's columns are named."""

_NAMES = {
    "ema": "EMA",
    "dead_band": "Dead-Band",
    "hybrid_radius": "Hybrid+Radius",
    "hybrid_cache": "Hybrid+Cache",
    "observed": "Real bot",
    "paper's best": "Paper's best",
    "anchored": "Compass, anchored",
    "study": "The study",
    "daily_dialog": "DailyDialog",
    "empathetic_dialogues": "EmpatheticDialogues",
    "persona_chat": "Persona-Chat",
    "blended_skill_talk": "Blended Skill Talk",
    "duo": "DUO",
    "lsm": "LSM",
    "synchrony_embedding": "Embedding synchrony",
    "humor_tolerance": "Humour tolerance",
}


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
