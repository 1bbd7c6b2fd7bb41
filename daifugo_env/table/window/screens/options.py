"""The Settings dialog."""

from functools import partial

from pygame import FRect

from ...text.language import LANGUAGES, mark, speak, spoken, tr
from ..frame import ESCAPE, Frame, footer
from ..loop import Window
from ..paint import theme
from ..screen import Screen

ROW_HEIGHT = 54
# The label and the note of each switch, by its field in `Settings`.
SWITCHES = {
    "auto_pass": (
        mark("Automatic passes"),
        mark("Passes for you when you cannot play, except in games with friends."),
    ),
    "counter": (mark("Card counter"), mark("Shows how many cards of each rank you have not seen.")),
    "by_suit": (mark("Sort by suit"), mark("Your hand is grouped by suit, and then by rank.")),
    "steady_order": (mark("Keep the order"), mark("Your cards stay where they are under jack back.")),
    "four_colours": (mark("Four colours"), mark("Diamonds are blue, and clubs are green.")),
    "figures": (mark("Figures"), mark("Hints and reviews also show each move's chances and cost.")),
    "sound": (mark("Sound"), mark("Effects for cards, rules and your turn.")),
}


class Options(Screen):
    """The switches and, if `with_language`, the language.

    The language is not offered during a match, whose seats already have their names.
    """

    overlay = True
    focus = "close"

    def __init__(self, window: Window, with_language: bool = False) -> None:
        self._with_language = with_language
        self._settings = window.settings

    def draw(self, frame: Frame) -> None:
        rows = len(SWITCHES) + 1 if self._with_language else len(SWITCHES)
        inside = frame.dialog(tr("Settings"), 600, 140 + ROW_HEIGHT * rows)
        row = FRect(inside.left, inside.top + 46, inside.width, ROW_HEIGHT - 6)
        for name, (label, note) in SWITCHES.items():
            box = _draw_row(frame, row, tr(label), tr(note))
            is_on = getattr(self._settings, name)
            switch = partial(self._settings.update, **{name: not is_on})
            frame.button(name, tr("On") if is_on else tr("Off"), box, switch, primary=is_on)
            row.top += ROW_HEIGHT
        if self._with_language:
            box = _draw_row(frame, row, tr("Language"), tr("It follows your system until you choose."))
            codes = list(LANGUAGES)
            following = codes[(codes.index(spoken()) + 1) % len(codes)]
            frame.button("language", LANGUAGES[spoken()], box, partial(self._speak, following))
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _speak(self, language: str) -> None:
        self._settings.update(language=language)
        speak(language)


def _draw_row(frame: Frame, row: FRect, label: str, note: str) -> FRect:
    """Draw a setting's label and note, and return the place for its button."""
    frame.plate(row, theme.FAINT_GLASS)
    frame.text(label, (row.left + 14, row.top + 15), 14, bold=True)
    frame.text(note, (row.left + 14, row.top + 34), 11.5, theme.MUTED, room=row.width - 130)
    return FRect(row.right - 106, row.top + 7, 96, row.height - 14)
