"""Names that people type: their own, and those of their rule sets."""

import unicodedata
from collections.abc import Iterable

from .._support.terminal import printable
from .language import tr

LONGEST_NAME = 12


def checked_name(name: object, taken: Iterable[str] = ()) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else ""
    if not 0 < len(tidy) <= LONGEST_NAME or printable(tidy) != tidy:
        raise ValueError(tr("a name has 1 to {count} printable characters", count=LONGEST_NAME))
    if tidy.casefold() in map(str.casefold, taken):
        raise ValueError(tr("the name {name} is taken", name=tidy))
    return tidy


def checked_people(names: object, seats: int) -> tuple[str, ...]:
    """A name for each seat. An empty one is a bot's, but for the first seat's, which is "You"."""
    if not isinstance(names, list) or len(names) != seats:
        raise ValueError(f'"people" must list {seats} names')
    people: list[str] = []
    for name in names:
        people.append("" if name == "" else checked_name(name, people))
    return tuple(people)
