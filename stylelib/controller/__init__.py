"""A policy over a live chat: a user's message in, a system prompt out."""

from stylelib.controller.chat import Chat
from stylelib.controller.controller import Controller, default_space
from stylelib.controller.steering import Steering

__all__ = ["Chat", "Controller", "Steering", "default_space"]
