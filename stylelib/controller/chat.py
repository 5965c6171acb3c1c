"""The state of one conversation."""

import hashlib
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, Self
from uuid import UUID

import numpy as np

from stylelib.controller.config import Config
from stylelib.controller.steering import PARROT, echo
from stylelib.core import storage
from stylelib.core.dialogue import VectorizerId, utterance_key
from stylelib.core.errors import StylelibError, checked, require_count, warn
from stylelib.core.geometry import Array, Mask
from stylelib.core.space import StyleSpace
from stylelib.core.thinking import without_thinking
from stylelib.policies.core import State, Turn, advance
from stylelib.policies.registry import is_registered
from stylelib.prompts import Levels
from stylelib.vectorizers.measurable import measurable
from stylelib.vectorizers.upset import CALM_TURNS, is_upset


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


def _scaler(space: StyleSpace) -> str:
    return _digest(repr([space.mean.tolist(), space.scale.tolist()]))


def _require_text(what: str, text: object) -> None:
    if not isinstance(text, str):
        raise StylelibError(f"{what} must be a string, not {type(text).__name__}.")


def _array_like(template: Any, saved: Any) -> Any:
    """A saved array with the shape and type of `template`."""
    array = np.array(saved, dtype=template.dtype)
    if array.shape != template.shape or not np.isfinite(array).all():
        raise ValueError(f"it should have finite numbers in the shape {template.shape}")
    return array


def _hashes(saved: Any) -> set[str]:
    if not isinstance(saved, list) or not all(isinstance(each, str) for each in saved):
        raise ValueError("its `seen` and `keys` should be lists of text")
    return set(saved)


