"""Each public name and member says what it does, what its arguments are, and what it returns.

A failure lists all that its module lacks: run `pytest tests/package/test_docstrings.py`.
"""

import importlib

import griffe
import pytest

from scripts.site import public

ARGS = griffe.DocstringSectionParameters
RESULTS = (griffe.DocstringSectionReturns, griffe.DocstringSectionYields)
# Their docstrings send the reader to that of `env`, which must then describe all of their arguments.
LIKE_ENV = {"parallel_env", "DaifugoEnv"}


def gaps_of_arguments(function, *documented):
    """Yield a gap for the arguments that none of these docstrings describes."""
    if documented[0].name in LIKE_ENV:
        documented += (function.modules_collection["daifugo_env.env"],)
    described = {name for each in documented for name, text in public.entries(each, ARGS).items() if text}
    missing = [parameter.name for parameter in public.arguments(function) if parameter.name not in described]
    if missing:
        yield f"Args: lacks {', '.join(missing)}"


def says_what_it_returns(function):
    """Where there is no argument to describe, a docstring that opens with "Return" says enough."""
    if any(isinstance(section, RESULTS) for section in public.sections(function)):
        return True
    return not public.arguments(function) and function.docstring.value.startswith(("Return ", "Yield "))


def gaps_of_function(function):
    if not function.docstring:
        yield "no docstring"
        return
    yield from gaps_of_arguments(function, function)
    if str(function.returns) not in ("None", "NoReturn") and not says_what_it_returns(function):
        yield "no Returns:"


def gaps_of_member(owner, member, library_bases):
    if any(hasattr(base, member.name) for base in library_bases):
        return  # The library says what it does.
    if member.is_function:
        yield from gaps_of_function(member)
        return
    # Other attributes, such as those that `__init__` sets, are public only if they are described.
    is_field = public.has_fields(member.parent) and "instance-attribute" in member.labels
    is_described = member.docstring or public.attribute_text(owner, member)
    if (is_field or "property" in member.labels) and not is_described:
        yield "no docstring, and not under Attributes:"


def gaps_of_class(owner, library_bases):
    if not owner.docstring:
        yield owner, "no docstring"
    constructor = public.constructor(owner)
    is_exception = BaseException in library_bases  # which users catch, and do not make
    if constructor and not is_exception:
        for gap in gaps_of_arguments(constructor, owner, constructor):
            yield owner, gap
    for member in public.members(owner).values():
        for gap in gaps_of_member(owner, member, library_bases):
            yield member, gap


def gaps_of_module(module):
    """Yield each definition that lacks something, with what it lacks."""
    package = module.package.name
    for name, definition in public.exports(module).items():
        if definition.is_class:
            bases = getattr(importlib.import_module(module.path), name).__mro__
            yield from gaps_of_class(
                definition, [base for base in bases if not base.__module__.startswith(package)]
            )
        elif definition.is_function:
            yield from ((definition, gap) for gap in gaps_of_function(definition))
        elif not definition.docstring:
            yield definition, "no docstring under its assignment"


SAMPLE = '''
from dataclasses import dataclass
from typing import NamedTuple

__all__ = ["BARE", "SIZE", "Hand", "Oops", "Pair", "Seat", "deal", "undescribed", "whole"]
BARE = 1
SIZE = 2
"""A size."""

def undescribed(): ...

def deal(cards: int, *, seed: int, **options: int) -> int:
    """Return a deal.

    Args:
        cards: How many.
    """

def whole(*cards: int) -> int:
    """Count.

    Args:
        *cards: Any.

    Returns:
        The count.
    """

class _Base:
    def inherited(self) -> None: ...

class Hand(_Base, dict):
    """A hand."""
    def __init__(self, cards: int) -> None:
        self.unmentioned = cards
    def copy(self) -> dict: ...
    @property
    def size(self) -> int: ...
    def best(self) -> int:
        """Return the best card."""
    def _private(self): ...

class Oops(ValueError):
    """An error."""
    def __init__(self, cause: str) -> None: ...

@dataclass
class Seat:
    """A seat.

    Attributes:
        listed: Said here.
    """
    listed: int
    below: int
    """Said here."""
    bare: int = 0

class Pair(NamedTuple):
    first: int
'''


def test_each_kind_of_gap_is_found_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "half_described.py").write_text(SAMPLE)
    monkeypatch.syspath_prepend(tmp_path)
    module = public.read_source("half_described", tmp_path)["half_described"]
    assert [(definition.name, gap) for definition, gap in gaps_of_module(module)] == [
        ("BARE", "no docstring under its assignment"),
        ("Hand", "Args: lacks cards"),
        ("inherited", "no docstring"),
        ("size", "no docstring, and not under Attributes:"),
        ("Pair", "no docstring"),
        ("first", "no docstring, and not under Attributes:"),
        ("bare", "no docstring, and not under Attributes:"),
        ("deal", "Args: lacks seed, options"),
        ("deal", "no Returns:"),
        ("undescribed", "no docstring"),
    ]


@pytest.fixture(scope="module")
def source():
    return public.read_source()


@pytest.mark.parametrize("module", public.public_modules())
def test_the_public_names_are_described(module, source):
    assert source[module].exports
    lines = [
        f"{definition.relative_filepath}:{definition.lineno}: {definition.name}: {gap}"
        for definition, gap in gaps_of_module(source[module])
    ]
    if lines:
        pytest.fail("\n".join(dict.fromkeys(lines)), pytrace=False)
