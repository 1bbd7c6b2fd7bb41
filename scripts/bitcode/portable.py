"""What keeps bitcode from one machine the same on any other, and free of that machine's folders."""

import sys
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba.core.callconv import CPUCallConv

# Each is declared alike on every 64-bit system and Python. Before you add one, check that it takes and gives
# no C `long`, which has 32 bits on Windows. PyBool_FromLong is safe all the same: it only gets 0 or 1.
PORTABLE_SYMBOLS = {
    *("PyArg_UnpackTuple", "PyBool_FromLong", "PyBytes_FromStringAndSize", "PyFloat_AsDouble"),
    *("PyFloat_FromDouble", "PyLong_AsLongLong", "PyLong_FromLongLong", "PyNumber_Float", "PyNumber_Long"),
    *("PyObject_IsTrue", "PyTuple_GetItem", "PyTuple_New", "PyTuple_SetItem", "Py_DecRef", "Py_IncRef"),
    *("PyErr_Clear", "PyErr_Occurred", "PyErr_SetNone", "PyErr_SetString", "_Py_NoneStruct"),
    *("PyExc_RuntimeError", "PyExc_StopIteration", "PyExc_SystemError", "PyExc_TypeError"),
    *("PyErr_Format", "PyEval_RestoreThread", "PyEval_SaveThread", "PyExc_ValueError", "PyTuple_Size"),
    *("numba_adapt_ndarray", "numba_do_raise", "numba_runtime_build_excinfo_struct", "numba_unpickle"),
}


def leave_files_out_of_errors() -> None:
    """Keep Numba from writing into compiled code the file and line of each error that it can raise."""
    describe_error = CPUCallConv.build_excinfo_struct

    def without_place(self: Any, kind: Any, arguments: Any, place: Any, function: Any) -> Any:
        return describe_error(self, kind, arguments, None, function)

    CPUCallConv.build_excinfo_struct = without_place


def check_symbols(bitcode: bytes, name: str) -> None:
    """Raise a ValueError if the function of this name needs anything that only some systems have."""
    module = llvm.parse_bitcode(bitcode)
    needed = {value.name for value in [*module.functions, *module.global_variables] if value.is_declaration}
    general = {symbol for symbol in needed if symbol.startswith("llvm.") and ".x86." not in symbol}
    doubtful = needed - general - PORTABLE_SYMBOLS
    if doubtful:
        raise ValueError(f"{name} needs {', '.join(sorted(doubtful))}, which may differ between systems")


def check_names_no_folder(content: bytes, name: str) -> None:
    """Raise a ValueError if what is to be shipped for the function of this name holds a local path."""
    for folder in (Path.cwd(), Path(sys.prefix), Path(sys.base_prefix)):
        if bytes(folder) in content:
            raise ValueError(f"the code of {name} names the folder {folder}")
