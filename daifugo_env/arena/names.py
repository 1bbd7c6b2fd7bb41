"""Players' names as they are published: with no local folder, and each meaning one player."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePath

from ..bots.factories import split_name


def numbered(name: str) -> Iterator[str]:
    """Yield the name, and then those that tell others from it: `easy`, `easy #2`, `easy #3`."""
    yield name
    for number in count(2):
        yield f"{name} #{number}"


def check_two_names(names: Sequence[str] | None) -> None:
    """Raise ValueError unless the two sides of a comparison were given different names, or none."""
    if names is not None and (isinstance(names, str) or len(names) != 2 or names[0] == names[1]):
        raise ValueError(f"names must be two different names, not {names!r:.60}")


def short_names(names: Sequence[str]) -> list[str]:
    """Return each name as it is published. Names that differ still do.

    An absolute path keeps only as much of its end as tells it from the other absolute paths. If another
    player is called just that, it is numbered.
    """
    local = {name: parts for name in names if (parts := _local_path(name))}
    published = {name: name for name in names if name not in local}
    for name, (factory, path) in local.items():
        others = {each for its_factory, each in local.values() if its_factory == factory} - {path}
        short = factory + "/".join(_shortest_end(path, others))
        published[name] = next(each for each in numbered(short) if each not in published.values())
    return [published[name] for name in names]


def _shortest_end(path: tuple[str, ...], others: set[tuple[str, ...]]) -> tuple[str, ...]:
    """Return as few of a path's last parts as tell it from the other paths."""
    kept = 1
    while kept < len(path) and any(other[-kept:] == path[-kept:] for other in others):
        kept += 1
    return path[-kept:]


def _local_path(name: str) -> tuple[str, tuple[str, ...]] | None:
    """Split a name that holds an absolute path into any factory before it, and its parts below the root."""
    code, file = split_name(name)
    factory = f"{code}@" if code and file else ""
    path = PurePath(os.path.expanduser(name.removeprefix(factory)))
    if path.root and path.name:
        return factory, path.parts[1:]
    return None
