"""Writing files so that a crash loses nothing, and reading them so that damage is named."""

import json
import os
import re
import secrets
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

from .errors import ReasonedError

StrPath = str | os.PathLike[str]
LARGEST_FILE = 64 * 2**20
PATIENCE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)  # seconds between tries to replace a file that is held
ABANDONED_AFTER = 600  # seconds; no live writer leaves its draft untouched for so long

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


def write_atomically(path: StrPath, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    _clear_drafts(target.parent, int(time.monotonic() // ABANDONED_AFTER))
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        _replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while a reader, such as a virus scanner, holds either file."""
    for pause in PATIENCE:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


@lru_cache(maxsize=1024)
def _clear_drafts(folder: Path, period: int) -> None:
    """Remove what killed writers left. The cache lets a folder be listed only once in each period."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _DRAFT.fullmatch(entry.name) and entry.stat().st_mtime < time.time() - ABANDONED_AFTER:
                    os.unlink(entry)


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
