"""Hints and reviews in the window and the terminal, and `daifugo review`."""

import json
import re
import threading
from pathlib import Path

import pygame
import pytest
from table.person import PATIENCE

from daifugo_env import Game, Rules, env
from daifugo_env.cli import main
from daifugo_env.core.cards import parse_cards, write_cards
from daifugo_env.table import warmup
from daifugo_env.table.coach.rounds import rounds_of
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.scenes.scene import numbered_scenes, seats_for
from daifugo_env.table.window.board import Board
from daifugo_env.table.window.screens import account
from daifugo_env.table.window.screens.review import ReviewScreen
from daifugo_env.uecda import read_log

SAMPLE = Path(__file__).parents[1] / "samples/match-v2-reviewed.json"


def position(moves=(), rounds=2):
    rules = Rules.preset("simple", players=3, rounds=rounds)
    game = Game.from_hands(rules, ["3C KS AS 2S", "4S 5S 6S 7S 8S", "4D 5D 6D 7D 8D"], leader=0)
    for move in moves:
        game.play(move)
    return game


ALMOST_OVER = ["KS", "pass", "pass", "2S", "pass", "pass", "AS", "pass", "pass"]


def to_the_review(person, bot):
    yield from person.use("continue")
    yield from person.play_on(bot, until=lambda: "review" in person.controls)
    yield from person.use("review")


def marks(person):
    """Where the graph has a decision."""
    return [control.box for control in person.window.frame.controls if control.box and not control.id]


@pytest.mark.parametrize("preset", ["local", "uecda"])
def test_each_round_of_a_review_stands_and_replays_as_in_the_match(preset, bot):
    game = Game(Rules.preset(preset, rounds=4), 1)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    rounds = rounds_of(game)
    assert [round.order for round in rounds] == game.orders
    for round in rounds:
        assert round.start.view(1) == round.game.at(0).view(1) == game.at(round.before).view(1)


def test_a_hint_ranks_the_moves_and_selects_each_in_turn(person, home, written):
    def script():
        yield from person.use("continue")
        yield from person.use("hint")
        yield from person.wait(lambda: person.screen.selection)
        assert person.screen.selection == list(parse_cards("3C"))
        assert {"Suggested: Single 3", "Spends a sure lead too soon", "Best", "Mistake"} <= set(written)
        assert not any("%" in line or "−" in line for line in written)
        yield from person.use("figures")
        assert {"1st", "75%", "best", "−0.25"} <= set(written)
        for _ in range(2):
            yield from person.use("hint")
        yield from person.use("play")
        yield from person.wait_for_turn()
        assert person.screen.advice is None

    home.save(position())
    home.play(person, script())
    assert (str(home.game.moves[0]), home.settings.figures) == ("AS", True)


def test_a_hint_in_the_terminal(home, type_in):
    home.save(position())
    words, figures = type_in(["y", "hint", "figures", "hint"]).split("now have figures")
    assert re.search(r"KS +Mistake +Spends a sure lead too soon", words)
    assert re.search(r"KS +75% +25% +0% +−0.25 +Spends a sure lead", figures)


def test_a_line_is_told_only_where_it_is_proved(real_analyst, clicker, home, bot, written, capsys):
    def script():
        yield from clicker.use("continue")
        yield from clicker.use("hint")
        yield from clicker.wait(lambda: "A forced win: 2♠ → 4♣." in written)
        for button in ("hint", "play"):
            yield from clicker.use(button)
        yield from clicker.play_on(bot, until=lambda: "review" in clicker.controls)
        yield from clicker.wait(lambda: home.kept and home.kept[0]["lost"])

    home.save(Game.from_hands(Rules.preset("simple", players=3, rounds=1), ["4C 2S", "KH", "QD"], leader=0))
    home.play(clicker, script())
    assert main(["review", "--folder", str(home.path)]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert "Nobody could stop you from playing 2S → 4C. You come " in out
    assert not re.search("KH|QD", out)


def test_the_review_steps_through_the_round_and_play_from_here_is_not_kept(person, home, bot, written):
    def script():
        yield from to_the_review(person, bot)
        yield from person.wait(lambda: "Result: 1st" in written)
        screen, before = person.screen, home.game.to_dict()
        assert {"Move 1: Single King", "A mistake: it may cost you a place.", "Blunder"} <= set(written)
        yield from person.use("mistake")
        assert (screen.step.decision.number, screen.step.scene.turn) == (4, 0)
        yield from person.use("back")
        assert screen.step.scene.event.kind == "clear"
        assert not any(screen.step.scene.seats[1].hand)
        for button in ("hands", "forward", "play_from_here"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        assert write_cards(person.screen.choice.view.hand) == "3C AS 2S"
        assert not any(person.screen.scene.seats[1].hand)
        yield from person.play_on(bot, until=lambda: "to_review" in person.controls)
        yield from person.use("to_review")
        assert (person.screen, home.game.to_dict()) == (screen, before)
        assert "next_round" not in person.controls  # which is under way
        yield from person.use("close")
        assert "review" in person.controls

    home.save(position(ALMOST_OVER))
    home.play(person, script())
    [kept] = home.kept
    assert (kept["game"], kept["lost"]) == (home.game.to_dict(), [1.0])


def test_a_click_on_the_graph_goes_to_that_decision(clicker, home, bot, written):
    def script():
        yield from to_the_review(clicker, bot)
        yield from clicker.wait(lambda: "Result: 1st" in written)
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=marks(clicker)[2].center, button=1))
        yield
        assert "Move 7: Single Ace" in written

    home.save(position(ALMOST_OVER))
    home.play(clicker, script())


