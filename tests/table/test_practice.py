"""One's own mistakes again, and the measures of getting better."""

import json
import shutil
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

from daifugo_env import Game, Rules
from daifugo_env.core.cards import parse_cards
from daifugo_env.table.coach.level import LATEST, SCALES, Level, accuracies, standing
from daifugo_env.table.coach.ranking import option_for, without_suits
from daifugo_env.table.practice import puzzles
from daifugo_env.table.saves.settings import Settings
from daifugo_env.table.scenes.scene import Scene, named_seats
from daifugo_env.table.text.language import tr
from daifugo_env.table.window import practising
from daifugo_env.table.window.board.seats import draw_avatar
from daifugo_env.table.window.frame import Frame
from daifugo_env.table.window.paint import theme

SAMPLES = Path(__file__).parents[1] / "samples"


def answer(person, cards):
    yield from person.wait_for_turn()
    yield from person.select(parse_cards(cards))
    yield from person.use("play")
    yield from person.wait(lambda: {"hint", "next"} & set(person.controls))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_mistake_comes_back_until_it_is_put_right_at_the_first_try(
    person, home, type_in, written, language
):
    def script():
        for button in ("practice", "mistakes"):
            yield from person.use(button)
        yield from answer(person, "AS")
        assert (person.screen.advice, person.screen.scene.seats[1].hand) == (None, (None,) * 2)
        yield from answer(person, "3C")
        assert person.screen.advice.ranking[0].plan == person.screen.advice._played
        yield from person.use("next")
        for button in ("hint", "next", "ok", "mistakes"):
            yield from person.use(button)
        assert list(home.settings.practised.values()) == [False, False]
        yield from answer(person, "3C")
        for button in ("next", "leave", "mistakes"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        assert len(person.screen.choice.view.hand) == 2

    home.save(
        Game.from_hands(Rules.preset("simple", players=3, rounds=1), ["3C KS AS", "4S 5S", "4D 5D"], leader=0)
    )
    type_in(["y", "KS", "AS", "3C", "review"])
    kept = home.kept
    home.play(person, script(), "--language", language)
    assert (list(home.settings.practised.values()), home.kept) == ([True, False], kept)
    assert {"en": "Solved", "ja": "正解です"}[language] in written
    assert not [line for line in written if line.endswith((" pts", "点"))]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_puzzle_is_solved_and_the_next_follows(person, home, written, language, monkeypatch):
    monkeypatch.setattr(practising, "date", SimpleNamespace(today=lambda: date(2027, 1, 1)))
    first, second = puzzles.in_order("beginner")[:2]

    def play(move):
        yield from person.wait_for_turn()
        yield from person.make(move)
        yield from person.wait(lambda: {"hint", "next"} & set(person.controls))

    def script():
        for button in ("practice", "beginner"):
            yield from person.use(button)
        yield from play(first.puzzle.best)
        assert person.screen.advice.ranking[0].plan == (first.puzzle.best,)
        yield from person.use("next")
        yield from play(min(second.puzzle.points, key=second.puzzle.points.get))
        assert person.screen.advice is None
        assert not any(any(seat.hand) for seat in person.screen.scene.seats if not seat.is_person)
        yield from play(second.puzzle.best)
        for button in ("leave", "daily", "hint", "next", "ok", "daily"):
            yield from person.use(button)
        yield from play(next(puzzles.of_the_day(date(2027, 1, 1))).answer[0])
        for button in ("next", "ok"):
            yield from person.use(button)
        assert not person.screen._offers()[tr("Today")][0].is_done

    home.play(person, script(), "--language", language)
    assert list(home.settings.practised.items())[:2] == [(first.key, True), (second.key, False)]
    assert list(home.settings.practised.items())[2:] == [("daily 2027-01-01", False)]
    assert {"en": "1 solved", "ja": "正解 1問"}[language] in written
    assert not [line for line in written if line.endswith((" pts", "点"))]


@pytest.mark.parametrize("own", range(4))
def test_the_person_has_the_same_colour_in_any_seat(own):
    frame, box = Frame(pygame.Surface((800, 600), depth=32)), pygame.FRect(0, 0, 40, 40)
    draw_avatar(frame, Scene(Rules(), named_seats(4, own), own), own, box)
    assert frame.surface.get_at((5, 20)) == pygame.Color(theme.GOLD)


def test_every_day_has_its_own_puzzle_and_a_failed_one_comes_back_last():
    days = [date(2027, 1, 1) + timedelta(each) for each in range(100)]
    games = [next(puzzles.of_the_day(day)).game for day in days]
    views = {game.view(game.turn) for game in games}
    assert len(views) == len(days)
    assert all(len(view.legal_moves()) > 2 for view in views)
    assert views.isdisjoint(each.puzzle.view for each in puzzles.in_order("beginner"))
    solved, failed, *new = (each.key for each in puzzles.listed() if each.level == "advanced")
    offered = puzzles.at_level("advanced", Settings(practised={solved: True, failed: False}))
    assert [each.key for each in offered] == [*new, failed]


def test_a_beginner_starts_under_the_simple_rules_with_more_than_two_moves():
    found = puzzles.in_order("beginner")
    assert {each.puzzle.view.rules.name for each in found[:5]} == {"simple"}
    assert all(len(each.puzzle.view.legal_moves()) > 2 for each in found[:100])
    questions = [each.question for each in islice(puzzles.at_level("beginner", Settings()), 30)]
    assert questions[0] == "Find the best move. Only the basic rules apply."
    assert "House rules: Straights, Revolution, 8-cut, Suit lock, 3♠ counter, Jack back." in questions[-1]


def test_a_retried_move_that_is_better_but_not_the_best_is_told_so(clicker, home, type_in, written):
    def script():
        for button in ("practice", "mistakes"):
            yield from clicker.use(button)
        for cards, said in (("2S", "There is a better move."), ("KS", "Better, but not the best.")):
            yield from answer(clicker, cards)
            assert clicker.screen.note.startswith(said)

    rules = Rules.preset("simple", players=3, rounds=1)
    home.save(Game.from_hands(rules, ["3C KS AS 2S", "4S 5S", "4D 5D"], leader=0))
    type_in(["y", "AS", "2S", "KS", "3C", "review"])
    home.play(clicker, script())


def test_an_accuracy_says_what_it_leaves_out(clicker, home, type_in, written):
    def script():
        yield from clicker.use("matches")
        yield from clicker.wait(lambda: "Accuracy 25%*" in written)
        assert any(line.startswith("* Moves after a hint or an undo are left out") for line in written)

    rules = Rules.preset("simple", players=3, rounds=1)
    home.save(Game.from_hands(rules, ["3C KS AS", "4S 5S", "4D 5D"], leader=0))
    out = type_in(["y", "KS", "hint", "AS", "3C", ""])
    assert "Accuracy: 25% over 1 choice, leaving out 1 after a hint or an undo." in out
    home.play(clicker, script())


def test_a_puzzle_takes_its_answer_and_no_move_of_other_ranks():
    for exercise in islice(puzzles.at_level("intermediate", Settings()), 20):
        for move in exercise.game.legal_moves():
            grade = option_for(exercise.judge((move,)), (move,)).grade
            assert grade or without_suits((move,)) == without_suits(exercise.answer)
        assert not option_for(exercise.judge(exercise.answer), exercise.answer).grade


def test_a_match_gets_an_accuracy(clicker, home, bot, written):
    def script():
        yield from clicker.use("continue")
        for cards in ("KS", "AS", "3C"):
            yield from clicker.wait_for_turn()
            yield from clicker.select(parse_cards(cards))
            yield from clicker.use("play")
        yield from clicker.play_on(bot, until=lambda: "play_again" in clicker.controls)
        yield from clicker.wait(lambda: "Accuracy: 25% over 2 choices." in written)
        for button in ("leave", "matches"):
            yield from clicker.use(button)
        yield from clicker.wait(lambda: {"Accuracy 25%", "YOUR LEVEL"} <= set(written))

    home.save(
        Game.from_hands(Rules.preset("simple", players=3, rounds=1), ["3C KS AS", "4S 5S", "4D 5D"], leader=0)
    )
    home.play(clicker, script())


def test_accuracy_runs_from_the_best_move_to_a_blunder():
    assert accuracies([0, 0.25, 0.5, 2], players=4) == [1, 0.5, 0, 0]


@pytest.mark.parametrize("preset", SCALES)
def test_the_level_is_told_on_the_bots_scale_under_such_rules(preset):
    easy, normal, hard, expert = SCALES[preset]
    told = {
        0.2: "Below Easy",
        easy: "About Easy",
        (normal + hard) / 2: "Between Normal and Hard",
        1: "About Expert",
    }
    rules = Rules.preset(preset, players=3, five_skip=True)
    assert {score: standing(Level.of([(score, rules)] * 30))[0] for score in told} == told
    assert easy < normal < hard < expert < 1


def test_the_level_grows_surer_and_forgets_old_play():
    def level(scores):
        return Level.of([(score, Rules()) for score in scores])

    assert level([1] * 19) is None
    few, many = (standing(level([1, 1, 1, 0.6, 0.3] * count))[1] for count in (4, 60))
    assert (few.partition(":")[0], many.partition(":")[0]) == ("A rough guess", "Sure")
    assert level([1] * 20).accuracy.low < 0.9 < level([1] * 20).accuracy.high == 1
    assert level([0] * 500 + [1] * LATEST).accuracy.mean == 1


def test_an_earlier_releases_review_gives_a_level_and_mistakes_to_retry(clicker, home, written):
    def script():
        yield from clicker.use("matches")
        yield from clicker.wait(lambda: any(line.startswith("A rough guess: ") for line in written))
        for button in ("back", "practice", "mistakes", "hint", "next"):
            yield from clicker.use(button)

    (home.path / "matches").mkdir(parents=True)
    path = shutil.copy(SAMPLES / "match-v2-reviewed.json", home.path / "matches")
    home.play(clicker, script())
    assert json.loads(Path(path).read_bytes())["version"] == 2
