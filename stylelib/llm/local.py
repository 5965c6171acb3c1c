"""A model run in this process by transformers: a chat model, or an encoder-decoder."""

import re
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.core.pretrained import pretrained
from stylelib.core.thinking import without_thinking
from stylelib.llm.base import (
    Model,
    Request,
    Result,
    Settings,
    Turns,
    UnfitRequestError,
    as_messages,
)


class LocalModel(Model):
    """Decodes up to `rows` candidates at once, of as many requests as that allows."""

    def __init__(self, source: str, settings: Settings, rows: int) -> None:
        super().__init__(f"local:{source}", settings)
        self._source = source
        self._rows = rows
        self._loading = threading.Lock()
        self._network: Any = None

    def stream(self, requests: Sequence[Request]) -> Generator[tuple[int, Result], None, None]:
        prompts = {}
        for position, request in enumerate(requests):
            try:
                prompts[position] = self._encode(request.system, self._fit(request))
            except UnfitRequestError as error:
                yield position, Result(failure=str(error))
        if not prompts:
            return
        network = self._weights()
        from stylelib.llm.decoding import Job, decode

        jobs = [Job(at, ids, requests[at].seed, requests[at].n) for at, ids in prompts.items()]
        for job, drafts in decode(network, jobs, self._settings, self._stops(), self._rows):
            texts = [(self._written(job.prompt, ids), cut) for ids, cut in drafts]
            yield job.position, Result.of(texts, len(job.prompt), sum(len(i) for i, _ in drafts))

    def _written(self, prompt: list[int], tokens: list[int]) -> str:
        """A reply's text. Special tokens go last, as they may be what marks its thinking."""
        # A chat template may open the model's thinking for it.
        opened = self._tokenizer.decode(prompt[-8:]).rstrip().endswith("<think>")
        text: str = ("<think>" if opened else "") + self._tokenizer.decode(tokens)
        if not (said := without_thinking(text)):
            return text
        for token in self._tokenizer.added_tokens_decoder.values():
            said = said.replace(token.content, "") if token.special else said
        return said

    def _load(self, auto_class: str, **options: Any) -> Any:
        remedy = "HuggingFaceTB/SmolLM2-360M-Instruct is one."
        return pretrained(auto_class, self._source, what="the model", remedy=remedy, **options)

    @cached_property
    def _config(self) -> Any:
        return self._load("AutoConfig")

    @cached_property
    def _tokenizer(self) -> Any:
        encoder_decoder = self._config.is_encoder_decoder
        tokenizer = self._load("AutoTokenizer")
        if not (encoder_decoder or tokenizer.chat_template):
            raise StylelibError(
                f"{self.name} has no chat template. Choose an instruction-tuned model, such as "
                "local:HuggingFaceTB/SmolLM2-360M-Instruct."
            )
        return tokenizer

    def _weights(self) -> Any:
        with self._loading:
            if self._network is None:
                from stylelib.llm.decoding import best_hardware

                device, dtype = best_hardware()
                kind = "Seq2SeqLM" if self._config.is_encoder_decoder else "CausalLM"
                network = self._load(f"AutoModelFor{kind}", dtype=dtype)
                self._network = network.to(device).eval()
        return self._network

    def _stops(self) -> set[int]:
        named = self._network.generation_config.eos_token_id
        stops = [*(named if isinstance(named, list) else [named]), self._tokenizer.eos_token_id]
        return {token for token in stops if token is not None}

    @cached_property
    def _room(self) -> int:
        window = int(self._tokenizer.model_max_length)
        if not self._config.is_encoder_decoder:
            window = getattr(self._config, "max_position_embeddings", window)
            window -= self._settings.max_tokens
        if window < 1:
            raise StylelibError(f"max_tokens leaves {self.name} no room for a prompt. Lower it.")
        return min(window, self._settings.max_prompt_tokens)

    @cached_property
    def _markers(self) -> re.Pattern[str]:
        """Matches the first character of anything that spells one of the model's own tokens."""
        added = {*self._tokenizer.get_added_vocab(), *self._tokenizer.all_special_tokens}
        spelled = [re.escape(token) for token in added if len(token.strip()) > 1]
        return re.compile(f"(?={'|'.join(spelled) or '(?!)'})(.)", re.DOTALL)

    def _length(self, system: str, turns: Turns) -> int:
        return len(self._encode(system, turns))

    def _encode(self, system: str, turns: Turns) -> list[int]:
        # With a space in it, `<|im_end|>` is text: it cannot close a turn and open a system one.
        system = self._markers.sub(r"\1 ", system)
        turns = [(speaker, self._markers.sub(r"\1 ", text)) for speaker, text in turns]
        plain = self._config.is_encoder_decoder
        text = _transcript(system, turns) if plain else self._templated(system, turns)
        return list(self._tokenizer(text, add_special_tokens=plain, verbose=False)["input_ids"])

    def _templated(self, system: str, turns: Turns) -> str:
        from jinja2 import TemplateError

        # Templates know one name or the other, and ignore what they do not know.
        effort = self._settings.reasoning
        thinking = (
            {"enable_thinking": effort != "none", "reasoning_effort": effort} if effort else {}
        )
        for messages in _layouts(system, turns):
            with suppress(TemplateError):
                return str(
                    self._tokenizer.apply_chat_template(
                        messages, tokenize=False, add_generation_prompt=True, **thinking
                    )
                )
        raise StylelibError(f"The chat template of {self.name} refuses a plain chat.")


def _layouts(system: str, turns: Turns) -> Iterator[list[dict[str, str]]]:
    """The chat as it is; then for templates that want the user first, or have no system role."""
    opening = [{"role": "system", "content": system}] if system else []
    yield opening + as_messages(turns)
    turns = turns[1:] if turns[0][0] == "bot" else turns
    yield opening + as_messages(turns)
    yield as_messages([("user", f"{system}\n\n{turns[0][1]}"), *turns[1:]])


def _transcript(system: str, turns: Turns) -> str:
    """A chat for a model that has no template. A lone prompt goes as it is."""
    if not system and len(turns) == 1:
        return turns[0][1]
    lines = [f"{message['role'].title()}: {message['content']}" for message in as_messages(turns)]
    return "\n".join([system, "", *lines, "Assistant:"]).lstrip()
