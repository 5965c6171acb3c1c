"""A Python file of one's own policies, metrics and features."""

import hashlib
import runpy
import traceback
from pathlib import Path

from stylelib import metrics, policies
from stylelib.core import provenance
from stylelib.core.errors import StylelibError
from stylelib.core.storage import PathLike
from stylelib.vectorizers.registry import OWN_FEATURES


def load_plugin(path: PathLike) -> None:
    """Run a Python file, so that the policies, metrics and features that it registers are known."""
    file = Path(path).expanduser()
    if file.suffix != ".py" or not file.is_file():
        raise StylelibError(f"There is no Python file {path}. A plugin's name ends in .py.")
    try:
        runpy.run_path(str(file))
    except Exception as error:  # It is the user's code, so they need its line and not ours.
        frames = traceback.extract_tb(error.__traceback__)
        lines = "".join(f", line {at.lineno}" for at in frames if at.filename == str(file))
        raise StylelibError(f"{path}{lines}: {type(error).__name__}: {error}") from error
    if not (policies.own() or metrics.OWN or OWN_FEATURES):
        raise StylelibError(
            f"{path} registers nothing. Put @sl.policies.register(), @sl.metrics.register or "
            "@sl.vectorizers.register above each function."
        )
    provenance.note(file.name, hashlib.sha256(file.read_bytes()).hexdigest())
