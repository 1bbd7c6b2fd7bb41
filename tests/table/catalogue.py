"""Updates the Japanese catalogue from the code, and compiles it: `python -m tests.table.catalogue`."""

import ast
import io
from functools import cache
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from fontTools.ttLib import TTFont

import daifugo_env
from daifugo_env import PRESETS, AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from daifugo_env._support.files import ContentError
from daifugo_env.bots import TIERS
from daifugo_env.core.cards import RANK_LETTERS, SUIT_NAMES
from daifugo_env.core.moves import SET_NAMES, rank_name, readings
from daifugo_env.match.events import EVENT_TEXTS
from daifugo_env.table.practice.hands import HANDS
from daifugo_env.table.text.glossary import HOUSE_RULES, TITLES
from daifugo_env.table.text.language import LOCALE
from daifugo_env.table.window.paint import letters

PO = LOCALE / "ja/LC_MESSAGES/table.po"
MO = PO.with_suffix(".mo")


def in_the_code():
    package = Path(daifugo_env.__file__).parent
    for path in [*sorted(package.glob("table/**/*.py")), package / "cli/replay.py", package / "cli/saved.py"]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("tr" | "mark"), [ast.Constant(text), *_]):
                    yield text
                case ast.Call(ast.Name("plural"), [_, ast.Constant(noun)]):
                    yield f"{{count}} {noun}", f"{{count}} {noun}s"


def from_the_engine():
    for rule in HOUSE_RULES.values():
        yield from filter(None, (rule.group, rule.help, rule.banner, rule.event))
        yield from (sentence.text for sentence in rule.fine_print)
    for error in (IllegalMoveError, MalformedMoveError, AmbiguousMoveError, ContentError):
        yield from error.REASONS.values()
    yield from (*TITLES, *SUIT_NAMES[:4], *SET_NAMES.values())
    yield from (
        text for text in EVENT_TEXTS.values() if all(text != rule.event for rule in HOUSE_RULES.values())
    )
    yield from (name.capitalize() for name in (*PRESETS, "custom", *TIERS) if name != "uecda")
    yield from (readings(move)[0].name for move in ("pass", "JK", "JK JK"))
    yield from (name for name in map(rank_name, range(len(RANK_LETTERS))) if not name.isdigit())


def from_the_guided_hands():
    for hand in HANDS.values():
        yield from filter(None, (hand.title, hand.about, *(note for _, note in hand.script()), hand.end))


def current():
    """Each message that is in use, with any translation that it has."""
    stored = pofile.read_po(io.BytesIO(PO.read_bytes()))
    blank = dict.fromkeys(("version", "msgid_bugs_address", "last_translator", "language_team"), "none")
    dates = dict.fromkeys(("creation_date", "revision_date"), stored.creation_date)
    catalogue = Catalog("ja", None, stored.header_comment, "daifugo-env", fuzzy=False, **blank, **dates)
    for text in (*in_the_code(), *from_the_engine(), *from_the_guided_hands()):
        catalogue.add(text, stored[text].string if text in stored else None)
    return catalogue


def has_glyph(letter):
    return bool(letters.SUIT.match(letter)) or ord(letter) in glyphs(bool(letters.JAPANESE.match(letter)))


@cache
def glyphs(japanese):
    return TTFont(
        letters.FONTS / ("BIZUDPGothic-Regular.ttf" if japanese else "Inter-Medium.otf")
    ).getBestCmap()


def compiled(catalogue):
    mofile.write_mo(file := io.BytesIO(), catalogue)
    return file.getvalue()


if __name__ == "__main__":
    catalogue = current()
    with PO.open("wb") as file:
        pofile.write_po(file, catalogue, width=110)
    MO.write_bytes(compiled(catalogue))
    print("To translate:", [message.id for message in catalogue if not any(message.string or "")])
