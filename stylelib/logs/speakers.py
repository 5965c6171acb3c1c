"""Whether a name stands for a user, for the bot, or for neither."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from stylelib.core.errors import StylelibError
from stylelib.logs.account import listed
from stylelib.logs.names import folded, plain
from stylelib.logs.options import Options

_NAMES = {
    "user": """user human customer client visitor participant enduser caller guest member patient
        student learner prompter consumer contact respondent person me you usr inbound incoming
        lead requester""",
    "bot": """bot assistant agent ai chatbot model gpt chatgpt claude gemini bard bing copilot llm
        aiassistant aiagent virtualagent virtualassistant supportagent support operator tutor
        admin machine outbound outgoing agentbot""",
    "other": """system developer tool function ipython observation functioncall functioncalloutput
        toolcall toolresult tooluse toolresponse reasoning thinking""",
}
_USUAL = {name: speaker for speaker, names in _NAMES.items() for name in names.split()}
# What an event's name may hold beside its speaker's, as in `user_message` or `botResponse`.
_SAYING = re.compile(
    "message|msg|response|reply|utterance|uttered|input|output|prompt|query|answer|text|turn|chat"
    "(?!bot|gpt)|said|says|sent|received|from"
)
# Events that can carry a speaker and a text, and yet were not said in the chat.
_NOT_SAID = re.compile(
    "typing|feedback|rating|reaction|(internal|private)?note|error|session(start|end)|slot"
    "|join(ed)?|(channel|group|room|chat|guild|member|user|agent|visitor|participant)+"
    "(join|joined|leave|left|topic|purpose|name|archive|unarchive)|pinned(item|message)"
)
_TRUTH = {"true": True, "yes": True, "y": True, "t": True, "1": True, "10": True}
_TRUTH |= {"false": False, "no": False, "n": False, "f": False, "0": False, "00": False}
_MOST_UNKNOWN = 1000


@lru_cache(maxsize=4096)
def _usual(name: str) -> str | None:
    return _USUAL.get(plain(name)) or _USUAL.get(_SAYING.sub("", plain(name)))


@lru_cache(maxsize=4096)
def is_notice(event: str) -> bool:
    return _NOT_SAID.fullmatch(plain(event)) is not None


def truth(name: str) -> bool | None:
    return _TRUTH.get(plain(name))


class Speakers:
    """Sorts names into `user`, `bot` and `other`, and keeps count of those that it cannot."""

    def __init__(self, options: Options) -> None:
        self._named = {
            folded(name): speaker
            for speaker, names in (
                ("user", options.user),
                ("bot", options.bot),
                ("other", options.ignore),
            )
            for name in names
        }
        self._unheard = {
            folded(name): speaker
            for speaker, names in (("user", options.user), ("bot", options.bot))
            for name in names
        }
        one_side = bool(options.user) != bool(options.bot)
        self._rest = ("bot" if options.user else "user") if one_side else None
        self.unknown: Counter[str] = Counter()
        self._first = ""

    def named(self, name: str) -> str | None:
        """The side that the options give a name."""
        if not self._named:
            return None
        self._unheard.pop(folded(name), None)
        return self._named.get(folded(name))

    def known(self, name: str) -> str | None:
        return self.named(name) or _usual(name)

    def stranger(self, name: str, where: str) -> str | None:
        """The side of a name that we don't know, if the options settle it."""
        if self._rest is None:
            self._first = self._first or where
            if name in self.unknown or len(self.unknown) < _MOST_UNKNOWN:
                self.unknown[name] += 1
        return self._rest

    def require_settled(self, heard: dict[str, list[str]], advice: Callable[[], str]) -> None:
        if self.unknown:
            names = [name for name, _ in self.unknown.most_common()]
            known = "".join(f" Read as {side}: {listed(heard[side], 5)}." for side in heard)
            raise StylelibError(
                f"{self._first}: cannot tell whether these speakers are users or the bot: "
                f"{listed(names, 8)}.{known} {advice()}Name the bot with --bot NAME, and the rest "
                "are users; or use --user NAME, --ignore NAME or --column speaker=NAME."
            )
        for name, side in self._unheard.items():
            # With one side named, a slip of the pen would hand its messages to the other.
            if self._rest or side not in heard:
                found = [name for names in heard.values() for name in names]
                raise StylelibError(
                    f"--{side} names {name!r}, but no speaker is called that. "
                    f"Found: {listed(found) or 'no names'}."
                )
