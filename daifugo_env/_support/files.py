"""Writing files so that a crash loses nothing, and reading them so that damage is named."""

import json
import os
import re
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import filelock

from .errors import ReasonedError

StrPath = str | os.PathLike[str]
LARGEST_FILE = 64 * 2**20
PATIENCE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)  # seconds between tries to replace a file that is held
ABANDONED_SECONDS = 86_400  # after which a draft that has not been written to is a killed writer's

_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.tmp")


class ContentError(ReasonedError):
    """What is wrong with some data, whether or not a file holds it."""

    REASONS: ClassVar[dict[str, str]] = {
        "empty": "it is empty",
        "too_large": "it is too large (over {megabytes} MB)",
        "too_deep": "it is nested too deeply",
        "not_text": "it is not text, so not a {wanted} file",
        "not_json": "it is not valid JSON (line {line}: {detail})",
        "cut_off": "it is cut off (line {line}: {detail})",
        "no_format": "it is not a {wanted} file",
        "other_format": "it is not a {wanted} file (its format is {found!r})",
        "no_version": "it has no valid format version",
        "newer": "it comes from a newer daifugo-env (format version {found}; this one reads up to {newest}), "
        "so upgrade to open it",
        "incompatible": "it was made for another {what} ({found}; this one is {ours})",
        "damaged": "it is damaged: {detail}",
        "not_safetensors": "it is damaged, or is not a safetensors file ({detail})",
        "invalid": "{detail}",
    }


class BadFileError(ContentError):
    """A file cannot be used. It has been left as it was."""

    def __init__(self, path: StrPath, cause: str | Exception) -> None:
        if not isinstance(cause, ContentError):
            cause = ContentError.because("invalid", detail=str(cause))
        super().__init__(os.fspath(path), str(cause), reason=cause.reason, values=cause.values)
        self.path, self.cause = Path(path), str(cause)

    def __str__(self) -> str:
        return f"cannot use {self.path}: {self.cause}"


def bad_file(path: StrPath, reason: str, **values: Any) -> BadFileError:
    return BadFileError(path, ContentError.because(reason, **values))


class FolderInUseError(OSError):
    """Another process holds the lock of a folder."""


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """Keep other processes out of this file's folder. The system frees the lock of one that is killed.

    Some network folders have no locks. There a marker file stands in, which only one process can create.

    Raises:
        FolderInUseError: Another process is in the folder. Its message begins with `refusal`.
    """
    marker = path.with_name(f"{path.name}.held")
    with ExitStack() as held:
        try:
            # filelock's own fallback takes the holder's file for a leftover, and so lets two in.
            held.enter_context(filelock.FileLock(path, timeout=0, fallback_to_soft=False))
            needs_marker = marker.exists()  # The holder's machine may have no locks, though this one has.
        except filelock.Timeout:
            raise FolderInUseError(refusal) from None
        except PermissionError:  # Locks work, and this one is another user's.
            raise
        except OSError:
            needs_marker = True
        if needs_marker:
            held.enter_context(_take_marker(marker, refusal))
        yield


def _take_marker(marker: Path, refusal: str) -> AbstractContextManager[object]:
    """Create the marker, in place of any that a killed process left on this machine.

    Nothing shows whether a process on another machine is alive, so its marker is left to the user.
    """
    for _ in range(2):  # The try that clears a dead process's marker does not also take it.
        with suppress(filelock.Timeout):
            return filelock.SoftFileLock(marker).acquire(timeout=0)
    raise FolderInUseError(f"{refusal}. If it was killed, delete {marker}")


@contextmanager
def locked_without_trace(path: Path, refusal: str) -> Iterator[None]:
    """As `locked`, for a folder that is the user's own: the lock's file is removed at the end."""
    with locked(path, refusal):
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


@contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """Give a hidden name for a file or folder that is not yet whole, and remove what is there at the end.

    The name is random, so writers need no lock, which a network folder may not have.
    """
    _clear_drafts(target.parent)
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        yield draft
    finally:
        _remove(draft)


