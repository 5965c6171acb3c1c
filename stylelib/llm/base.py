"""What every language model takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from stylelib.core.errors import StylelibError, require_between, require_choice, require_count
from stylelib.core.storage import encodable
from stylelib.core.thinking import without_thinking

Turns = Sequence[tuple[str, str]]
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
REFUSED = "The model or its provider refused to reply."
_NO_MESSAGE = "There is no message from the user to answer."
_TOO_LONG = "The system prompt and the last message do not fit"
# How the failures begin that are one message's fault, and not the model's.
MESSAGE_FAULTS = (REFUSED, _NO_MESSAGE, _TOO_LONG)


@dataclass(frozen=True)
class Request:
    """A system prompt, and (speaker, text) pairs that end with the user. Speakers: user, bot."""

    system: str
    turns: Turns
    seed: int = 0
    n: int = 1

    def __post_init__(self) -> None:
        require_count(0, seed=self.seed)
        require_count(1, n=self.n)
        object.__setattr__(self, "turns", tuple((speaker, text) for speaker, text in self.turns))
        for speaker, _ in self.turns:
            require_choice("speaker", speaker, ("user", "bot"))


@dataclass(frozen=True)
class Result:
    """One to n candidate replies, none of them blank; or none, and the reason in `failure`.

    `cut` says of each text whether it stopped at the token limit.
    """

    texts: tuple[str, ...] = ()
    failure: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut: tuple[bool, ...] = ()

    @classmethod
    def of(cls, drafts: Sequence[tuple[str, bool]], prompt: int, completion: int) -> "Result":
        """Keep the (text, cut) drafts that say something. Thinking is not said."""
        said = [(encodable(without_thinking(text)).strip(), cut) for text, cut in drafts]
        if kept := [(text, cut) for text, cut in said if text]:
            texts, cuts = zip(*kept, strict=True)
            return cls(texts, None, prompt, completion, cuts)
        failure = "The model's reply was empty."
        if any(cut for _, cut in drafts):
            failure = (
                "The model reached max_tokens before it wrote any text. Raise max_tokens, or set "
                "reasoning to none."
            )
        elif any(text.strip() for text, _ in drafts):
            failure = "The model's reply was all thinking. Set reasoning to none."
        return cls((), failure, prompt, completion)


@dataclass(frozen=True)
class Settings:
    """What shapes a reply. A setting of None is left to the model."""

    max_tokens: int
    max_prompt_tokens: int
    temperature: float | None
    top_p: float | None
    reasoning: str | None = None

    def __post_init__(self) -> None:
        require_count(1, max_tokens=self.max_tokens, max_prompt_tokens=self.max_prompt_tokens)
        if self.temperature is not None:
            require_between(0, 2, temperature=self.temperature)
        if self.top_p is not None:
            require_between(0, 1, top_p=self.top_p)
        if self.reasoning is not None:
            require_choice("reasoning effort", self.reasoning, EFFORTS)

    @property
    def sampling(self) -> dict[str, float]:
        """Those of `temperature` and `top_p` that are set."""
        chosen = {"temperature": self.temperature, "top_p": self.top_p}
        return {name: float(value) for name, value in chosen.items() if value is not None}


class Draw(NamedTuple):
    """One candidate reply to write: which request's, which of its `n`, and the trimmed prompt."""

    position: int
    number: int
    system: str
    turns: Turns
    seed: int


class UnfitRequestError(StylelibError):
    """One request cannot be sent. It fails alone, and the others go on."""


