"""Names that people type: their own, and those of their rule sets."""

import unicodedata
from collections.abc import Iterable

from .._support.terminal import printable

LONGEST_NAME = 12


def checked_name(name: object, taken: Iterable[str] = ()) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else ""
    if not 0 < len(tidy) <= LONGEST_NAME or printable(tidy) != tidy:
        raise ValueError(f"a name has 1 to {LONGEST_NAME} printable characters")
    if tidy.casefold() in map(str.casefold, taken):
        raise ValueError(f"the name {tidy} is taken")
    return tidy


def checked_people(names: object, seats: int) -> tuple[str, ...]:
    """A name for each seat. An empty one is a bot's, but for the first seat's, which is "You"."""
    if not isinstance(names, list) or len(names) != seats:
        raise ValueError(f'"people" must list {seats} names')
    people: list[str] = []
    for name in names:
        people.append("" if name == "" else checked_name(name, people))
    return tuple(people)
