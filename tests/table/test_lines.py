"""What follows a move: in words, and stepped through."""

import json
import re

import pytest
from table.test_coach import TABLES

from daifugo_env import Game, Rules, load_bot
from daifugo_env.cli import main
from daifugo_env.table.coach.lines import outlook, played_out
from daifugo_env.table.coach.ranking import Option, read_line, write_line
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.window.screens.replay import EventsScreen

NAMES = ["Ann", "Aiko", "Botan"]


def told(hands, moves, forced=False, name_guesses=True, preset="tournament", **options):
    game = Game.from_hands(Rules.preset(preset, players=3, rounds=1), hands, leader=0, **options)
    view = game.view(0)
    for move in moves.split(", "):
        game.play(move)
    place = game.places[0]
    places = tuple(float(each == place) for each in range(3))
    option = Option((game.moves[0],), places, forced=forced, line=write_line(game.view(0).history))
    return outlook(Choice(view, NAMES), option, name_guesses)


CUT = ["4C 5D KS", "3D 6S", "8C QH"], "4C, 6S, 8C, QH, KS, pass, 5D"


@pytest.mark.parametrize(
    ("hands", "moves", "options", "said"),
    [
        (*CUT, {}, "Likely: Botan cuts with 8C and goes out on QH, and you come 2nd."),
        (
            *CUT,
            {"forced": True},
            "2nd place is certain. For instance, Botan cuts with 8C and goes out on QH, and you come 2nd.",
        ),
        (*CUT, {"name_guesses": False}, "Likely: Botan cuts and goes out, and you come 2nd."),
        (
            ["4C 5D", "AS 6S", "KH"],
            "4C, AS, pass, pass, 6S, KH",
            {},
            "Likely: Aiko takes the trick with AS, Botan goes out on KH, and you are left with 5D.",
        ),
        (
            ["4C 2S", "3D 3H", "3C"],
            "4C, pass, pass, 2S",
            {},
            "Likely: you take this trick, and you go out with a foul.",
        ),
        (
            ["4C 5D", "KH", "3C"],
            "4C, KH",
            {"previous": [0, 1, 2]},
            "Likely: Aiko goes out on KH, and you lose the throne.",
        ),
        (
            ["4C 8S 2S", "KH", "3C"],
            "2S, pass, pass, 8S, 4C",
            {"forced": True},
            "A forced win, such as by 2S → 8S → 4C.",
        ),
    ],
)
def test_a_line_in_words(hands, moves, options, said):
    assert told(hands, moves, **options) == said


@pytest.mark.parametrize("rules", TABLES)
def test_a_line_is_kept_as_text_and_a_hint_names_no_hidden_card(rules):
    game, bot, views = Game(rules.replace(rounds=1), 0), load_bot("random", seed=0), []
    while game.places[0] is None:
        views += [game.view(0)] * (game.turn == 0)
        game.play(bot.act(game.view(game.turn)))
    for view in views[::3]:
        line = game.view(0).history[len(view.history) :]
        option = Option((line[0].move,), (0, 1), line=write_line(line))
        assert read_line(option.line) == line
        assert played_out(view, option)[0].view(0) == view
        said = outlook(Choice(view, "VWXYZ"), option, name_guesses=False)
        seen = {*map(str, view.hand), *re.findall(r"\w\w", str(view.pile))}
        assert said.startswith("Likely: ")
        assert set(re.findall(r"\b(?:[2-9TJQKA][SHDC]|JK)\b", said)) <= seen


@pytest.mark.parametrize(
    "line", ["", "nonsense", "0 2S, 0 2S", "4 pass", "0 ZZ", "1 ? > 1", "0 name 3, 2 pick 3S"]
)
def test_a_line_that_cannot_be_played_is_left_out(line):
    view = Game.from_hands(Rules(players=3), ["4C 2S", "KH", "3C"], leader=0).view(0)
    assert outlook(Choice(view, NAMES), Option((view.check("2S"),), (1, 0, 0), line=line), True) == ""


def test_the_hint_and_the_review_tell_and_show_what_follows(real_analyst, person, home, bot, written, capsys):
    def step_through():
        yield from person.use("line")
        assert isinstance(person.screen, EventsScreen)
        while "forward" in person.controls:
            yield from person.use("forward")
            assert not any(card for seat in person.screen.scene.seats[1:] for card in seat.hand)
        yield from person.use("close")

    def script():
        yield from person.use("continue")
        yield from person.use("hint")
        yield from person.wait(lambda: "line" in person.controls)
        assert {"Forced win", "Misses a forced win"} <= {
            line.partition(", but ")[2].capitalize() or line for line in written
        }
        assert "A forced win, such as by 2♠ → 4♣." in " ".join(written)
        yield from person.use("hint")
        yield from step_through()
        assert {"guess", "One way that it may go", "A guess: you cannot see that hand"} <= set(written)
        yield from person.use("play")
        yield from person.play_on(bot, until=lambda: "review" in person.controls)
        yield from person.use("review")
        yield from person.wait(lambda: "line" in person.controls)
        yield from step_through()
        yield from person.wait(lambda: home.kept and home.kept[0]["lost"])

    rules = Rules.preset("simple", players=3, rounds=1)
    home.save(Game.from_hands(rules, ["4C 2S", "KH", "QD"], leader=0))
    home.play(person, script())
    [path] = home.path.glob("matches/*")
    best, played = json.loads(path.read_bytes())["review"][0]["options"]
    assert (best["forced"], best["line"], played["moves"]) == (True, "0 2S, 1 pass, 2 pass, 0 4C", ["4C"])
    assert main(["review", str(path)]) == 0
    assert re.search("4C — .*Aiko goes out on (KH|QD)", capsys.readouterr().out)
