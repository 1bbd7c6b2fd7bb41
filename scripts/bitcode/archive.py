"""Writing compiled entries to an archive, as `daifugo_env._support.shipped` reads it."""

import copy
import pickle
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from daifugo_env._support.files import draft_beside
from daifugo_env._support.shipped import member_name

from .portable import check_names_no_folder, check_symbols

LARGEST_ARCHIVE = 4_000_000  # bytes


def write_archive(entries: Iterable[Any], target: Path) -> None:
    """Write the bitcode of these entries, which this process must have compiled itself."""
    members = dict(_members(entries))
    with draft_beside(target) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, content in sorted(members.items()):
                # A bare ZipInfo has a fixed date, so that the same code makes the same file.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=9)
        size = draft.stat().st_size
        if size > LARGEST_ARCHIVE:
            raise ValueError(f"the archive would have {size:,} bytes, and may have {LARGEST_ARCHIVE:,}")
        draft.replace(target)


def _members(entries: Iterable[Any]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each entry, for each kind of arguments that it was compiled for."""
    for entry in entries:
        function = entry.py_func
        if not entry.overloads:
            raise ValueError(f"nothing in workload.py calls {function.__module__}.{function.__name__}")
        for signature, compiled in entry.overloads.items():
            content = _content(compiled)
            check_symbols(compiled.library.portable_bitcode, function.__name__)
            check_names_no_folder(content, function.__name__)
            yield member_name(function, signature), content


def _content(compiled: Any) -> bytes:
    """Pickle a compiled function as `shipped.shipped_code` reads it."""
    parts = compiled._reduce()  # noqa: SLF001
    _, descriptor, environment, signature, object_mode, lifted, _, setups, environments = parts
    descriptor = copy.copy(descriptor)
    descriptor.doc = ""
    # Python's own signature has annotations, which another Python or NumPy might not unpickle.
    signature = signature.replace(pysig=None)
    listing = ""  # of the source with its types, which would name local folders
    bitcode = compiled.library.portable_bitcode
    description = (descriptor, environment, signature, object_mode, lifted, listing, setups, environments)
    return pickle.dumps((compiled.library.name, bitcode, *description), protocol=5)
