"""Stored runs that began under other defaults. Their turns are paid for, so they go on as begun."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stylelib.controller import Controller
from stylelib.core.dialogue import REVISION
from stylelib.core.space import StyleSpace
from stylelib.prompts import PromptMap


def with_defaults_of(header: Mapping[str, Any], name: str, controller: Controller) -> Controller:
    """The controller called `name`, under the defaults of the run with this header."""
    if header["version"] == 1:  # It has no guards, and its default wording is small talk.
        if controller.prompt_map == PromptMap.named("assistant").for_space(controller.space):
            controller = replace(controller, prompt_map=PromptMap.named("small_talk"))
        controller = replace(controller, guards=False)
    if header.get("revision", 1) < REVISION:  # The same text fits a slightly different space.
        saved = header["settings"]["controllers"][name]["space"]
        controller = replace(controller, space=StyleSpace.from_dict(saved))
    return controller
