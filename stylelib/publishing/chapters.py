"""Finding a book's notebooks, and executing them with papermill in this interpreter."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stylelib.core.errors import StylelibError, import_extra, require_choice
from stylelib.core.storage import read_json
from stylelib.publishing.outputs import Notebook
from stylelib.publishing.parameters import Value, declared, injected, parsed

# In a build, this variable names a folder of the chapters that have been executed so far.
EXECUTED = "STYLELIB_EXECUTED"
COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
# Chapters run side by side, and sums come out the same on any number of cores.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Searching for garbage, while a chapter runs and again at its end, would take a fifth of the time.
_KERNEL = """import atexit, gc, runpy
gc.set_threshold(100_000)
atexit.register(gc.freeze)
runpy.run_module("ipykernel_launcher", run_name="__main__")"""
_LONGEST_SOCKET_FOLDER = 80
# What nbformat raises on JSON that is too far from a notebook to be validated.
_MALFORMED = (AssertionError, AttributeError, KeyError, TypeError)


@dataclass(frozen=True)
class Chapter:
    """A notebook, as stored."""

    path: Path
    notebook: Notebook

    @classmethod
    def read(cls, path: Path) -> "Chapter":
        nbformat = import_extra("nbformat", "book")
        document = read_json(path)
        try:
            nbformat.validate(document, version=4)
            return cls(path, nbformat.v4.to_notebook(document))
        except (nbformat.ValidationError, *_MALFORMED) as error:
            reason = str(error).partition("\n")[0] or "its version is not a whole number"
            raise StylelibError(f"{path} is not a Jupyter notebook: {reason}.") from error

    @property
    def name(self) -> str:
        return self.path.stem

    def tagged(self, tag: str) -> str:
        """The source of the cells that have this tag."""
        cells = self.notebook.cells
        return "\n".join(cell.source for cell in cells if tag in cell.metadata.get("tags", []))

    @property
    def parameters(self) -> dict[str, type]:
        return declared(self.tagged("parameters"))

    def values(self, settings: Mapping[str, str]) -> dict[str, Value]:
        """Those of `settings` that this chapter has, typed, over those of its earlier run."""
        own = self.parameters
        new = {
            name: parsed(name, text, own[name]) for name, text in settings.items() if name in own
        }
        return injected(self.tagged("injected-parameters")) | new


def _kernel_manager(scratch: str, environment: Mapping[str, str]) -> type:
    """Starts this interpreter, whichever kernels the user has installed."""
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager

    # Below CRITICAL, a kernel logs the interrupt with which it is shut down as an error.
    launcher = [sys.executable, "-c", _KERNEL, "--log-level=CRITICAL"]
    spec = KernelSpec(
        argv=[*launcher, "-f", "{connection_file}"],
        language="python",
        # A folder of its own keeps the user's IPython start-up files out of the results.
        env={**_ONE_THREAD, "IPYTHONDIR": scratch, **environment},
    )

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # Kernels that start together can race for a TCP port, but not for a socket file.
            if os.name == "posix" and len(scratch) < _LONGEST_SOCKET_FOLDER:
                options.update(transport="ipc", ip=f"{scratch}/kernel")
            super().__init__(**options)

        @property
        def kernel_spec(self) -> KernelSpec:
            return spec

    return Manager


def execute(chapter: Chapter, settings: Mapping[str, str], **environment: str) -> Notebook:
    """Run a chapter in a new kernel, with these environment variables."""
    papermill = import_extra("papermill", "book")
    from nbclient.exceptions import DeadKernelError

    with tempfile.TemporaryDirectory(prefix="stylelib-") as scratch:
        try:
            executed = papermill.execute_notebook(
                _prepared(chapter),
                None,
                parameters=chapter.values(settings),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                kernel_manager_class=_kernel_manager(scratch, environment),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in ("StylelibError", "DataUnavailableError"):
                raise StylelibError(f"In the chapter {chapter.name}: {error.evalue}") from None
            trace = COLOUR_CODES.sub("", "\n".join(error.traceback))
            raise StylelibError(f"A cell of the chapter {chapter.name} failed.\n{trace}") from None
        except DeadKernelError:
            raise StylelibError(
                f"The kernel died in the chapter {chapter.name}. It may have run out of memory."
            ) from None
    # Given a notebook and not a path, papermill stores the whole of it here.
    executed.metadata.papermill.input_path = chapter.path.name
    return executed


def _prepared(chapter: Chapter) -> Notebook:
    """A copy without what an earlier run left in it, and with what papermill expects."""
    notebook = deepcopy(chapter.notebook)
    notebook.metadata["papermill"] = {"parameters": {}, "environment_variables": {}}
    for cell in notebook.cells:
        cell.metadata.setdefault("tags", [])
        cell.metadata["papermill"] = {}
    return notebook


def check_settings(chapters: Sequence[Chapter], settings: Mapping[str, str]) -> None:
    """Refuse a name that no chapter has, or a value that one cannot take, before any has run."""
    for name in settings:
        require_choice("parameter", name, sorted({p for c in chapters for p in c.parameters}))
    for chapter in chapters:
        chapter.values(settings)


def execute_all(
    chapters: Sequence[Chapter], settings: Mapping[str, str], **environment: str
) -> Iterator[tuple[Chapter, Notebook]]:
    """Run chapters, one on each core, and yield each as it ends. A failure stops the rest."""
    from joblib import cpu_count

    import_extra("papermill", "book")  # Once, here: threads that import together can deadlock.
    pool = ThreadPoolExecutor(min(cpu_count(), 8))
    try:
        runs = {pool.submit(execute, one, settings, **environment): one for one in chapters}
        for run in as_completed(runs):
            yield runs[run], run.result()
    finally:
        pool.shutdown(cancel_futures=True)
