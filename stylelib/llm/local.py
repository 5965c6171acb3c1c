"""A model run in this process by transformers: a chat model, or an encoder-decoder."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any

from stylelib.core.errors import StylelibError
from stylelib.core.pretrained import pretrained
from stylelib.core.thinking import without_thinking
from stylelib.llm.base import Draw, Model, Result, Settings, Turns, as_messages

_EXAMPLE = "HuggingFaceTB/SmolLM2-360M-Instruct"
# `generate` draws from torch's one random stream, so threads must take turns to keep their seeds.
_GENERATING = threading.Lock()


class LocalModel(Model):
    """Writes up to `batch_size` candidates at once, with transformers' `generate`."""

    def __init__(self, source: str, settings: Settings, batch_size: int) -> None:
        super().__init__(f"local:{source}", settings)
        self._source = source
        self._batch_size = batch_size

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
        import torch

        encoder_decoder = self._config.is_encoder_decoder
        inputs = self._tokenizer.pad(
            {"input_ids": prompts},
            padding_side="right" if encoder_decoder else "left",
            return_attention_mask=True,
            return_tensors="pt",
        )
        with _GENERATING, torch.random.fork_rng():
            network = self._network
            inputs = inputs.to(network.device)
            cached = {} if encoder_decoder else _read_once(network, inputs, prompts)
            torch.manual_seed(seed)
            output = network.generate(**inputs, **cached)
        # The output opens with the prompt, or with the token that starts a decoder.
        rows = output[:, 1 if encoder_decoder else inputs["input_ids"].shape[1] :].tolist()
        stops = network.generation_config.eos_token_id
        return [list(takewhile(lambda token: token not in stops, row)) for row in rows]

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

        device, dtype = _best_hardware()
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


def _read_once(network: Any, inputs: Any, prompts: list[list[int]]) -> dict[str, Any]:
    """A cache for `generate`, if rows share a prompt. On a CPU, reading is most of the work."""
    import torch

    firsts = [prompts.index(prompt) for prompt in prompts]
    distinct, rows = torch.tensor(firsts, device=network.device).unique(return_inverse=True)
    if len(distinct) == len(prompts):
        return {}
    # The last token is left for `generate` to go on from.
    starts = {name: tensor[distinct, :-1] for name, tensor in inputs.items()}
    cache = network.generate(**starts, max_new_tokens=1, return_dict_in_generate=True).cache
    cache.reorder_cache(rows)
    return {"cache": cache}


def _best_hardware() -> tuple[str, str]:
    """The device, and bfloat16 where it is native. Emulated, it is slower than float32."""
    import torch

    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, native = "mps", False
    else:
        device, native = "cpu", getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return device, "bfloat16" if native else "float32"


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
