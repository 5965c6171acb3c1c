"""The profile engine: lasting style profiles of users, blended with the agent's personality."""

from stylelib.profiles.asking import analysis_prompt, parse_answer
from stylelib.profiles.engine import Ingestion, StyleAdaptationEngine
from stylelib.profiles.personality import Traits
from stylelib.profiles.profile import SCORES, StyleProfile
from stylelib.profiles.users import UserRecord

__all__ = [
    "SCORES",
    "Ingestion",
    "StyleAdaptationEngine",
    "StyleProfile",
    "Traits",
    "UserRecord",
    "analysis_prompt",
    "parse_answer",
]
