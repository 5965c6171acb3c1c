"""Finding a data set's files: in `STYLELIB_DATA`, then in the cache, then at its source."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from stylelib.core import provenance
from stylelib.core.errors import DataUnavailableError, StylelibError, require_choice
from stylelib.core.storage import cache_folder, offline
from stylelib.datasets.downloads import Files, UnreachableError, download, mismatch
from stylelib.datasets.registry import CORPORA, REGISTRY, Entry, combine, digest, matching

# Why a download failed, by source: a chapter should wait for one time-out, not for one a table.
_failures: dict[str, str] = {}
_pinned_only = ContextVar("pinned_only", default=False)


@contextmanager
def pinned_only(wanted: bool) -> Iterator[None]:
    """Download nothing that could differ from the copy that the book's figures came from."""
    token = _pinned_only.set(wanted or _pinned_only.get())
    try:
        yield
    finally:
        _pinned_only.reset(token)


def cached_folder(name: str) -> Path:
    return cache_folder() / "data" / name


def _given_folder(name: str) -> Path | None:
    root = os.environ.get("STYLELIB_DATA")
    return Path(root).expanduser() / name if root else None


def find(name: str, *, whole: bool = False) -> Path | None:
    """The folder on this machine that has all of a data set's files, if there is one."""
    require_choice("data set", name, REGISTRY)
    for folder in (_given_folder(name), cached_folder(name)):
        if folder and all(matching(folder, each) for each in REGISTRY[name].patterns(whole)):
            return folder
    return None


def locate(name: str, *, whole: bool = False) -> Path:
    """The folder that holds a data set's files, checked, and downloaded first if need be.

    Args:
        name: A third party's data set, as `stylelib data` lists them.
        whole: Also get the sessions that our copy of a partial corpus lacks.
    """
    try:
        folder = find(name, whole=whole) or _fetch(REGISTRY[name], whole)
        entry = REGISTRY[name]
        hashes: dict[str, str] = {}
        if entry.pinned or folder != cached_folder(name):
            remedy = f"Restore it, or move {folder} away and run `stylelib data {name}`."
            _verify(entry, folder, str(folder), remedy)
            # Not the hashes found: a variant of a file is the same data.
            hashes = dict(entry.files)
        for pattern in set(entry.patterns(whole)) - set(hashes):
            hashes[pattern] = digest(folder, pattern)
    except OSError as error:
        raise StylelibError(f"Cannot use {error.filename}: {error.strerror}.") from error
    provenance.note(name, combine(hashes.items()), shipped=False)
    return folder


def _verify(entry: Entry, folder: Path, origin: str, remedy: str) -> None:
    for pattern, expected in entry.files.items():
        found = digest(folder, pattern)
        if found not in (expected, entry.variants.get(pattern)):
            what, first = f"{pattern} from {origin}", matching(folder, pattern)[0]
            raise mismatch(what, f"sha256 {expected}", f"sha256 {found}", first, remedy)


def _fetch(entry: Entry, whole: bool) -> Path:
    if offline():
        raise _unavailable(entry, "STYLELIB_OFFLINE forbids downloads")
    if _pinned_only.get() and not entry.pinned:
        raise _unavailable(entry, "a build downloads only what is pinned by hash")
    if entry.source not in _failures:
        try:
            return _keep(entry, download(entry, whole))
        except UnreachableError as error:
            _failures[entry.source] = str(error)
        except StylelibError as error:
            _failures[entry.source] = f"the download failed: {str(error).removesuffix('.')}"
    raise _unavailable(entry, _failures[entry.source])


def _keep(entry: Entry, files: Files) -> Path:
    """Put a download in the cache: checked first, and whole or not at all."""
    target = cached_folder(entry.name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        draft = Path(scratch, entry.name)
        names = [name for name in files if _is_wanted(entry, name)]
        for name in names:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(files[name])
        if lacking := [each for each in entry.files if not matching(draft, each)]:
            raise StylelibError(
                f"{entry.source} did not give {', '.join(lacking)}. It may have been changed."
            )
        if entry.pinned:
            _verify(entry, draft, entry.source, "Nothing was kept.")
        try:
            draft.rename(target)
        except OSError:  # Part of it is there already, or another process was quicker.
            for name in names:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).replace(target / name)
    return target


def _is_wanted(entry: Entry, name: str) -> bool:
    """Whether a name, which a source may have chosen, is one of the data set's own files."""
    patterns = map(Path, entry.patterns(whole=True))
    return any(
        Path(name).parent == each.parent and Path(name).match(str(each)) for each in patterns
    )


def _unavailable(entry: Entry, reason: str) -> DataUnavailableError:
    given = _given_folder(entry.name)
    looked = f"{given} or the cache" if given else "the cache"
    instead = ""
    if entry.name in CORPORA:
        instead = " Its `default` and `light` vectors need no download, nor does `sample`'s text."
    error = DataUnavailableError(
        f"The files of `{entry.name}` are not in {looked}, and {reason}. With a network, run "
        f"`stylelib data {entry.name}`, or set STYLELIB_DATA to a folder that has "
        f"`{entry.name}/`.{instead}",
        pinned=entry.pinned,
    )
    if entry.name == "study":  # As a note, since a chapter has advice of its own.
        error.add_note("Or use a data set that comes with stylelib, such as `duo`.")
    return error