def test_a_frame_shows_one_state_of_a_review_that_ends_meanwhile(
    clicker, home, bot, written, analyst, monkeypatch
):
    def draw_account(*arguments):
        released.set()
        finished.wait(PATIENCE)
        account.draw_account(*arguments)

    def script():
        yield from to_the_review(clicker, bot)
        yield from clicker.wait(lambda: "Result: 1st" in written)
        assert "A mistake: it may cost you a place." in written
        assert len(marks(clicker)) == 3

    released, finished, analyse = threading.Event(), threading.Event(), analyst.analyse
    analyst.analyse = lambda *question: released.wait(PATIENCE) and analyse(*question)
    monkeypatch.setattr("daifugo_env.table.window.screens.review.draw_account", draw_account)
    monkeypatch.setattr(Library, "_write", lambda *_: released.is_set() and finished.set())
    home.save(position(ALMOST_OVER))
    home.play(clicker, script())


def test_the_network_reviews_until_the_search_is_ready(clicker, home, bot, written, monkeypatch):
    def script():
        yield from to_the_review(clicker, bot)
        yield from clicker.wait(lambda: "QUICK LOOK" in written)
        assert not any("%" in line or "costs" in line for line in written)
        compiled.set()
        yield from clicker.wait(lambda: {"EXPERT", "Result: 1st"} <= set(written))

    compiled = threading.Event()
    monkeypatch.setattr(warmup, "STEPS", [*warmup.STEPS[:2], lambda _: compiled.wait(PATIENCE)])
    warmup._started.cache_clear()
    home.save(position(ALMOST_OVER))
    home.play(clicker, script())


def test_the_match_goes_on_while_a_review_is_stuck(clicker, home, bot, written, analyst):
    def script():
        yield from to_the_review(clicker, bot)
        assert "Going over the decisions…" in written
        yield from clicker.use("close")
        yield from clicker.play_on(bot, until=lambda: "play_again" in clicker.controls)
        assert not home.kept[0]["review"]
        released.set()
        yield from clicker.wait(lambda: len(home.kept[0]["lost"]) == 2)

    released, analyse = threading.Event(), analyst.analyse
    analyst.analyse = lambda *question: released.wait(PATIENCE) and analyse(*question)
    home.save(position(ALMOST_OVER))
    home.play(clicker, script())


def test_friends_are_shown_nothing_of_a_round_that_is_under_way(clicker, home, bot, monkeypatch, capsys):
    def draw(board, frame, scene, *rest, **options):
        drawn.append(scene)
        original(board, frame, scene, *rest, **options)

    def script():
        for button in ("matches", "match 0", "ok", "match 1", "1", "hands"):
            yield from clicker.use(button)
        assert (clicker.screen.seat, "next_round" in clicker.controls) == (1, False)
        while "forward" in clicker.controls:
            yield from clicker.use("forward")
        yield from clicker.press(pygame.K_HOME)
        yield from clicker.use("play_from_here")
        yield from clicker.play_on(bot, until=lambda: "to_review" in clicker.controls)
        yield from clicker.use("to_review")
        assert isinstance(clicker.screen, ReviewScreen)

    game = position([*ALMOST_OVER, "3C", "4S"])
    while not game.round or game.phase == "exchange":
        game.play(bot.act(game.view(game.turn)))
    for each in (game, position(["3C"])):
        DataFolder(home.path, pytest.fail).save_match(Match(each, ("easy", "random"), ("Ann", "Bo", "")))
        home.play(clicker, clicker.use("settings"))
    drawn, original = [], Board.draw
    monkeypatch.setattr(Board, "draw", draw)
    home.play(clicker, script())
    assert {scene.round for scene in drawn} == {0}
    assert main(["review", str(home.path / "match.json")]) == 1
    assert "no round of this game is over" in capsys.readouterr().err