def write_atomically(path: StrPath, content: bytes) -> None:
    """Readers see the old file or the new one, never a part. A pipe or a device is written to as it is."""
    with naming(path):
        if stream := stream_at(path):
            with open(stream, "wb", closefd=not isinstance(stream, int)) as file:
                file.write(content)
            return
        target = Path(os.path.realpath(path))  # a link stays a link
        with draft_beside(target) as draft:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            _replace(draft, target)


def stream_at(path: StrPath) -> StrPath | int | None:
    """None for a plain file. Standard output and error are given by number, wherever they were sent."""
    with suppress(OSError):
        status = os.stat(path)
        for number in (1, 2):
            with suppress(OSError):
                if status.st_ino and os.path.samestat(status, os.fstat(number)):
                    return number
        return None if stat.S_ISREG(status.st_mode) else path
    return None


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """Make an OSError name the file that the user asked for, and not its draft."""
    try:
        yield
    except OSError as error:
        raise (OSError(error.errno, error.strerror, os.fspath(path)) if error.errno else error) from None


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while a reader, such as a virus scanner, holds either file."""
    for pause in PATIENCE:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


@lru_cache(maxsize=1024)
def _clear_drafts(folder: Path) -> None:
    """Remove the drafts that killed writers left in a folder, once in each run."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            with suppress(OSError):  # Its writer may have just finished.
                if time.time() - _last_written(folder / name) > ABANDONED_SECONDS:
                    _remove(folder / name)


def _last_written(draft: Path) -> float:
    """Return the time of the latest change to a file, or to a folder and all that is in it."""
    return max(path.lstat().st_mtime for path in [draft, *draft.rglob("*")])


def _remove(draft: Path) -> None:
    """Remove a file or a folder, if it is there."""
    shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):
        draft.unlink()


def write_json(path: StrPath, data: Any) -> None:
    text = json.dumps(data, indent=1, ensure_ascii=False) + "\n"
    write_atomically(path, text.encode(errors="backslashreplace"))  # a file's name may hold lone surrogates


def read_bytes(path: StrPath, largest: int = LARGEST_FILE) -> bytes:
    with open(path, "rb") as file:
        content = b"" if os.fstat(file.fileno()).st_size > largest else file.read(largest + 1)
        if len(content) > largest or (not content and file.read(1)):
            raise bad_file(path, "too_large", megabytes=largest // 2**20)
    if not content.strip():
        raise bad_file(path, "empty")
    return content


def check_format(data: Any, format: str, version: int) -> None:
    """Raise ContentError unless `data` says that it is this format, in this version or an earlier one."""
    found = data.get("format") if isinstance(data, dict) else None
    if not isinstance(found, str):
        raise ContentError.because("no_format", wanted=format)
    if found != format:
        raise ContentError.because("other_format", wanted=format, found=found[:40])
    if type(data.get("version")) is not int or data["version"] < 1:
        raise ContentError.because("no_version")
    if data["version"] > version:
        raise ContentError.because("newer", found=data["version"], newest=version)


def read_json(path: StrPath, format: str, version: int, largest: int = LARGEST_FILE) -> dict[str, Any]:
    content = read_bytes(path, largest)
    try:
        data: dict[str, Any] = json.loads(content)  # from bytes, it sees a byte-order mark and UTF-16
        check_format(data, format, version)
    except RecursionError:
        raise bad_file(path, "too_deep") from None
    except UnicodeDecodeError:
        raise bad_file(path, "not_text", wanted=format) from None
    except json.JSONDecodeError as error:
        text = error.doc.rstrip()
        cut_off = text.lstrip().startswith("{") and (error.pos >= len(text) or not text.endswith("}"))
        raise bad_file(
            path, "cut_off" if cut_off else "not_json", line=error.lineno, detail=error.msg
        ) from None
    except ValueError as error:
        raise BadFileError(path, error) from None
    return data
