"""The users whom an engine holds in memory, and their passage to and from the caller's store."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from stylelib.core.errors import StylelibError, require_count
from stylelib.core.storage import opened, stamp
from stylelib.profiles.profile import StyleProfile

_KIND, _VERSION = "profile_user", 1


@dataclass(frozen=True)
class UserRecord:
    """All that the engine knows of a user. `load_profile` takes it back.

    Attributes:
        profile: None if no analysis had succeeded.
        messages: The buffer: the user's own words, so store them as you would a chat log.
        due_in: How many more messages bring the next analysis.
    """

    profile: StyleProfile | None
    messages: tuple[str, ...]
    due_in: int

    def __post_init__(self) -> None:
        require_count(1, due_in=self.due_in)
        messages = self.messages
        if not isinstance(messages, list | tuple) or not all(isinstance(m, str) for m in messages):
            raise StylelibError("A user's messages must be a list of texts.")
        object.__setattr__(self, "messages", tuple(messages))

    def to_dict(self) -> dict[str, Any]:
        profile = self.profile.to_dict() if self.profile else None
        body = {"profile": profile, "messages": list(self.messages), "due_in": self.due_in}
        return stamp(_KIND, _VERSION, body)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "UserRecord":
        with opened(_KIND, _VERSION, document) as saved:
            profile = None if saved["profile"] is None else StyleProfile.from_dict(saved["profile"])
            return cls(profile, saved["messages"], saved["due_in"])


Saved = StyleProfile | UserRecord | Mapping[str, Any]


def as_saved(saved: Saved) -> StyleProfile | UserRecord:
    if isinstance(saved, StyleProfile | UserRecord):
        return saved
    if not isinstance(saved, Mapping):
        raise StylelibError(
            f"Give a profile or its JSON object, not {type(saved).__name__}. For JSON text use "
            "json.loads, and for a file StyleProfile.load."
        )
    if saved.get("format") == f"stylelib.{_KIND}":
        return UserRecord.from_dict(saved)
    return StyleProfile.from_dict(saved)


@dataclass(eq=False)
class User:
    """`analysis` is the one under way. `touched` counts uses, to notice one mid-eviction."""

    messages: deque[str]
    due_in: int
    profile: StyleProfile | None = None
    analysis: object = None
    touched: int = 0
    leaving: bool = False

    def record(self) -> UserRecord:
        """An analysis that is under way is not in the record, and so is still due."""
        due_in = 1 if self.analysis else max(self.due_in, 1)
        return UserRecord(self.profile, tuple(self.messages), due_in)


class Users:
    """Users by id, the least recently active first. Hold `lock` to use them."""

    def __init__(self, limit: int | None, on_evict: Callable[[Any, UserRecord], object] | None):
        self.lock = threading.Condition()
        self._loading: set[Hashable] = set()
        self.held: OrderedDict[Hashable, User] = OrderedDict()
        self._limit, self._on_evict = limit, on_evict
        self._leaving = 0

    @contextmanager
    def using(self, user_id: Hashable, load: Callable[[Hashable], User]) -> Iterator[User]:
        """A user, under the lock. One thread loads a user who is missing, and the others wait."""
        with self.lock:
            self.wait_for(user_id)
            if user_id not in self.held:
                self._loading.add(user_id)
                self.lock.release()  # Storage is slow, and other users need not wait for it.
                try:
                    loaded = load(user_id)
                finally:
                    self.lock.acquire()
                    self._loading.remove(user_id)
                    self.lock.notify_all()
                self.held[user_id] = loaded
            self.held.move_to_end(user_id)
            self.held[user_id].touched += 1
            yield self.held[user_id]

    def wait_for(self, user_id: Hashable) -> None:
        """With the lock held, wait until this user is not being loaded."""
        self.lock.wait_for(lambda: user_id not in self._loading)

    @property
    def crowded(self) -> bool:
        return self._limit is not None and len(self.held) - self._leaving > self._limit

    def evict(self, keep: Hashable) -> None:
        """Hand users over until the rest fit. Each is dropped only once the caller has them."""
        while self._on_evict:
            with self.lock:
                idle = (
                    (user_id, user)
                    for user_id, user in self.held.items()
                    if user_id != keep and not (user.analysis or user.leaving)
                )
                if not self.crowded or not (oldest := next(idle, None)):
                    return
                user_id, user = oldest
                record = user.record()
                user.leaving, touched, taken = True, user.touched, False
                self._leaving += 1
            try:
                # Outside the lock: storage is slow, and the callback may use the engine.
                self._on_evict(user_id, record)
                taken = True
            finally:
                with self.lock:
                    user.leaving = False
                    self._leaving -= 1
                    if taken and user.touched == touched and self.held.get(user_id) is user:
                        del self.held[user_id]
