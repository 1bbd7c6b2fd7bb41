"""Writing files so that a crash loses nothing, and reading them so that damage is named."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]
LARGEST_FILE = 64 * 2**20


class BadFileError(ValueError):
    """A file cannot be used. It has been left as it was."""

    def __init__(self, path: StrPath, cause: str) -> None:
        super().__init__(os.fspath(path), cause)
        self.path, self.cause = Path(path), cause

    def __str__(self) -> str:
        return f"cannot use {self.path}: {self.cause}"


def write_atomically(path: StrPath, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def write_json(path: StrPath, data: Any) -> None:
    write_atomically(path, (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode())


def read_bytes(path: StrPath, largest: int = LARGEST_FILE) -> bytes:
    with open(path, "rb") as file:
        content = b"" if os.fstat(file.fileno()).st_size > largest else file.read(largest + 1)
        if len(content) > largest or (not content and file.read(1)):
            raise BadFileError(path, f"it is too large (over {largest // 2**20} MB)")
    if not content.strip():
        raise BadFileError(path, "it is empty")
    return content


def check_format(data: Any, format: str, version: int) -> None:
    """Raise ValueError unless `data` says that it is this format, in this version or an earlier one."""
    found = data.get("format") if isinstance(data, dict) else None
    if found != format:
        other = f" (its format is {found[:40]!r})" if isinstance(found, str) else ""
        raise ValueError(f"it is not a {format} file{other}")
    if type(data.get("version")) is not int or data["version"] < 1:
        raise ValueError("it has no valid format version")
    if data["version"] > version:
        raise ValueError(
            f"it comes from a newer daifugo-env (format version {data['version']}; this one reads up to "
            f"{version}), so upgrade to open it"
        )


def read_json(path: StrPath, format: str, version: int) -> dict[str, Any]:
    content = read_bytes(path)
    try:
        data: dict[str, Any] = json.loads(content)  # from bytes, it sees a byte-order mark and UTF-16
        check_format(data, format, version)
    except RecursionError:
        raise BadFileError(path, "it is nested too deeply") from None
    except UnicodeDecodeError:
        raise BadFileError(path, f"it is not text, so not a {format} file") from None
    except json.JSONDecodeError as error:
        cut_off = error.doc.lstrip().startswith("{") and (
            error.pos >= len(error.doc.rstrip()) or not error.doc.rstrip().endswith("}")
        )
        cause = "it is cut off" if cut_off else "it is not valid JSON"
        raise BadFileError(path, f"{cause} (line {error.lineno}: {error.msg})") from None
    except ValueError as error:
        raise BadFileError(path, str(error)) from None
    return data