def test_ones_own_round_under_way_is_reviewed_with_the_other_hands_hidden(clicker, home):
    def script():
        for button in ("matches", "match 0", "mistake"):
            yield from clicker.use(button)
        assert not {"hands", "play_from_here"} & set(clicker.controls)

    home.save(position(ALMOST_OVER))
    home.play(clicker, script())


def play_in_the_environment(person, script, bot):
    """Play out a last round in the environment's own window, with the person in seat 0."""
    person.script = script
    game = position(ALMOST_OVER, rounds=1)
    aec = env(game.rules, "human", human_seat=0)
    aec.reset(options={"game": game})
    while (game := aec.unwrapped.game).turn is not None:
        aec.step(bot.act(game.view(game.turn)))
    aec.close()


def test_the_environments_table_has_the_review_too(clicker, bot, written):
    def script():
        yield from clicker.play_on(bot, until=lambda: "review" in clicker.controls)
        yield from clicker.use("review")
        yield from clicker.wait(lambda: "Result: 1st" in written)
        for button in ("close", "standings", "done"):
            yield from clicker.use(button)

    play_in_the_environment(clicker, script(), bot)
    assert "Luck of the deal" in written


@pytest.mark.parametrize("shipped", [True, False])
def test_a_seated_persons_first_hint_is_the_searchs_if_its_code_is_shipped(
    shipped, clicker, bot, analyst, monkeypatch
):
    def script():
        yield from clicker.use("hint")
        yield from clicker.wait(lambda: clicker.screen.selection)
        assert bool(analysed) == shipped
        loaded.set()
        yield from clicker.use("play")
        yield from clicker.play_on(bot, until=lambda: "standings" in clicker.controls)
        for button in ("standings", "done"):
            yield from clicker.use(button)

    def analyse(*question):
        analysed.append(question)
        return usual(*question)

    loaded, analysed, usual = threading.Event(), [], analyst.analyse
    analyst.analyse = analyse
    monkeypatch.setattr(warmup, "is_shipped", lambda: shipped)
    monkeypatch.setattr(warmup, "STEPS", [lambda _: loaded.wait(PATIENCE)] * len(warmup.STEPS))
    warmup._started.cache_clear()
    play_in_the_environment(clicker, script(), bot)
    assert loaded.is_set()


def test_a_move_has_one_number_in_the_review_and_both_replays(tmp_path, capsys, bot):
    game = Game(Rules.preset("local", rounds=2), 1)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    game.save(path := tmp_path / "game.json")
    assert main(["review", str(path), "--seat", "2", "--round", "2"]) == 0
    plays = re.findall(r"^  (\d+) +((?:[2-9TJQKA][SHDC] )+)[ ?]", capsys.readouterr().out, re.MULTILINE)
    assert main(["replay", str(path)]) == 0
    printed = capsys.readouterr().out.partition("Round 2")[2]
    shown = {(number, scene.headline()) for number, scene in numbered_scenes(game, seats_for(4), None)}
    assert len(plays) > 2
    for number, cards in plays:
        assert f"{number}  Player 2 played {cards.strip()}\n" in printed
        assert (int(number), f"Player 2 played {cards.strip()}") in shown


@pytest.mark.parametrize(
    "sample", sorted(SAMPLE.parent.glob("match-*-reviewed.json")), ids=lambda path: path.stem
)
def test_review_prints_what_was_kept_and_leaves_the_file_alone(sample, capsys):
    content = sample.read_bytes()
    assert main(["review", str(sample)]) == 0
    lost = re.findall(r"Lost to errors +−?([\d.]+)", capsys.readouterr().out)
    kept = json.loads(content)["lost"]  # which lacks a round that is under way
    assert list(map(float, lost))[: len(kept)] == pytest.approx(kept, abs=0.006)
    assert sample.read_bytes() == content


@pytest.mark.parametrize(
    ("flags", "cause"), [("--seat 4", "--seat must be"), ("--round 5", "--round must be")]
)
def test_review_names_a_bad_flag(capsys, flags, cause):
    assert main(["review", str(SAMPLE), *flags.split()]) == 1
    assert cause in capsys.readouterr().err


def test_review_opens_a_servers_log(capsys):
    log = Path(__file__).parents[1] / "data/uecda_server.log"
    assert main(["review", str(log), "--game", "2", "--seat", "3"]) == 0
    game = read_log(log)[1]
    out = capsys.readouterr().out
    assert f": {game.names[3]}\n" in out
    assert f"Result: {game.game().orders[-1].index(3) + 1}" in out


def test_review_opens_any_seat_in_a_window(person, written):
    def script():
        yield from person.wait(lambda: "Luck of the deal" in written)
        assert (person.screen.seat, person.screen.round.index) == (2, 1)
        for button in ("previous_round", "close"):
            yield from person.use(button)

    person.script = script()
    assert main(["review", str(SAMPLE), "--window", "--seat", "2", "--round", "2"]) == 0
    assert "Round 1 of 4" in written
