"""Going on with a run that an earlier stylelib began, whose turns are paid for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stylelib.controller import Controller
from stylelib.core.dialogue import REVISION
from stylelib.core.space import StyleSpace
from stylelib.prompts import PromptMap


def as_it_was(controller: Controller, header: Mapping[str, Any], name: str) -> Controller:
    """What the same code would have made of this controller when the run with `header` began."""
    if header["version"] == 1:
        default = controller.prompt_map == PromptMap.named("assistant").for_space(controller.space)
        wording = "small_talk" if default else controller.prompt_map
        controller = replace(controller, prompt_map=wording, guards=False)  # type: ignore[arg-type]
    # A space that is fitted again on the same text differs a little after a correction.
    if header.get("revision", 1) < REVISION:
        saved = header["settings"]["controllers"][name]["space"]
        controller = replace(controller, space=StyleSpace.from_dict(saved))
    return controller
