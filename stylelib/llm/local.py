"""A model run in this process by transformers: a chat model, or an encoder-decoder."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.core.pretrained import pretrained
from stylelib.core.thinking import without_thinking
from stylelib.llm.base import Draw, Model, Result, Settings, Turns, as_messages

_EXAMPLE = "HuggingFaceTB/SmolLM2-360M-Instruct"


class LocalModel(Model):
    """Writes up to `batch_size` candidates at once, with transformers' `generate`."""

    def __init__(self, source: str, settings: Settings, batch_size: int) -> None:
        super().__init__(f"local:{source}", settings)
        self._source = source
        self._batch_size = batch_size
        self._loading = threading.Lock()

    def _write(self, draws: list[Draw]) -> Iterator[tuple[Draw, Result]]:
        prompts = {draw.position: self._encode(draw.system, draw.turns) for draw in draws}
        # Prompts of like length go together, since padding costs as much as text.
        draws = sorted(draws, key=lambda draw: len(prompts[draw.position]))
        for start in range(0, len(draws), self._batch_size):
            batch = draws[start : start + self._batch_size]
            seed = sum(draw.seed for draw in batch)
            replies = self._generate([prompts[draw.position] for draw in batch], seed)
            for draw, reply in zip(batch, replies, strict=True):
                prompt = prompts[draw.position]
                draft = self._text(prompt, reply), len(reply) == self._settings.max_tokens
                # A request is one call, so its prompt counts once.
                yield draw, Result.of([draft], 0 if draw.number else len(prompt), len(reply))

    def _generate(self, prompts: list[list[int]], seed: int) -> list[list[int]]:
        """The tokens of each prompt's reply, up to the one that ends it."""
        from stylelib.llm.generating import replies

        side = "right" if self._config.is_encoder_decoder else "left"
        padded = self._tokenizer.pad(
            {"input_ids": prompts}, padding_side=side, return_attention_mask=True
        ).convert_to_tensors("pt")
        with self._loading:
            network = self._network
        return replies(network, padded["input_ids"], padded["attention_mask"], seed)

    def _text(self, prompt: list[int], tokens: list[int]) -> str:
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
        remedy = f"{_EXAMPLE} is one."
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
                f"local:{_EXAMPLE}."
            )
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer

    @cached_property
    def _network(self) -> Any:
        from transformers import GenerationConfig

        from stylelib.llm.generating import best_hardware

        device, dtype = best_hardware()
        kind = "Seq2SeqLM" if self._config.is_encoder_decoder else "CausalLM"
        network = self._load(f"AutoModelFor{kind}", dtype=dtype).to(device)
        # Of the model's own settings only its tokens stay: a run's file must name all the others.
        own, ours = network.generation_config, self._settings
        stops = own.eos_token_id if isinstance(own.eos_token_id, list) else [own.eos_token_id]
        sampling = {"do_sample": True, "top_k": 50, **ours.sampling}
        network.generation_config = GenerationConfig(
            max_new_tokens=ours.max_tokens,
            eos_token_id=list({*stops, self._tokenizer.eos_token_id} - {None}),
            pad_token_id=self._tokenizer.pad_token_id,
            decoder_start_token_id=own.decoder_start_token_id,
            **({} if ours.temperature == 0 else sampling),
        )
        return network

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
    yield as_messages(system, turns)
    turns = turns[1:] if turns[0][0] == "bot" else turns
    yield as_messages(system, turns)
    yield as_messages("", [("user", f"{system}\n\n{turns[0][1]}"), *turns[1:]])


def _transcript(system: str, turns: Turns) -> str:
    """A chat for a model that has no template. A lone prompt goes as it is."""
    if not system and len(turns) == 1:
        return turns[0][1]
    lines = [f"{'User' if speaker == 'user' else 'Assistant'}: {text}" for speaker, text in turns]
    return "\n".join([system, "", *lines, "Assistant:"]).lstrip()
