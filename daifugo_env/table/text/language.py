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

_language = "en"
_catalogue = gettext.NullTranslations()


def speak(language: str) -> None:
    """Change the table's language to one of `LANGUAGES`, or with "system" to the system's."""
    global _language, _catalogue
    _language = _system_language() if language == "system" else language
    _catalogue = gettext.translation("table", LOCALE, [_language], fallback=True)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Speak a language inside a `with` block, and English after it."""
    speak(language)
    try:
        yield
    finally:
        speak("en")


def spoken() -> str:
    """Return the code of the language that the table speaks now."""
    return _language


def tr(text: str, /, **values: object) -> str:
    """Translate a text, and fill its blanks. It stays in English if it has no translation."""
    if text:  # For the empty text, gettext would return the catalogue's header.
        text = _catalogue.gettext(text)
    return text.format_map(values) if values else text


def mark(text: str) -> str:
    """Mark a constant for the catalogue, and return it unchanged. `tr` translates it where it is shown."""
    return text


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, translated: "1 card", or "2 cards"."""
    return _catalogue.ngettext(f"{{count}} {noun}", f"{{count}} {noun}s", count).format(count=count)


def _system_language() -> str:
    """Return the first of the system's languages that the table speaks, or else English."""
    # As in gettext, the first variable that is set counts. It may list several, in order of preference.
    variables = map(os.getenv, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    names = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    for name in names.split(":"):
        # A name is like "ja_JP.UTF-8" or, on Windows, "Japanese_Japan".
        language = re.split("[_.@-]", name)[0]
        code = locale.normalize(language).partition("_")[0]
        if code in LANGUAGES:
            return code
    return "en"
