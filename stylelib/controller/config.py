"""The settings that all of a chatbot's conversations share, and how they measure a text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from stylelib import vectorizers
from stylelib.controller.steering import Steering
from stylelib.core.dialogue import FEATURES
from stylelib.core.geometry import Array
from stylelib.core.space import StyleSpace
from stylelib.policies import Policy
from stylelib.prompts import PromptMap
from stylelib.vectorizers.registry import NameOrTransformer


@dataclass(frozen=True, eq=False)
class Config:
    """What a chat needs of its `Controller`, which checks and describes these settings."""

    space: StyleSpace
    policy: Policy
    base_prompt: str
    prompt_map: PromptMap
    feedback: Literal["target", "realised"]
    window: int
    steering: Steering
    vectorizer: NameOrTransformer
    guards: bool

    @cached_property
    def _transformer(self) -> Any:
        return vectorizers.get(self.vectorizer)

    @cached_property
    def _english_only(self) -> bool:
        """Whether to pass over all but English prose. One's own vectorizer may read more."""
        ours = self.space.vectorizer.name.partition(":")[0] in vectorizers.NAMES
        return self.guards and ours and self.space.features == FEATURES

    def measure(self, texts: list[str]) -> Array:
        """The standardised style of each text."""
        return self.space.standardise(np.asarray(self._transformer.transform(texts)))

    def _style(self, text: str) -> Array:
        """One text's style, with no warning of a language that the guards will pass over."""
        if self._english_only:
            return self.space.standardise(self._transformer.checked_measure([text])[0])
        style: Array = self.measure([text])[0]
        return style
