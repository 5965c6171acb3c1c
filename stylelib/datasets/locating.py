"""Finding a data set's own files: in `STYLELIB_DATA`, then in the cache, then at its source."""

import os
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from stylelib.core import provenance
from stylelib.core.errors import DataUnavailableError, StylelibError, require_choice
from stylelib.core.storage import cache_folder, offline, trying, write_atomic
from stylelib.datasets.registry import REGISTRY, Entry, digest, matching

# Seconds to wait for a connection, and then for each next piece of the answer.
TIMEOUT = (4.0, 60.0)


def cached_folder(name: str) -> Path:
    return cache_folder() / "data" / name


def find(name: str) -> Path | None:
    """The folder on this machine that has a data set's files, as they are pinned, if any has."""
    require_choice("data set", name, REGISTRY)
    entry, root = REGISTRY[name], os.environ.get("STYLELIB_DATA")
    if root and _is_complete(entry, given := Path(root).expanduser() / name):
        if fault := _fault(entry, given):
            raise StylelibError(
                f"{fault} It was probably cut short or edited, or its line ends were converted. "
                f"Restore it, or move {given} away and run `stylelib data {name}`."
            )
        return given
    # The cache is ours, so a copy there that is wrong is fetched again.
    cached = cached_folder(name)
    return cached if _is_complete(entry, cached) and not _fault(entry, cached) else None


def locate(name: str) -> Path:
    """The folder that holds a third party's data set, checked, and downloaded first if need be."""
    with trying(f"use the files of `{name}`"):
        folder = find(name) or _fetch(REGISTRY[name])
    provenance.note(name, REGISTRY[name].sha256)
    return folder


def _is_complete(entry: Entry, folder: Path) -> bool:
    return all(matching(folder, pattern) for pattern in entry.files)


def _fault(entry: Entry, folder: Path) -> str:
    """What in a folder is not as it is pinned; empty if all is well."""
    for pattern, expected in entry.files.items():
        found = digest(pattern, {one.name: one.read_bytes() for one in matching(folder, pattern)})
        if found not in (expected, entry.variants.get(pattern)):
            return f"{folder / pattern} has sha256 {found}, and should have {expected}."
    return ""


def _fetch(entry: Entry) -> Path:
    if offline():
        raise _unavailable(entry, "STYLELIB_OFFLINE forbids downloads")
    import pooch

    download = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            download(entry.source, path := Path(scratch, "archive"), None)
            with zipfile.ZipFile(path) as archive:
                found = {pattern: _pinned(archive, entry, pattern) for pattern in entry.files}
        except OSError as error:  # The errors of `requests` are among these.
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else type(error).__name__
            raise _unavailable(entry, f"{entry.source} could not be fetched ({cause})") from error
        except zipfile.BadZipFile as error:
            cause = "gave no zip archive, but perhaps a proxy's sign-in page"
            raise _unavailable(entry, f"{entry.source} {cause}") from error
    target = cached_folder(entry.name)
    for pattern, files in found.items():
        for name, content in files.items():
            write_atomic((target / pattern).with_name(name), content)
        for other in matching(target, pattern):
            if other.name not in files:
                other.unlink()
    return target


def _pinned(archive: zipfile.ZipFile, entry: Entry, pattern: str) -> dict[str, bytes]:
    """A pattern's files, from whichever of the archive's folders has them as they are pinned.

    GitHub may compress a commit differently over time, so the archive itself has no fixed hash.
    """
    folders: dict[PurePosixPath, dict[str, bytes]] = {}
    for member in archive.namelist():
        if (path := PurePosixPath(member)).match(pattern):
            folders.setdefault(path.parent, {})[path.name] = archive.read(member)
    expected = entry.files[pattern]
    for files in folders.values():
        if digest(pattern, files) == expected:
            return files
    raise _unavailable(entry, f"{entry.source} has no {pattern} with sha256 {expected}")


def _unavailable(entry: Entry, reason: str) -> DataUnavailableError:
    return DataUnavailableError(
        f"The files of `{entry.name}` are not on this machine, and {reason}. With a network, run "
        f"`stylelib data {entry.name}`, or set STYLELIB_DATA to a folder that has `{entry.name}/`."
    )
