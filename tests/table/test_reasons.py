"""What the coach says of a move: that it is so, and that it tells the move from the good ones."""

import random
import re
from collections import Counter

import pygame
import pytest
from table import claims
from table.test_coach import TABLES, any_plan, played

from daifugo_env import Game
from daifugo_env.table.coach import wording
from daifugo_env.table.coach.ranking import Option
from daifugo_env.table.coach.reasons import KINDS, Comparison
from daifugo_env.table.coach.remarks import remarks_on
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.text.language import speaking
from daifugo_env.table.text.words import pretty
from daifugo_env.table.window.board import Layout
from daifugo_env.table.window.frame import Frame
from daifugo_env.table.window.screens import ranking as panel
from scripts.figures.reasons import kept


def checked(game, ranking, played):
    """The remarks on a decision, by option, once every clause of them has been found true."""
    decision = claims.Decision(game, ranking)
    remarks = remarks_on(Choice(game.view(game.turn), claims.NAMES), ranking, played)
    good = [move for option, move in decision.moves.items() if not option.grade]
    of_the_best = {text for texts in claims.clauses(remarks[0]) for text in texts}
    for remark in remarks:
        briefs, sentences = claims.clauses(remark)
        where = game.view(game.turn), game.pile, remark, ranking[0]
        for text in (*briefs, *sentences):
            assert claims.holds(text, decision.moves[remark.option]), (text, where)
        if remark.option.grade:
            assert not [text for text in briefs for move in good if claims.holds(text, move)], where
            # It may say why the best move cannot be beaten, as that move's own note does.
            assert all(str(ranking[0].plan[0]) in text for text in of_the_best & {*briefs, *sentences}), where
    return {remark.option: remark for remark in remarks}


def made_up(plans, players, good=1):
    """A ranking in which the first plans are good, and the others blunders."""
    rest = [0] * (players - 2)
    return tuple(
        Option(plan, (0.7, *rest, 0.3)) if index < good else Option(plan, (0.2, *rest, 0.8), 0.5)
        for index, plan in enumerate(plans)
    )


@pytest.fixture(scope="module")
def marked():
    return list(kept())


@pytest.mark.slow
def test_all_that_is_said_of_500_marked_moves_is_so_and_most_get_a_reason(marked):
    faults = {kind: re.sub(r"\{\w+\}", ".+", text) for kind, text in wording.FAULTS.items()}
    kinds = Counter()
    for game, ranking, option in marked:
        briefs, sentences = claims.clauses(checked(game, ranking, option.plan)[option])
        assert sentences[-1].startswith("You come ")
        if sentences[:-1]:
            kinds[next(kind for kind, fault in faults.items() if re.fullmatch(fault, briefs[0]))] += 1
    presets = Counter(game.rules.name for game, _, _ in marked)
    assert presets == dict.fromkeys(("simple", "standard", "party", "local"), 125)
    assert kinds.total() >= 0.7 * len(marked)
    assert kinds.keys() | EXAMPLES.keys() == KINDS.keys()


@pytest.mark.parametrize("rules", TABLES)
def test_what_is_said_is_so_of_any_moves_at_any_table(rules):
    rng, game, explained = random.Random(0), Game(rules.replace(rounds=2), 0), 0
    while game.turn is not None and (not game.round or game.phase == "exchange"):
        plans = list({tuple(sorted(plan)): plan for plan in (any_plan(game, rng) for _ in range(4))}.values())
        ranking = made_up(plans, rules.players, good=rng.choice((1, 1, 2)))
        remarks = checked(game, ranking, plans[-1])
        explained += len(claims.clauses(remarks[ranking[-1]])[1]) > 1 and bool(ranking[-1].grade)
        for move in plans[0]:
            game.play(move)
    assert explained


