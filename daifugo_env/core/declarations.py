"""What is declared about a rule. Its state slot, flag, setting, help and banner all follow from this."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

Value = TypeVar("Value", bool, int)


class Sentence(NamedTuple):
    """One sentence of an explanation. If it rests on other rules, `holds(rules)` says when it is told."""

    text: str
    holds: Callable[[Any], object] = lambda rules: True


def told_under(rules: Any, sentences: Iterable[Sentence]) -> list[str]:
    """Return the text of each sentence that holds under these rules."""
    return [sentence.text for sentence in sentences if sentence.holds(rules)]


@dataclass(frozen=True)
class Declaration:
    """The names, values and explanations of one field of `Rules`."""

    name: str
    japanese: str
    romaji: str
    help: str  # one line for a newcomer, which holds whatever the other rules are
    group: str = "Special plays"  # its heading in lists of rules
    values: Sequence[int] = (False, True)
    needs: str = ""  # the switch without which it does nothing
    fine_print: Sequence[Sentence] = ()  # what the table's help adds
    details: Sequence[Sentence] = ()  # what `describe_rules` adds to both, for a player who sees no table
    banner: str = ""  # the line under its name when it fires
    event: str = ""  # how the game's events report it

    @property
    def is_switch(self) -> bool:
        """Whether the rule is on or off, rather than a number."""
        return isinstance(self.values[0], bool)

    @property
    def choices(self) -> str:
        """The values that the rule can take, in words for an error message."""
        if self.is_switch:
            return "True or False"
        *most, last = self.values
        return f"from {most[0]} to {last}" if len(most) > 3 else f"{', '.join(map(str, most))} or {last}"

    def checked(self, name: str, value: Any) -> int:
        """Return a value as a plain bool or int. Raise a ValueError that says `name` if it is not allowed."""
        if type(value).__name__ in ("bool", "bool_"):  # NumPy's will do
            if self.is_switch:
                return bool(value)
        elif not self.is_switch and hasattr(value, "__index__") and operator.index(value) in self.values:
            return operator.index(value)
        raise ValueError(f"{name} must be {self.choices}, not {value!r:.60}")


def rule(default: Value, *names: Any, **details: Any) -> Value:
    """Declare a field of `Rules`. The arguments after the default are those of `Declaration`."""
    return field(default=default, metadata={"declaration": Declaration(*names, **details)})
