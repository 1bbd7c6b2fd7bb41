"""The table's language. It is English but for `daifugo play` and `daifugo replay`, which choose one."""

import gettext
import locale
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LANGUAGES = {"en": "English", "ja": "日本語"}
LOCALE = Path(__file__).parents[1] / "locale"

_language, _catalogue = "en", gettext.NullTranslations()


def speak(language: str) -> None:
    """One of `LANGUAGES`, or "system"."""
    global _language, _catalogue
    _language = _system_language() if language == "system" else language
    _catalogue = gettext.translation("table", LOCALE, [_language], fallback=True)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    speak(language)
    try:
        yield
    finally:
        speak("en")


def spoken() -> str:
    return _language


def tr(text: str, /, **values: object) -> str:
    """The translation, or the English if there is none, with its blanks filled."""
    text = text and _catalogue.gettext(text)  # the empty message is the catalogue's header
    return text.format_map(values) if values else text


def mark(text: str) -> str:
    """Puts a constant in the catalogue. `tr` translates it where it is shown."""
    return text


def plural(count: int, noun: str) -> str:
    return _catalogue.ngettext(f"{{count}} {noun}", f"{{count}} {noun}s", count).format(count=count)


def _system_language() -> str:
    """As gettext chooses: the first variable that is set may list several, in order of preference."""
    variables = map(os.getenv, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    names = next(filter(None, variables), None) or locale.getlocale()[0] or ""  # on Windows, "Japanese_Japan"
    codes = (locale.normalize(re.split("[_.@-]", name)[0]).partition("_")[0] for name in names.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")
