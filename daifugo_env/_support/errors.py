"""Errors that name their cause: for programs as a code, and for people with what to do about it."""

import importlib
from collections.abc import Mapping
from types import ModuleType
from typing import Any, ClassVar, Self


class ReasonedError(ValueError):
    """An error that gives its cause as a code, as well as in words.

    `reason` is a code from `REASONS`, and `values` are what that code's wording names.
    """

    REASONS: ClassVar[Mapping[str, str]] = {}

    def __init__(self, *args: object, reason: str = "", values: Mapping[str, Any] = {}) -> None:
        super().__init__(*args)
        self.reason = reason
        self.values = dict(values)

    @classmethod
    def because(cls, reason: str, /, **values: Any) -> Self:
        """Make the error for a reason.

        Args:
            reason: A code from `REASONS`.
            **values: What that code's wording names.

        Returns:
            The error, with the wording as its message.
        """
        return cls(cls._worded(reason, values), reason=reason, values=values)

    @property
    def explanation(self) -> str:
        """The reason in English, without what it is about."""
        return self._worded(self.reason, self.values) if self.reason else str(self)

    def within(self, context: str) -> Self:
        """Put a context before the message.

        Args:
            context: Where the error arose, such as "game 3".

        Returns:
            This same error.
        """
        self.args = (f"{context}: {self}",)
        return self

    @classmethod
    def _worded(cls, reason: str, values: Mapping[str, Any]) -> str:
        """Fill in a code's wording. A tuple among the values is joined with "and"."""
        lists = {name: " and ".join(value) for name, value in values.items() if isinstance(value, tuple)}
        return cls.REASONS[reason].format_map({**values, **lists})


def retired(what: str, instead: str) -> ValueError:
    """Return the error for something that release 0.3.0 retired, which says what to do instead."""
    return ValueError(f"{what} was retired in release 0.3.0: {instead}. CHANGELOG.md has the upgrade steps")


def require(module: str, extra: str = "train") -> ModuleType:
    """Import an optional module, or raise an `ImportError` that names the extra to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {error.name or module}, which comes with the {extra} extra: "
            f'run pip install ".[{extra}]" in a clone of daifugo-env'
        ) from error
