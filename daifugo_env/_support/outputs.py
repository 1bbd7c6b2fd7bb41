"""The check that nothing is written over what it was made from."""

import os
from collections.abc import Iterable
from contextlib import suppress

from .files import StrPath


def is_same_file(one: StrPath, other: StrPath) -> bool:
    """Whether two paths lead to one file, by any spelling or link. Neither need exist yet."""
    one, other = os.path.realpath(one), os.path.realpath(other)
    with suppress(OSError):
        return os.path.samefile(one, other)  # which knows hard links, and disks that ignore letter case
    return os.path.normcase(one) == os.path.normcase(other)


def check_not_an_input(output: StrPath, inputs: Iterable[StrPath]) -> None:
    """Raise ValueError if writing `output` would replace one of `inputs`."""
    for each in inputs:
        if is_same_file(output, each):
            raise ValueError(f"saving to {output} would replace the input {each}; name another file")
