"""OpenAI's chat completions and Anthropic's messages, each through its official SDK."""

import re
from dataclasses import replace
from typing import Any

from stylelib.core.errors import warn
from stylelib.llm.base import REFUSED, Draw, Result, as_messages
from stylelib.llm.hosted import HostedModel


class OpenAIModel(HostedModel):
    provider = "openai"
    official_url = "https://api.openai.com/v1"
    client_class = "OpenAI"
    key_header = "authorization", "Bearer "
    _needs_max_tokens = False
    _takes_seed = True

    def _ask(self, client: Any, draw: Draw) -> Result:
        try:
            return self._complete(client, draw, seeded=self._takes_seed)
        except self._sdk.APIStatusError as error:
            if error.status_code not in (400, 422) or not re.search(r"seed\b", str(error.body)):
                raise
        result = self._complete(client, draw, seeded=False)
        if self._takes_seed:
            self._takes_seed = False
            warn(f"{self._endpoint.url} takes no seed, so its replies differ from run to run.")
        return result

    def _complete(self, client: Any, draw: Draw, *, seeded: bool) -> Result:
        limit, both_limits = self._settings.max_tokens, self._needs_max_tokens
        effort = self._settings.reasoning
        answer = client.chat.completions.create(
            model=self._model,
            messages=as_messages(draw.system, draw.turns),
            max_completion_tokens=limit,
            **({"max_tokens": limit} if both_limits else {}),
            **({"reasoning_effort": effort} if effort else {}),
            **({"seed": draw.seed} if seeded else {}),
            **self._settings.sampling,
        )
        read, written = _counts(answer.usage, "prompt_tokens", "completion_tokens")
        if written > limit + 1 and not both_limits:  # Some servers count the closing token too.
            # Ollama knows only `max_tokens`, which OpenAI's newer models refuse.
            self._needs_max_tokens = True
            again = self._complete(client, draw, seeded=seeded)
            return replace(
                again,
                prompt_tokens=again.prompt_tokens + read,
                completion_tokens=again.completion_tokens + written,
            )
        if not answer.choices:
            return Result.of([], read, written)
        choice = answer.choices[0]
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            return Result((), REFUSED, read, written)
        text = choice.message.content or ""
        if isinstance(text, list):  # Mistral's parts, of which some are thinking.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return Result.of([(text, choice.finish_reason == "length")], read, written)


class AnthropicModel(HostedModel):
    """The API takes no seed, so its replies differ from run to run."""

    provider = "anthropic"
    official_url = "https://api.anthropic.com"
    client_class = "Anthropic"
    key_header = "x-api-key", ""

    def _thinking(self) -> dict[str, Any]:
        if (effort := self._settings.reasoning) in (None, "none"):
            return {"thinking": {"type": "disabled"}} if effort else {}
        return {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}

    def _ask(self, client: Any, draw: Draw) -> Result:
        system, turns = draw.system, draw.turns
        answer = client.messages.create(
            model=self._model,
            max_tokens=self._settings.max_tokens,
            # Not every server of this format lets the assistant speak first.
            messages=as_messages("", turns[1:] if turns[0][0] == "bot" else turns),
            **({"system": system} if system.strip() else {}),
            # No one version of the SDK names all of these.
            extra_body=self._settings.sampling | self._thinking(),
        )
        read, written = _counts(answer.usage, "input_tokens", "output_tokens")
        if answer.stop_reason == "refusal":
            return Result((), REFUSED, read, written)
        text = "".join(block.text for block in answer.content if block.type == "text")
        cut = answer.stop_reason in ("max_tokens", "model_context_window_exceeded")
        return Result.of([(text, cut)], read, written)


def _counts(usage: Any, *names: str) -> list[int]:
    """Token counts as the server gives them. Some give none."""
    return [int(getattr(usage, name, None) or 0) for name in names]
