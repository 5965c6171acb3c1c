"""What this process has read, for a chapter's closing note and an experiment's."""

# By name, the SHA-256 of each input.
INPUTS: dict[str, str] = {}


def note(name: str, sha256: str) -> None:
    INPUTS[name] = sha256