class Chat:
    """One conversation under a controller. Get one from `Controller.start` or `resume`.

    It keeps numbers and short hashes, and no message. Styles are standardised.

    Attributes:
        turns: How many of the user's messages it has seen.
        user: The style of the latest of them.
        target: The style that the policy asks for now; home before the first turn.
        realised: The style of the reply to the latest message, once that is recorded.
        levels: The level of each instruction slot in the latest prompt.
        delta: The latest prompt's instructions on style.
        calm: For how many turns, counting the latest, the user's anger or distress keeps it calm.
    """

    user: Array | None = None

    def __init__(self, controller: Config) -> None:
        self.controller = controller
        self.turns = 0
        self.calm = 0
        self.target: Array = controller.space.home
        self.realised: Array | None = None
        self.levels: Levels | None = None
        self.delta = ""
        self._state = controller.policy.start(controller.space.home[None])
        self._recent: Array = np.empty((0, len(self.target)))
        self._foreign = False
        self._seen: set[str] = set()
        self._keys: set[str] = set()

    def prompt(self, message: str, *, key: str | int | None = None) -> str:
        """Take the user's message, and give the system prompt for the reply.

        `key` names the turn, as a message's id does. A key that the chat has had is a retry: it
        changes nothing, and gets the latest prompt again.
        """
        _require_text("A message", message)
        if not isinstance(key, str | Integral | UUID | None):
            raise StylelibError(f"A turn's key must be text or a whole number, not {key!r:.40}.")
        # An empty header would make every later message a retry of the first.
        if key in (None, ""):
            self._take(message)
        elif (turn := _digest(str(key))) not in self._keys:
            self._take(message)
            self._keys.add(turn)
        return "\n\n".join(filter(None, [self.controller.base_prompt, self.delta]))

    def _take(self, message: str) -> None:
        settings, said = self.controller, _digest(utterance_key(message))
        user = settings._style(message)
        counts, foreign = self._measurable(message)
        upset = settings.guards and bool(settings.prompt_map.calm) and is_upset(message)
        target = self.target
        if counts.any() and not upset:
            # For a feature that was not measured, the policy is shown its own target.
            recent = np.vstack([self._recent, np.where(counts, user, target)])[-settings.window :]
            turn = Turn(recent.mean(axis=0, keepdims=True), np.array([said in self._seen]))
            state = advance(settings.policy, self._state, turn)
            target = np.where(counts, state.style[0], target)
            self._state, self._recent = state._replace(style=target[None]), recent
        self.calm = CALM_TURNS if upset else max(self.calm - 1, 0)
        self.levels = settings.prompt_map.levels(target, self.levels)
        self.delta = self._delta(target, self.levels)
        self.target, self.realised, self.user, self._foreign = target, None, user, foreign
        self._seen.add(said)
        self.turns += 1

    def _measurable(self, text: str) -> tuple[Mask, bool]:
        if self.controller._english_only:
            return measurable(text, self._foreign)
        return np.ones(len(self.target), bool), False

    def _delta(self, target: Array, levels: Levels) -> str:
        steering, wording = self.controller.steering, self.controller.prompt_map
        if self.calm:
            return "\n".join(filter(None, [wording.heading, wording.calm]))
        if self.controller.policy.name == "static" and is_registered(self.controller.policy):
            return wording.static
        if not steering.insist or self.realised is None or not self.turns:
            return wording.delta(levels)
        miss = np.where(wording.may_insist(levels), self.target - self.realised, 0)
        ways = steering.directions(miss, target - self.realised, levels)
        return "\n".join(filter(None, [wording.delta(levels), wording.correction(ways)]))

    def choose(self, candidates: Iterable[str], *, avoid: Iterable[str] = ()) -> str:
        """The candidate reply that is nearest the target, or the first while the chat is calm.

        The surest way to match a user's style is to say their words back. So pass the latest
        messages as `avoid`: a candidate that mostly repeats one is chosen only if all do. Blank
        candidates are left out.
        """
        said = {text: without_thinking(text) for text in checked(candidates, "candidate replies")}
        texts = [text for text in said if said[text].strip()]
        if not texts:
            raise StylelibError("Every candidate reply is blank: ask the model again.")
        sources = [avoid] if isinstance(avoid, str) else list(checked(avoid, "messages to avoid"))
        fresh = [text for text in texts if all(echo(said[text], old) <= PARROT for old in sources)]
        texts = fresh or texts
        if self.calm:
            return texts[0]
        styles = self.controller.measure([said[text] for text in texts])
        apart = self.controller.steering.distances(styles, self.target)
        return texts[int(apart.argmin())]

    def record(self, reply: str) -> Array:
        """Take the reply that was sent, and give its realised style."""
        _require_text("A reply", reply)
        reply = without_thinking(reply)
        if not reply.strip():
            raise StylelibError("A blank reply has no style. If the model failed, skip `record`.")
        realised: Array = self.controller._style(reply)
        self.realised = realised
        # A greeting answers no target, so it does not move the policy from home.
        if self.controller.feedback == "realised" and self.turns:
            style = np.where(self._measurable(reply)[0], realised, self.target)
            self._state = self._state._replace(style=style[None])
        return realised.copy()

    def to_dict(self) -> dict[str, Any]:
        """The state as plain JSON values, for `Controller.resume`."""
        space = self.controller.space
        body = {
            "vectorizer": space.vectorizer._asdict(),
            "scaler": _scaler(space),
            "mean": space.mean.tolist(),
            "scale": space.scale.tolist(),
            "turns": self.turns,
            "home": self._state.home.tolist(),
            "style": self._state.style.tolist(),
            "memory": {name: array.tolist() for name, array in self._state.memory.items()},
            "target": self.target.tolist(),
            "user": None if self.user is None else self.user.tolist(),
            "realised": None if self.realised is None else self.realised.tolist(),
            "levels": None if self.levels is None else self.levels.tolist(),
            "delta": self.delta,
            "calm": self.calm,
            "foreign": self._foreign,
            "recent": self._recent.tolist(),
            "seen": sorted(self._seen),
            "keys": sorted(self._keys),
        }
        return storage.stamp("chat", 1, body)

    def save(self, path: storage.PathLike) -> None:
        """Write the state as versioned JSON."""
        storage.write_json(path, self.to_dict())

    @classmethod
    def restore(cls, controller: Config, document: Any) -> Self:
        chat, space = cls(controller), controller.space
        with storage.opened("chat", 1, document) as saved:
            if (made_by := VectorizerId(**saved["vectorizer"])) != space.vectorizer:
                raise StylelibError(
                    f"This chat was saved under another vectorizer ({made_by.name}, version "
                    f"{made_by.version}). Resume it with that, or begin again with start()."
                )
            # A saved chat may lack the fields that are read with `get`.
            chat.turns, chat.calm = saved["turns"], saved.get("calm", 0)
            require_count(0, turns=chat.turns, calm=chat.calm)
            chat.delta, chat._foreign = str(saved["delta"]), bool(saved.get("foreign"))
            chat._seen, chat._keys = _hashes(saved["seen"]), _hashes(saved.get("keys", []))
            chat._restore_styles(saved)
        return chat

    def _restore_styles(self, saved: Mapping[str, Any]) -> None:
        space, policy = self.controller.space, self.controller.policy
        refitted = saved["scaler"] != _scaler(space)
        if refitted and "mean" not in saved:
            warn("This chat does not say how its space was scaled, so its z-scores are kept.")

        def here(values: Any) -> Array:
            style: Array = _array_like(space.mean, values)
            if refitted and "mean" in saved:
                mean, scale = (_array_like(space.mean, saved[name]) for name in ("mean", "scale"))
                return space.standardise(style * scale + mean)
            return style

        home = self._state.home if refitted else _array_like(self._state.home, saved["home"])
        style, self.target = here(saved["style"][0])[None], here(saved["target"])
        if saved["realised"] is not None:
            self.realised = here(saved["realised"])
        if not self.turns:
            self.target, self._state = home[0], policy.start(home)
            return
        self.levels = _array_like(space.mean.astype(np.int8), saved["levels"])
        self._recent = np.vstack([self._recent, *map(here, saved["recent"])])
        self.user = here(saved.get("user") or saved["recent"][-1])
        # Another policy's memory, or one in other units, starts again from the present style.
        memory = policy.remember(style)
        shapes = {name: np.shape(kept) for name, kept in saved["memory"].items()}
        if not refitted and shapes == {name: kept.shape for name, kept in memory.items()}:
            memory = {
                name: _array_like(kept, saved["memory"][name]) for name, kept in memory.items()
            }
        self._state = State(home, style, memory)