@pytest.mark.parametrize(
    "text",
    [
        "nobody can answer it",
        "only 2S can beat it",
        "breaks up your pair of 4s",
        "spends a sure lead too soon",
        "You have two weak plays and one sure lead",
        "This leaves you four plays, where playing 4C 4D leaves two",
        "With the Joker gone, nobody can beat 9S",
        "You come first about 3 times in 10, where 4C 4D gives about 7",
        "You come last about 8 times in 10, where 9S gives about 3",
    ],
)
def test_the_check_itself_finds_what_is_false(text):
    game = played(["4C 4D 9S KD", "5S 6S", "AS 2S"], preset="simple")
    ranking = made_up([(game.view(0).check(move),) for move in ("4C 4D", "9S")], 3)
    assert not claims.holds(text, claims.Decision(game, ranking).moves[ranking[1]])


OTHERS = ["4S 5S 6S 7D TD", "3D 4H 6D JH QD"]
EXAMPLES = {
    "foul": ("2S 2H", "2S", "2S 2H", "Goes out with a foul"),
    "only_fouls": ("4C 2S", "2S", "4C", "Leaves only 2S to finish on"),
    "bad_revolution": ("9S 9H 9D 9C TS KS AS AH 2C", "TS", "9S 9H 9D 9C", "Turns the order against you"),
    "misses_revolution": ("3S 3C 4C 5H 5D KS KH KD KC", "KS KH KD KC", "3S 3C", "Misses a revolution"),
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_the_rarer_kinds_of_reason(kind):
    hand, best, worse, said = EXAMPLES[kind]
    game = played([hand, *OTHERS], preset="tournament")
    ranking = made_up([(game.view(0).check(move),) for move in (best, worse)], 3)
    assert Comparison(Choice(game.view(0)), ranking).reason(ranking[1]).kind == kind
    assert checked(game, ranking, ranking[1].plan)[ranking[1]].briefs == [said]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_note_fits_under_the_counter_in_the_smallest_window(marked, language):
    frame = Frame(pygame.Surface((800, 600), depth=32))
    column = Layout(frame.area, 4, 0, reviewing=True).facts
    room = column.height - 72 + panel.NOTE_OVERHANG - 12
    with speaking(language):
        for game, ranking, option in marked[::10]:
            for remark in remarks_on(Choice(game.view(game.turn), "ABCD"), ranking, option.plan):
                assert frame.height(pretty(remark.note), panel.NOTE_SIZES[-1], column.width - 18) <= room
                assert language == "en" or not re.search("[a-z]", remark.note + remark.briefs[-1])


def test_a_reason_that_holds_of_a_good_move_is_not_given():
    view = played(["4C 4D 9S 9H KD", "5S 5H 6S", "AS AH 2S"], preset="simple").view(0)
    plans = [(view.check(move),) for move in ("9S 9H", "9S", "4C")]
    kinds = []
    for good in (1, 2):
        ranking = made_up(plans, 3, good)
        reason = Comparison(Choice(view), ranking).reason(ranking[2])
        kinds.append(reason and reason.kind)
    assert kinds[0] == "breaks_up" != kinds[1]


@pytest.mark.parametrize(
    ("own", "best", "said"),
    [
        ((0.42, 0.3, 0.28), (0.68, 0.1, 0.22), "You come first about 4 times in 10, where KD gives about 7."),
        ((0.1, 0.4, 0.5), (0.1, 0.7, 0.2), "You come last about 5 times in 10, where KD gives about 2."),
        (
            (0.36, 0.3, 0.34),
            (0.44, 0.3, 0.26),
            "You come first about 36 times in 100, where KD gives about 44.",
        ),
        ((0, 0.5, 0.5), (0.97, 0.03, 0), "You come first less than once in 10, where KD gives more than 9."),
        ((0.5, 0.3, 0.2), (0.4, 0.3, 0.3), ""),  # a puzzle's costs come from another analysis
    ],
)
def test_the_contrast(own, best, said):
    view = played(["4C KD", "5S", "6D"], preset="simple").view(0)
    ranking = Option((view.check("KD"),), best), Option((view.check("4C"),), own, 0.3)
    assert wording.contrast(Choice(view), ranking, ranking[1]) == said
