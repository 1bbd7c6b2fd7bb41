"""`daifugo play`"""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from .._support.seeds import as_seed
from ..bots import TIERS, load_bot
from ..core.rules import MAX_PLAYERS, Rules
from ..table.errors import NoDisplayError
from ..table.settings import Settings
from ..table.storage import DataFolder
from ..table.terminal import play_in_terminal
from .flags import RuleFlags, parse


@dataclass(frozen=True, kw_only=True)
class Play(RuleFlags):
    """Take a seat against the bots. Every choice is remembered, so a flag need be given only once."""

    rules: str = "last"
    """simple (for beginners), standard, tournament, all-in, custom (your own last mix) or uecda."""
    opponents: tuple[str, ...] = ()
    """2 to 4 bots: easy, normal, hard, expert, a .safetensors file or module:factory. One fills the table."""
    speed: Literal["slow", "normal", "fast"] | None = None
    """How quickly the bots' moves go by."""
    sound: bool | None = None
    """Sound effects."""
    text: bool = False
    """Play in this terminal, typing moves."""
    seed: int | None = None
    """Repeats the deals of a new match."""
    folder: Path | None = None
    """Where the match and the settings are kept, in place of the platform's data folder."""

    @property
    def sets_up_a_match(self) -> bool:
        return bool(self.rules != "last" or self.changes() or self.opponents or self.seed is not None)

    def apply_to(self, settings: Settings) -> None:
        """Nothing is remembered unless all of it is valid."""
        rules = self._rules_after(settings)
        bots = tuple(map(_checked_bot, self.opponents))
        if len(bots) == 1:
            bots *= rules.players - 1
        settings.update(
            rules=rules,
            custom=rules if rules.name == "custom" else settings.custom,
            levels=bots + settings.levels[len(bots) :],
            speed=self.speed or settings.speed,
            sound=settings.sound if self.sound is None else self.sound,
        )

    def _rules_after(self, settings: Settings) -> Rules:
        changes, count = self.changes(), len(self.opponents)
        if count >= MAX_PLAYERS:
            raise ValueError(f"--opponents takes at most {MAX_PLAYERS - 1} bots, not {count}")
        if count > 1 and changes.setdefault("players", count + 1) != count + 1:
            raise ValueError(f"--players {changes['players']} does not fit {count} opponents")
        if self.rules == "last":
            return settings.rules.replace(**changes)
        rules = settings.custom if self.rules == "custom" else Rules.preset(self.rules)
        if not rules.uecda:
            rules = replace(rules, players=settings.rules.players, rounds=settings.rules.rounds)
        return rules.replace(**changes)


def _checked_bot(name: str) -> str:
    """The name as it will still work from another folder."""
    if name not in TIERS:
        load_bot(name, seed=0)
    return str(Path(name).resolve()) if name.endswith(".safetensors") else name


def main(argv: list[str]) -> None:
    flags = parse(Play, argv, "play")
    as_seed(flags.seed)  # a bad one is refused before a window opens
    if flags.text:
        folder = DataFolder(flags.folder, warn=print)
        settings = folder.load_settings()
        flags.apply_to(settings)
        play_in_terminal(folder, settings, flags.seed, set_up=flags.sets_up_a_match)
    else:
        _play_in_window(flags)


def _play_in_window(flags: Play) -> None:
    from ..table.window.app import App  # and with it pygame
    from ..table.window.loop import Window, require_display

    try:
        require_display()
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; `daifugo play --text` plays in the terminal") from None
    warnings: list[str] = []
    folder = DataFolder(flags.folder, warn=warnings.append)
    try:
        settings = folder.load_settings()
        flags.apply_to(settings)
    except (ValueError, OSError, ImportError):
        print(*warnings, sep="\n", end="\n" * bool(warnings))  # there will be no window to say it in
        raise
    with closing(Window(settings)) as window:
        App(window, folder, flags.seed).run(warnings, set_up=flags.sets_up_a_match)
