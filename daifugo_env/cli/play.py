"""`daifugo play`."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .._support.arguments import usual_spelling
from .._support.seeds import as_seed
from ..bots import TIERS, load_bot
from ..bots.factories import with_absolute_path
from ..core.rules import MAX_PLAYERS, Rules
from ..table.errors import NoDisplayError
from ..table.saves.library import Library
from ..table.saves.settings import SWITCHES, Settings, checked_people
from ..table.saves.storage import DataFolder
from ..table.terminal.game import play_in_terminal
from ..table.terminal.printing import say
from ..table.text.language import speaking
from .flags import RuleFlags, parse


@dataclass(frozen=True, kw_only=True)
class PlayFlags(RuleFlags):
    """Take a seat against the bots. Every choice is remembered, so a flag need be given only once."""

    rules: str = "last"
    """simple (for beginners), standard, tournament, all-in, local, president, party, mini, uecda,
    custom (your own last mix), or a name that you gave with --save-rules."""
    opponents: tuple[str, ...] = ()
    """1 to 4 bots: easy, normal, hard, expert, a weights file or module:factory. One fills the table."""
    people: tuple[str, ...] = ()
    """Friends at one screen: a name for each seat, from yours on. `bot` leaves a seat to its bot."""
    save_rules: str | None = None
    """Keep the rules under this name."""
    auto_pass: bool | None = None
    """Pass by itself when nothing else is legal. Never with several people."""
    counter: bool | None = None
    """Show how many cards of each rank you have not seen."""
    by_suit: bool | None = None
    """Sort your hand by suit."""
    steady_order: bool | None = None
    """Keep your hand's order under jack back."""
    four_colours: bool | None = None
    """Blue diamonds and green clubs."""
    figures: bool | None = None
    """Show the chances and errors in hints and reviews, beside the words."""
    hints: bool | None = None
    """Allow hints in new matches."""
    speed: Literal["slow", "normal", "fast"] | None = None
    """How quickly the bots' moves go by."""
    sound: bool | None = None
    """Sound effects."""
    language: Literal["en", "ja", "system"] | None = None
    """English or Japanese. At first, the system's."""
    text: bool = False
    """Play in this terminal, typing moves."""
    seed: int | None = None
    """Repeats the deals of a new match."""
    folder: Path | None = None
    """Where the matches and the settings are kept, in place of the platform's data folder."""

    @property
    def trusted(self) -> list[str]:
        """The bots that the person has just named, as a match keeps them. Their code runs unasked."""
        return [with_absolute_path(name) for name in self.opponents]

    @property
    def sets_up_a_match(self) -> bool:
        """Whether any flag describes a new match, so that an unfinished one is not simply continued."""
        names_rules = usual_spelling(self.rules) != "last" or self.changes()
        return bool(names_rules or self.opponents or self.people or self.seed is not None)

    def changes_to(self, settings: Settings) -> dict[str, Any]:
        """Return the fields of the settings as these flags would have them.

        The caller applies them all at once, so that nothing is remembered unless all of it is valid.
        """
        rules = self._rules_after(settings)
        changes = {
            "rules": rules,
            "custom": rules if rules.name == "custom" else settings.custom,
            "levels": self._levels_after(settings, rules),
            "language": self.language or settings.language,
            "speed": self.speed or settings.speed,
            "people": self._people_after(settings, rules),
        }
        if self.save_rules is not None:
            changes["rule_sets"] = settings.with_rule_set(self.save_rules, rules)
        for name in SWITCHES:
            if getattr(self, name) is not None:
                changes[name] = getattr(self, name)
        return changes

    def _levels_after(self, settings: Settings, rules: Rules) -> tuple[str, ...]:
        bots = tuple(map(_checked_bot, self.opponents))
        if len(bots) == 1:
            bots *= rules.players - 1
        return bots + settings.levels[len(bots) :]

    def _people_after(self, settings: Settings, rules: Rules) -> tuple[str, ...]:
        if len(self.people) > rules.players:
            raise ValueError(f"--people names {len(self.people)} seats, but --players is {rules.players}")
        if not (self.people or self.opponents):
            return settings.people
        # With --opponents alone, the bots take back every seat but the person's own.
        given = self.people or settings.people[:1]
        names = ["" if name.lower() in ("bot", "you") else name for name in given]
        unnamed = [""] * (MAX_PLAYERS - len(names))
        return checked_people(names + unnamed, MAX_PLAYERS)

    def _rules_after(self, settings: Settings) -> Rules:
        changes = self.changes()
        count = len(self.opponents)
        if count >= MAX_PLAYERS:
            raise ValueError(f"--opponents takes at most {MAX_PLAYERS - 1} bots, not {count}")
        if count > 1:  # Several opponents set the number of players, where a single one fills the table.
            players = changes.setdefault("players", count + 1)
            if players != count + 1:
                raise ValueError(
                    f"--players {players} does not fit {count} opponents; leave it out, or name one bot "
                    "to fill the table"
                )
        if usual_spelling(self.rules) == "last":
            return settings.rules.replace(**changes)
        return settings.preset(self.rules, **changes)


def _checked_bot(name: str) -> str:
    """Check that a bot loads, and return its name as it will still work from another folder."""
    if usual_spelling(name) in TIERS:
        return usual_spelling(name)
    load_bot(name, seed=0)
    return with_absolute_path(name)


def main(argv: list[str]) -> None:
    """Open the table, in a window or in the terminal."""
    flags = parse(PlayFlags, argv, "play")
    as_seed(flags.seed)  # This refuses a bad seed before a window opens.
    if flags.text:
        _play_in_terminal(flags)
    else:
        _play_in_window(flags)


def _play_in_terminal(flags: PlayFlags) -> None:
    folder = DataFolder(flags.folder, warn=say)
    settings = folder.load_settings()
    changes = flags.changes_to(settings)
    with folder.locked(), speaking(changes["language"]), closing(Library(folder)) as library:
        settings.update(**changes)
        play_in_terminal(library, settings, flags.seed, flags.trusted, set_up=flags.sets_up_a_match)


def _play_in_window(flags: PlayFlags) -> None:
    # These import pygame, which the terminal game does without.
    from ..table.window.app import App
    from ..table.window.loop import Window, require_display

    try:
        require_display()
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; `daifugo play --text` plays in the terminal") from None
    warnings: list[str] = []
    folder = DataFolder(flags.folder, warn=warnings.append)
    try:
        settings = folder.load_settings()
        changes = flags.changes_to(settings)
    except (ValueError, OSError, ImportError):
        for warning in warnings:  # There will be no window to show them in.
            print(warning)
        raise
    with folder.locked(), speaking(changes["language"]):
        settings.update(**changes)
        with closing(Library(folder)) as library, closing(Window(settings)) as window:
            App(window, library, flags.seed, flags.trusted).run(warnings, set_up=flags.sets_up_a_match)
