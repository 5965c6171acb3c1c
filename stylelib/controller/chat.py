"""The state of one conversation."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from stylelib.controller.steering import PARROT, echo
from stylelib.core import storage
from stylelib.core.dialogue import REVISION, VectorizerId, utterance_key
from stylelib.core.errors import StylelibError, require_count
from stylelib.core.geometry import Array
from stylelib.core.thinking import without_thinking
from stylelib.policies.core import State, Turn, advance
from stylelib.policies.registry import is_registered
from stylelib.prompts import Levels

if TYPE_CHECKING:
    from stylelib.controller.config import Controller


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


def _require_text(what: str, text: object) -> None:
    if not isinstance(text, str):
        raise StylelibError(f"{what} must be a string, not {type(text).__name__}.")


def _like(template: Any, saved: Any) -> Any:
    """A saved array with the shape and type of `template`."""
    array = np.array(saved, dtype=template.dtype)
    if array.shape != template.shape or not np.isfinite(array).all():
        raise ValueError(f"it should have finite numbers in the shape {template.shape}")
    return array


class Chat:
    """One conversation under a controller. Get one from `Controller.start` or `resume`.

    It keeps numbers and short hashes, and no message. Styles are standardised.

    Attributes:
        turns: How many of the user's messages it has seen.
        target: The style that the policy asks for now; home before the first turn.
        realised: The style of the reply to the latest message, once that is recorded.
        levels: The level of each instruction slot in the latest prompt.
        delta: The latest prompt's instructions on style.
    """

    def __init__(self, controller: "Controller") -> None:
        self.controller = controller
        self.turns = 0
        self.target: Array = controller.space.home
        self.realised: Array | None = None
        self.levels: Levels | None = None
        self.delta = ""
        self._state = controller.policy.start(controller.space.home[None])
        self._recent: Array = np.empty((0, len(self.target)))
        self._seen: set[str] = set()

    @property
    def user(self) -> Array | None:
        """The style of the user's latest message."""
        return self._recent[-1] if self.turns else None

    def prompt(self, message: str) -> str:
        """Take the user's message, and give the system prompt for the reply."""
        _require_text("A message", message)
        settings, wording = self.controller, self.controller.prompt_map
        recent = np.concatenate([self._recent, settings.measure([message])])[-settings.window :]
        key = _digest(utterance_key(message))
        turn = Turn(recent.mean(axis=0, keepdims=True), np.array([key in self._seen]))
        state = advance(settings.policy, self._state, turn)
        target = state.style[0]
        levels = wording.levels(target, self.levels)
        self.delta = self._word(target, levels)
        self._state, self._recent, self.levels = state, recent, levels
        self.target, self.realised = target, None
        self._seen.add(key)
        self.turns += 1
        return "\n\n".join(filter(None, [settings.base_prompt, self.delta]))

    def _word(self, target: Array, levels: Levels) -> str:
        steering, wording = self.controller.steering, self.controller.prompt_map
        if self.controller.policy.name == "static" and is_registered(self.controller.policy):
            return wording.static
        if not steering.insist or self.realised is None or not self.turns:
            return wording.delta(levels)
        ways = steering.directions(self.target - self.realised, target - self.realised, levels)
        return "\n".join(filter(None, [wording.delta(levels), wording.correction(ways)]))

    def choose(self, candidates: Iterable[str], *, avoid: Iterable[str] = ()) -> str:
        """The candidate reply that is nearest the target. Blank ones are left out.

        The surest way to match a user's style is to say their words back. So pass the latest
        messages as `avoid`: a candidate that mostly repeats one is chosen only if all do.
        """
        if isinstance(candidates, str):
            raise StylelibError("choose takes a list of candidate replies, not one string.")
        said = {text: without_thinking(text) for text in candidates if text}
        texts = [text for text in said if said[text].strip()]
        if not texts:
            raise StylelibError("Every candidate reply is blank: ask the model again.")
        sources = [avoid] if isinstance(avoid, str) else list(avoid)
        fresh = [text for text in texts if all(echo(said[text], old) <= PARROT for old in sources)]
        texts = fresh or texts
        styles = self.controller.measure([said[text] for text in texts])
        apart = self.controller.steering.distances(styles, self.target)
        return texts[int(apart.argmin())]

    def record(self, reply: str) -> Array:
        """Take the reply that was sent, and give its realised style."""
        _require_text("A reply", reply)
        reply = without_thinking(reply)
        if not reply.strip():
            raise StylelibError("A blank reply has no style. If the model failed, skip `record`.")
        style = self.controller.measure([reply])
        realised: Array = style[0]
        self.realised = realised
        # A greeting answers no target, so it does not move the policy from home.
        if self.controller.feedback == "realised" and self.turns:
            self._state = self._state._replace(style=style)
        return realised.copy()

    def _scaler(self) -> str:
        space = self.controller.space
        return _digest(repr([space.mean.tolist(), space.scale.tolist()]))

    def to_dict(self) -> dict[str, Any]:
        """The state as plain JSON values, for `Controller.resume`."""
        body = {
            "vectorizer": self.controller.space.vectorizer._asdict(),
            "revision": REVISION,
            "scaler": self._scaler(),
            "turns": self.turns,
            "home": self._state.home.tolist(),
            "style": self._state.style.tolist(),
            "memory": {name: array.tolist() for name, array in self._state.memory.items()},
            "target": self.target.tolist(),
            "realised": None if self.realised is None else self.realised.tolist(),
            "levels": None if self.levels is None else self.levels.tolist(),
            "delta": self.delta,
            "recent": self._recent.tolist(),
            "seen": sorted(self._seen),
        }
        return storage.stamp("chat", 1, body)

    def save(self, path: storage.PathLike) -> None:
        """Write the state as versioned JSON."""
        storage.write_json(path, self.to_dict())

    @classmethod
    def restore(cls, controller: "Controller", document: Any) -> Self:
        chat = cls(controller)
        fresh, vector = chat._state, chat.target
        with storage.opened("chat", 1, document) as saved:
            chat._require_same_setting(saved)
            require_count(0, turns=saved["turns"])
            chat.turns, chat.delta = saved["turns"], str(saved["delta"])
            memory = {key: _like(kept, saved["memory"][key]) for key, kept in fresh.memory.items()}
            home, style = (_like(fresh.home, saved[name]) for name in ("home", "style"))
            chat._state = State(home, style, memory)
            chat.target = _like(vector, saved["target"])
            if saved["realised"] is not None:
                chat.realised = _like(vector, saved["realised"])
            if chat.turns:
                chat.levels = _like(vector.astype(np.int8), saved["levels"])
                chat._recent = np.stack([_like(vector, row) for row in saved["recent"]])
            chat._seen = set(saved["seen"])
        return chat

    def _require_same_setting(self, saved: Mapping[str, Any]) -> None:
        # A space that is fitted anew on the same text differs a little after a correction.
        corrected = saved.get("revision", 1) < REVISION
        if VectorizerId(**saved["vectorizer"]) != self.controller.space.vectorizer:
            cause = "another vectorizer ({name}, version {version})".format_map(saved["vectorizer"])
        elif saved["scaler"] != self._scaler() and not corrected:
            cause = "another space"
        elif set(saved["memory"]) != set(self._state.memory):
            cause = "a policy that keeps another kind of memory"
        else:
            return
        raise StylelibError(
            f"This chat was saved under {cause}. Resume it with the controller that began it, or "
            "begin again with controller.start()."
        )
