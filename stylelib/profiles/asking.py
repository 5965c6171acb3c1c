"""Profiling by a language model: the prompt, and the reading of its answer."""

import json
import re
from collections.abc import Sequence
from dataclasses import fields

from stylelib.core.errors import StylelibError
from stylelib.core.storage import packaged
from stylelib.profiles.profile import Reading, snake_case

QUOTED_BYTES = 300  # Of each message. Thirty then fit a model's default room for a prompt.
LONGEST_ANSWER = 50_000
_FIELDS = [field.name for field in fields(Reading)]

_PROMPT: str = packaged("profiles/wording")["analysis"]


def analysis_prompt(messages: Sequence[str]) -> str:
    return _PROMPT.format(messages="[\n" + ",\n".join(map(_quoted, messages)) + "\n]")


def _quoted(message: str) -> str:
    """A JSON string on one line, which nothing in the message can close."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]", " ", message)
    encoded = text.encode(errors="replace")
    text = encoded[:QUOTED_BYTES].decode(errors="ignore")
    return json.dumps(text + ("…" if encoded[QUOTED_BYTES:] else ""), ensure_ascii=False)


def parse_answer(answer: object) -> Reading:
    """The last JSON object with scores in it: bare, in a code fence or inside prose."""
    if not isinstance(answer, str):
        raise StylelibError(f"The invoker must return text, not {type(answer).__name__}.")
    if len(answer) > LONGEST_ANSWER:
        raise StylelibError(f"The answer is longer than {LONGEST_ANSWER:,} characters.")
    for opening in reversed(list(re.finditer(r'\{\s*"', answer))):
        try:
            found = snake_case(json.JSONDecoder().raw_decode(answer, opening.start())[0])
        except (ValueError, RecursionError):
            continue
        missing = [name for name in _FIELDS if name not in found]
        if missing == _FIELDS:
            continue
        if missing:
            raise StylelibError(f"The answer lacks {', '.join(missing)}.")
        return Reading(**{name: found[name] for name in _FIELDS})
    raise StylelibError("The answer holds no JSON object with scores.")
