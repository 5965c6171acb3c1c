"""The profile engine: lasting style profiles of users, blended with the agent's personality."""

from stylelib.profiles.asking import analysis_prompt, parse_answer
from stylelib.profiles.engine import Ingestion, StyleAdaptationEngine
from stylelib.profiles.instructions import BANDS, NOTES
from stylelib.profiles.personality import MAPPINGS, TENSION, Traits
from stylelib.profiles.profile import SCORES, StyleProfile
from stylelib.profiles.users import UserRecord

__all__ = [
    "BANDS",
    "MAPPINGS",
    "NOTES",
    "SCORES",
    "TENSION",
    "Ingestion",
    "StyleAdaptationEngine",
    "StyleProfile",
    "Traits",
    "UserRecord",
    "analysis_prompt",
    "parse_answer",
]
