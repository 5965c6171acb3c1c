"""What a policy is, and how two are composed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from stylelib.core.errors import StylelibError, advising_a_copy
from stylelib.core.geometry import Array, Mask

Memory = Mapping[str, Array]
Distance = Literal["euclidean", "cosine"]
CacheRule = Literal["repeat", "similar"]


class Turn(NamedTuple):
    """What a policy sees of one turn, for a batch of sessions.

    Attributes:
        user: The user's standardised style, a row for each session.
        repeat: Whether the user said the same earlier in the session.
        distance: How the protocol measures Dead-Band's distance.
        cache: What the protocol counts as a cache hit.
        proposal: Inside a chain, the style that the step before this one asks for.
    """

    user: Array
    repeat: Mask
    distance: Distance = "euclidean"
    cache: CacheRule = "repeat"
    proposal: Array | None = None

    @property
    def target(self) -> Array:
        """The style to move toward. It is the user's, or in a chain the last step's proposal."""
        return self.user if self.proposal is None else self.proposal


class State(NamedTuple):
    """Where a policy stands. Every array has a row for each session.

    Attributes:
        home: The style that it started from.
        style: Its last style.
        memory: Whatever else it keeps, by name.
    """

    home: Array
    style: Array
    memory: Memory

    def first(self, count: int) -> "State":
        """The state of the first `count` sessions."""
        memory = {name: array[:count] for name, array in self.memory.items()}
        return State(self.home[:count], self.style[:count], memory)


def _no_memory(home: Array) -> Memory:
    return {}


@dataclass(frozen=True)
class Policy:
    """A rule for the bot's next style. Two policies are equal if their names and settings are.

    Attributes:
        name: Its key in results.
        step: A pure function from a state and a turn to the next state.
        params: Its settings, by name.
        remember: Gives the memory that it starts with, from home.
        parts: The policies that it chains, if it is a chain with no name of its own.
        registered: Set by `register`: the key and the step that the family gave it.
    """

    name: str
    step: Callable[[State, Turn], State] = field(compare=False)
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    remember: Callable[[Array], Memory] = field(default=_no_memory, compare=False)
    parts: tuple["Policy", ...] = ()
    registered: tuple[str, object] | None = field(default=None, compare=False)

    @classmethod
    def from_rule(
        cls, name: str, rule: Callable[[Array, Array], Array], /, **params: Any
    ) -> "Policy":
        """A policy that needs only its last style and the target: `rule(last, target)`."""

        def step(state: State, turn: Turn) -> State:
            return State(state.home, rule(state.style, turn.target), state.memory)

        return cls(name, step, params)

    def start(self, home: Array) -> State:
        """The state before the first turn, with a row of `home` for each session."""
        return State(home, home, self.remember(home))

    @property
    def spec(self) -> str:
        """The policy with its settings, as the command line names it."""
        if self.parts:
            return "+".join(part.spec for part in self.parts)
        settings = ",".join(f"{name}={value}" for name, value in self.params.items())
        return f"{self.name}:{settings}" if settings else self.name

    def __repr__(self) -> str:
        return f"<Policy {self.spec}>"


def advance(policy: Policy, state: State, turn: Turn) -> State:
    """The policy's next state, or an error that says what its rule did wrong."""
    with advising_a_copy(f"The policy {policy.name!r}"):
        state = policy.step(state, turn)
    if np.shape(state.style) != turn.user.shape:
        raise StylelibError(
            f"The policy {policy.name!r} gave shape {np.shape(state.style)}, not "
            f"{turn.user.shape}: it must give a row of features for each session."
        )
    return state


def chain(*parts: Policy) -> Policy:
    """Apply policies in order. Each steps from the last style toward the one before's result."""
    if not parts or not all(isinstance(part, Policy) for part in parts):
        raise StylelibError("chain takes one or more policies, as in chain(ema(0.5), cap(0.25)).")
    # Each part's memory is kept under its place in the chain, so that names cannot clash.
    places = [(f"{place}.", part) for place, part in enumerate(parts)]

    def remember(home: Array) -> Memory:
        return {at + key: kept for at, part in places for key, kept in part.remember(home).items()}

    def step(state: State, turn: Turn) -> State:
        memory: dict[str, Array] = {}
        for at, part in places:
            own = {key[len(at) :]: kept for key, kept in state.memory.items() if key.startswith(at)}
            result = part.step(State(state.home, state.style, own), turn)
            memory.update((at + key, kept) for key, kept in result.memory.items())
            turn = turn._replace(proposal=result.style)
        return State(state.home, turn.target, memory)

    return Policy("+".join(part.name for part in parts), step, remember=remember, parts=parts)
