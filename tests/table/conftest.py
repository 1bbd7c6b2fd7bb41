import io
import json
import sys

import pygame
import pytest
from table.catalogue import has_glyph
from table.person import Clicker, Typist

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots import Prospect
from daifugo_env.cli import main, play
from daifugo_env.table import TableClosed, warmup
from daifugo_env.table.coach import ranking
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.window import loop
from daifugo_env.table.window.paint import letters


class Thrifty:
    """A quick coach with plain tastes: the earlier a move comes in the action table, the better."""

    def analyse(self, view, plans=None):
        """Each plan is a quarter of a point behind the one before, as far as the places allow."""
        plans = [tuple(plan) for plan in plans or ([move] for move in view.legal_moves())]
        plans.sort(key=lambda plan: sum(move.action or 10**6 for move in plan))
        rest, losses = [0] * (view.rules.players - 2), [min(index / 4, 1) for index in range(len(plans))]
        return [
            Prospect(
                plan, (1 - loss, loss, *rest), view.rules.points[0] - loss, 0.02, loss, 0.01 * bool(loss)
            )
            for plan, loss in zip(plans, losses, strict=True)
        ]


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture(autouse=True)
def no_warm_up(monkeypatch):
    """Each test compiles just what it uses."""
    monkeypatch.setattr(warmup, "STEPS", [lambda _: None] * len(warmup.STEPS))
    monkeypatch.setattr(warmup, "is_shipped", lambda: False)  # which an edit to the sources changes
    warmup._started.cache_clear()
    warmup.warm_up(Rules()).wait(warmup.SEARCH_STEP)


@pytest.fixture(autouse=True)
def analyst(monkeypatch):
    """Stands in for the search. The network is the real one."""
    analyst = Thrifty()
    monkeypatch.setattr(
        ranking, "load_bot", lambda name, seed: analyst if name == warmup.SEARCH else load_bot(name, seed)
    )
    return analyst


@pytest.fixture
def real_analyst(analyst, monkeypatch):
    monkeypatch.setattr(ranking, "load_bot", load_bot)


@pytest.fixture
def seated(monkeypatch):
    """Puts a person in front of every window that opens."""

    def seat(person):
        opened = loop.Window.__init__

        def open_before_them(self, *arguments):
            opened(self, *arguments)
            pygame.event.clear()
            person.window = self

        monkeypatch.setattr(loop.Window, "__init__", open_before_them)
        monkeypatch.setattr(loop, "SIZE", (800, 600))
        monkeypatch.setattr(loop, "LONGEST_STEP", 10)
        monkeypatch.setattr(pygame, "Clock", lambda: person)
        return person

    return seat


@pytest.fixture(params=[Clicker, Typist])
def person(request, seated):
    return seated(request.param())


@pytest.fixture
def clicker(seated):
    return seated(Clicker())


@pytest.fixture
def written(monkeypatch):
    """Every line of text that is drawn."""
    lines, draw = [], letters.line
    monkeypatch.setattr(letters, "line", lambda text, *look: lines.append(text) or draw(text, *look))
    yield lines
    assert not [letter for letter in set("".join(lines)) if not has_glyph(letter)]


class Home:
    """A data folder, and `daifugo play` run on it."""

    def __init__(self, path):
        self.path = path

    def play(self, person, script, *flags):
        person.script = script
        with pytest.raises(TableClosed):
            play.main(["--folder", str(self.path), *flags])
        assert script.gi_frame is None, "the window closed before the script's end"

    def set(self, **changes):
        DataFolder(self.path, pytest.fail).load_settings().update(**changes)

    @property
    def settings(self):
        return DataFolder(self.path, pytest.fail).load_settings()

    def save(self, game):
        DataFolder(self.path, pytest.fail).save_match(Match(game, ("heuristic",) * (game.rules.players - 1)))

    @property
    def kept(self):
        """The content of each kept match, the oldest first."""
        return [json.loads(path.read_bytes()) for path in sorted(self.path.glob("matches/*.json"))]

    @property
    def game(self):
        return Game.from_dict(json.loads((self.path / "match.json").read_text())["game"])


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "data")


@pytest.fixture
def type_in(home, monkeypatch, capsys):
    """Runs the terminal game until the lines run out, and returns what it printed."""

    def run(lines, *flags):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines) + "\n"))
        with pytest.raises(TableClosed):
            main(["play", "--text", "--folder", str(home.path), *flags])
        return capsys.readouterr().out

    return run


@pytest.fixture
def bot():
    return load_bot("heuristic", seed=0)
