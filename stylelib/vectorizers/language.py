"""Noticing input that is not English, for which the features mean little."""

import re
from collections.abc import Sequence

from stylelib.core.errors import warn
from stylelib.vectorizers.function_words import is_function_word
from stylelib.vectorizers.prose import prose

_SAMPLE = 200
_WARN_AT = 0.3
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
# Common words of Spanish, Portuguese, French, Italian, German and Dutch, without their accents.
_FOREIGN = frozenset(
    """
    el la los las una que de del y es por para con como muy pero estoy estas esta hola gracias
    nao um uma voce eu com muito obrigado le les des un une est et je tu vous nous pas avec pour
    suis tres bien bonjour merci il che di non sono grazie ciao molto der das und ist ich nicht
    ein eine du sie mit wie es dir geht danke het een ik niet en zijn se su mi te""".split()
)


def looks_foreign(text: str) -> bool | None:
    """Whether a text seems not to be English. None when it is too short to tell."""
    words = _WORD.findall(prose(text[:500]).lower())
    letters = "".join(words)
    latin = len(letters.encode("ascii", errors="ignore"))
    if len(letters) >= 4 and latin < len(letters) / 2:
        return True
    if len(words) < 3:
        return None
    foreign = sum(map(_FOREIGN.__contains__, words))
    if foreign >= 2:
        return foreign > sum(map(is_function_word, words))
    # In any other language, the sign is a run of words with no English grammar in it.
    return len(set(words)) >= 8 and not any(map(is_function_word, words))


class LanguageCheck:
    """Judges a sample of each batch that it sees, and warns once at the end."""

    def __init__(self) -> None:
        self._foreign = self._judged = 0.0

    def see(self, texts: Sequence[str]) -> None:
        # An odd step, since turns alternate between two speakers.
        step = len(texts) // _SAMPLE | 1
        for verdict in map(looks_foreign, texts[::step]):
            if verdict is not None:
                self._foreign += step * verdict
                self._judged += step

    def conclude(self) -> None:
        if self._judged and self._foreign / self._judged >= _WARN_AT:
            warn(
                f"About {self._foreign / self._judged:.0%} of the text does not look like English. "
                "The style features are for English, and mean little for that part: leave it out."
            )
