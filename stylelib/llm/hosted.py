"""What models behind an API share: bounded concurrency, retries and failures."""

import math
import os
import random
import re
import threading
from abc import abstractmethod
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from stylelib.core.errors import StylelibError, import_extra
from stylelib.llm.base import Model, Request, Result, Settings, Turns, UnfitRequestError
from stylelib.llm.endpoint import NO_KEY, find_endpoint
from stylelib.llm.waiting import in_background, retry_after

LONGEST_WAIT = 120.0  # Seconds. Asked to wait longer, we stop: the run can be resumed later.
_NO_CREDIT = re.compile("insufficient_quota|credit balance is too low|API usage limits")
_Call = tuple[int, int, Turns]  # A request's position, which of its candidates, the trimmed turns


class HostedModel(Model):
    """A call for each candidate, since Anthropic and most compatible servers have no `n`."""

    provider: ClassVar[str]
    official_url: ClassVar[str]
    client_class: ClassVar[str]

    def __init__(
        self,
        model: str,
        settings: Settings,
        base_url: str | None,
        concurrency: int,
        retries: int,
        timeout: float,
    ) -> None:
        super().__init__(f"{self.provider}:{model}", settings)
        self._model, self._retries, self._timeout = model, retries, timeout
        self._endpoint = find_endpoint(self.provider, self.official_url, base_url)
        self._concurrency = concurrency
        # Several threads may share a model, and the bound holds for them all together.
        self._slots = threading.Semaphore(concurrency)
        self._connecting = threading.Lock()
        self._sdk: Any = None
        self._client: Any = None
        self._reached = False

    @property
    def settings(self) -> dict[str, Any]:
        return {**super().settings, "base_url": self._endpoint.url}

    def calls(self, request: Request) -> int:
        return request.n

    @abstractmethod
    def _ask(self, system: str, turns: Turns, seed: int) -> Result:
        """One call, for one candidate."""

    def _length(self, system: str, turns: Turns) -> int:
        """An estimate, as the tokenizer is the server's: four bytes a token, and four a message."""
        texts = [system, *(text for _, text in turns)]
        return sum(4 + math.ceil(len(text.encode(errors="replace")) / 4) for text in texts if text)

    def _sampling(self) -> dict[str, float]:
        chosen = {"temperature": self._settings.temperature, "top_p": self._settings.top_p}
        return {name: value for name, value in chosen.items() if value is not None}

    def stream(self, requests: Sequence[Request]) -> Generator[tuple[int, Result], None, None]:
        calls: list[_Call] = []
        for position, request in enumerate(requests):
            try:
                turns = self._fit(request)
                calls += [(position, draw, turns) for draw in range(request.n)]
            except UnfitRequestError as error:
                yield position, Result(failure=str(error))
        if calls:
            self._connect()
            yield from self._send(requests, calls)

    def _send(
        self, requests: Sequence[Request], calls: list[_Call]
    ) -> Generator[tuple[int, Result], None, None]:
        waiting, stop = iter(calls), threading.Event()
        running: dict[Future[Result], tuple[int, int]] = {}
        drawn: dict[int, dict[int, Result]] = {}
        fault = None
        try:
            while True:
                # Calls start only as results are taken, so a caller who stops pays for no more.
                for at, draw, turns in islice(waiting, self._concurrency - len(running)):
                    seed = int(np.random.default_rng([requests[at].seed, draw]).integers(2**31))
                    future = in_background(self._persist, requests[at].system, turns, seed, stop)
                    running[future] = at, draw
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    at, draw = running.pop(future)
                    try:
                        drawn.setdefault(at, {})[draw] = future.result()
                    except StylelibError as error:
                        # Calls under way are paid for, so they are handed over before we raise.
                        fault, waiting = fault or error, iter(())
                        stop.set()
                    if len(drawn.get(at, ())) == requests[at].n:
                        yield at, _joined([result for _, result in sorted(drawn.pop(at).items())])
        finally:
            stop.set()
        if fault:
            raise fault

    def _connect(self) -> None:
        endpoint = self._endpoint
        with self._connecting:
            if self._client is not None:
                return
            self._sdk = sdk = import_extra(self.provider, self.provider)
            if not endpoint.key and endpoint.url == self.official_url:
                raise StylelibError(f"{self.name} needs a key: set {endpoint.key_variable}.")
            if not endpoint.vendors and os.environ.get(
                headers := f"{self.provider.upper()}_CUSTOM_HEADERS"
            ):
                raise StylelibError(f"The SDK would send {headers} to {endpoint.url}. Unset it.")
            self._client = getattr(sdk, self.client_class)(
                api_key=endpoint.key or NO_KEY,
                base_url=endpoint.url,
                timeout=self._timeout,
                # The SDKs' own waits cannot be interrupted, and Anthropic's have no bound.
                max_retries=0,
                # A redirect would carry the chat, and Anthropic's key, to a server nobody named.
                http_client=sdk.DefaultHttpxClient(
                    follow_redirects=False, event_hooks={"request": [endpoint.withhold_credentials]}
                ),
            )

    def _persist(self, system: str, turns: Turns, seed: int, stop: threading.Event) -> Result:
        """Ask until there is an answer, a failure that a retry won't mend, or no retry left."""
        for attempt in range(self._retries + 1):
            pause = min(0.5 * 2 ** min(attempt, 6), 30) * random.uniform(0.75, 1)
            try:
                with self._slots:
                    result = self._ask(system, turns, seed)
                self._reached = True
                return result
            except self._sdk.APIStatusError as error:
                self._reached = True
                problem = self._endpoint.redacted(f"HTTP {error.status_code}: {error.body}")[:400]
                pause = retry_after(error.response.headers) or pause
                self._stop_if_hopeless(error.status_code, problem, pause)
                if error.status_code < 500 and error.status_code not in (408, 409, 429):
                    return Result(failure=problem)
            except self._sdk.APITimeoutError:
                problem = f"No answer in {self._timeout:g} s"
            except self._sdk.APIConnectionError:
                problem = f"Cannot reach {self._endpoint.url}"
                if attempt == self._retries and not self._reached:
                    raise StylelibError(f"{problem}. Is the server running there?") from None
            except (self._sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
                # The SDKs don't validate answers, so a proxy's page arrives as a plain string.
                return Result(failure=f"The answer is not in {self.provider}'s format.")
            if attempt < self._retries and stop.wait(pause):
                raise StylelibError("Stopped while waiting to retry.")
        return Result(failure=f"{problem} (attempts: {self._retries + 1}).")

    def _stop_if_hopeless(self, status: int, problem: str, pause: float) -> None:
        if status in (401, 403):
            remedy = f"Check the key in {self._endpoint.key_variable}."
        elif status == 404 or status < 400:
            remedy = "Check the model's name and the base URL."
        elif status == 402 or _NO_CREDIT.search(problem):
            remedy = "Check the account's credit."
        elif pause > LONGEST_WAIT:
            remedy = f"It asks for a wait of {pause:.0f} s. Try again then."
        else:
            return
        raise StylelibError(
            f"{self._endpoint.url} refused {self.name}. {remedy} {problem}"
        ) from None


def _joined(results: Sequence[Result]) -> Result:
    texts = tuple(text for result in results for text in result.texts)
    return Result(
        texts,
        None if texts else results[0].failure,
        sum(result.prompt_tokens for result in results),
        sum(result.completion_tokens for result in results),
        tuple(cut for result in results for cut in result.cut),
    )