class Model(ABC):
    """A language model. Get one from `get_model`."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._settings = settings

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    @property
    def settings(self) -> dict[str, Any]:
        """All that a reply depends on, besides the name and the request. Safe to store."""
        # Left out when unset, since a run's file is named for its settings.
        return {k: v for k, v in asdict(self._settings).items() if v or k != "reasoning"}

    def _write(self, draws: list[Draw]) -> Iterator[tuple[Draw, Result]]:
        """Each draw with its result, as they finish. A subclass has this, or its own `stream`."""
        raise NotImplementedError

    @abstractmethod
    def _length(self, system: str, turns: Turns) -> int:
        """The number of tokens in a prompt."""

    def stream(self, requests: Sequence[Request]) -> Generator[tuple[int, Result], None, None]:
        """Yield (position in `requests`, result) as each finishes, in any order.

        A request that fails gives a result with a `failure`. A fault that no request can get
        past, such as a wrong key or model name, raises a StylelibError.
        """
        draws = []
        for position, request in enumerate(requests):
            try:
                turns = self._fit(request)
            except UnfitRequestError as error:
                yield position, Result(failure=str(error))
                continue
            for number in range(request.n):
                seed = int(np.random.default_rng([request.seed, number]).integers(2**31))
                draws.append(Draw(position, number, request.system, turns, seed))
        written: list[dict[int, Result]] = [{} for _ in requests]
        for draw, result in self._write(draws):
            candidates = written[draw.position]
            candidates[draw.number] = result
            if len(candidates) == requests[draw.position].n:
                yield draw.position, _joined([candidates[key] for key in sorted(candidates)])

    def generate(self, requests: Sequence[Request]) -> list[Result]:
        """A result for each request, in their order."""
        results = dict(self.stream(requests))
        return [results[position] for position in range(len(requests))]

    def __call__(self, prompt: str) -> str:
        """Answer a lone prompt, so that a model can be the profile engine's invoker."""
        (result,) = self.generate([Request("", [("user", prompt)])])
        if result.failure:
            raise StylelibError(result.failure)
        return result.texts[0]

    def calls(self, request: Request) -> int:
        """How many calls the request takes if none is retried. Each pays for the prompt."""
        return 1

    def count_tokens(self, request: Request) -> int:
        """The trimmed prompt's tokens (0 if it cannot be sent), with no weights and no API call."""
        try:
            return self._length(request.system, self._fit(request))
        except UnfitRequestError:
            return 0

    @property
    def _room(self) -> int:
        return self._settings.max_prompt_tokens

    def _fit(self, request: Request) -> Turns:
        """The latest turns that fit. Left to trim them, a server would drop the system prompt."""
        turns = _alternating(request.turns)
        if self._length(request.system, turns) <= self._room:
            return turns
        kept: Turns = ()
        for start in range(len(turns) - 1, -1, -2):
            if self._length(request.system, turns[start:]) > self._room:
                break
            kept = turns[start:]
        if not kept:
            raise UnfitRequestError(
                f"{_TOO_LONG} in {self._room} tokens. "
                "Shorten them, or raise max_prompt_tokens if the model has the room."
            )
        return kept


def _alternating(turns: Turns) -> Turns:
    """Drop blank turns and join a speaker's runs: APIs and chat templates refuse both."""
    if not turns or turns[-1][0] != "user" or not turns[-1][1].strip():
        raise UnfitRequestError(_NO_MESSAGE)
    joined: list[tuple[str, str]] = []
    for speaker, raw in turns:
        if not (text := encodable(raw)).strip():
            continue
        if joined and joined[-1][0] == speaker:
            text = f"{joined.pop()[1]}\n{text}"
        joined.append((speaker, text))
    return joined


def _joined(results: Sequence[Result]) -> Result:
    texts = tuple(text for result in results for text in result.texts)
    return Result(
        texts,
        None if texts else results[0].failure,
        sum(result.prompt_tokens for result in results),
        sum(result.completion_tokens for result in results),
        tuple(cut for result in results for cut in result.cut),
    )


def as_messages(system: str, turns: Turns) -> list[dict[str, str]]:
    """A chat in the form that APIs and chat templates take."""
    roles = {"user": "user", "bot": "assistant"}
    opening = [{"role": "system", "content": system}] if system else []
    return opening + [{"role": roles[speaker], "content": text} for speaker, text in turns]
