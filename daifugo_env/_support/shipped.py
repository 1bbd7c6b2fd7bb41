"""Compiled code that comes with the package, so that a first run need not wait for the compiler.

Nearly all of compiling is the work of turning Python into optimised LLVM bitcode. That bitcode serves any
64-bit system, so it is shipped, and the user's machine only turns it into machine code of its own.

Each series of Numba has a zip archive, which `scripts/precompile` makes. A member is named
`MODULE/SOURCES/FUNCTION-KEY`: `SOURCES` is the hash of the module's sources, and `KEY` that of the arguments'
types and of all else that shapes the code. So what does not match is not found, and is compiled as usual.
"""

import hashlib
import pickle
import sys
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm

from .sources import PACKAGE, sources_hash

SERIES = ".".join(numba.__version__.split(".")[:2])
ARCHIVE = Path(__file__).with_name("bitcode") / f"numba-{SERIES}.zip"

SETTINGS = repr((numba.config.OPT, numba.config.BOUNDSCHECK))  # those of Numba's that change the code
# Bitcode holds offsets into words and into Python's objects. A free-threaded Python has larger objects.
_LAYOUT = repr((sys.byteorder, sys.maxsize, object.__basicsize__))


def member_name(function: Callable[..., Any], signature: Any) -> str:
    """Return the name under which the archive would hold a function, for these types of arguments."""
    sources = sources_hash(Path(function.__code__.co_filename))
    key = hashlib.sha256(repr(signature).encode()).hexdigest()[:16]
    return f"{function.__module__}/{sources}/{function.__name__}-{key}-{_system_key()}"


def shipped_code(function: Callable[..., Any], signature: Any, codegen: Any) -> tuple[Any, ...] | None:
    """Turn a function's shipped bitcode into code for this machine.

    Args:
        function: An entry, as it was written.
        signature: The Numba types of its arguments.
        codegen: Numba's code generator.

    Returns:
        The arguments from which Numba rebuilds a compiled function, or None if none is shipped or sound.
    """
    try:
        with zipfile.ZipFile(ARCHIVE) as archive:
            content = archive.read(member_name(function, signature))  # which checks its checksum
        name, bitcode, *description = pickle.loads(content)
    except Exception:  # A damaged archive raises errors of many kinds, and compiling answers them all.
        return None
    module = llvm.parse_bitcode(bitcode)
    module.triple = llvm.get_process_triple()
    module.data_layout = codegen._data_layout
    machine_code = codegen._tm.emit_object(module)
    library = (name, "object", (machine_code, bitcode))
    return (library, *description)


@cache
def is_shipped() -> bool:
    """Return whether the shipped code is for this Numba, these settings and these very sources."""
    try:
        with zipfile.ZipFile(ARCHIVE) as archive:
            return archive.testzip() is None and all(map(_is_current, archive.namelist()))
    except Exception:  # as above
        return False


def _is_current(member: str) -> bool:
    module, sources, function = member.split("/")
    file = PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
    return sources == sources_hash(file) and function.endswith(_system_key())


def _system_key() -> str:
    return hashlib.sha256((SETTINGS + _LAYOUT).encode()).hexdigest()[:8]
