"""Proofs against brute force: every deal, and every move of every player, through the public `Game`."""

import random
from collections import defaultdict
from itertools import permutations

import pytest
from helpers import random_rules

from daifugo_env import Game, Rules, load_bot
from daifugo_env.bots.search.proofs import Prover

CARDS = "3S 4H 5H 5D 6H 7S 7D 8C 9S 9D TC JH QD 2S JK"


def by_view(games, seat):
    """Those that the seat cannot tell apart."""
    groups = defaultdict(list)
    for game in games:
        groups[game.view(seat)].append(game)
    return groups.values()


def after(game, move):
    (game := game.copy()).play(move)
    return game


def reaches(games, seat, place, helped):
    """Whether the seat gets the place or a better: with luck and help, or whatever happens."""
    first, of_others = games[0], any if helped else all
    if first.places[seat] is not None:
        return first.places[seat] <= place
    if first.turn == seat:
        return any(reaches_by(move, games, seat, place, helped) for move in first.legal_moves())
    later = [after(game, move) for game in games for move in game.legal_moves()]
    return of_others(reaches(group, seat, place, helped) for group in by_view(later, seat))


def reaches_by(move, games, seat, place, helped):
    groups = by_view([after(game, move) for game in games], seat)
    return (any if helped else all)(reaches(group, seat, place, helped) for group in groups)


def small_position(seed, bombs):
    """Every game that gives the mover one view."""
    rng = random.Random(seed)
    sizes = rng.choice([(3, 3), (3, 2, 1), (3, 1, 2), (2, 2, 2), (4, 1, 1), (2, 1, 1, 1)])
    blind = rng.randrange(2)
    rules = random_rules(6 * seed + 1, rounds=1, rare=True).replace(
        players=len(sizes), ranks=13, blind=blind, jokers=1, queen_bomber=bombs, diamond_three_leads=False
    )
    cards = ["QS"] * bombs + rng.sample(CARDS.split(), sum(sizes) + blind - bombs)
    rng.shuffle(cards)
    previous, games = rng.sample(range(len(sizes)), len(sizes)), {}
    for order in map(iter, permutations(cards[sizes[0] :])):
        hands = (tuple(cards[: sizes[0]]), *(tuple(sorted(next(order) for _ in range(n))) for n in sizes[1:]))
        if "JK" not in (rest := list(order)):
            games[hands] = Game.from_hands(rules, hands, 0, previous, blind=rest)
    games = list(games.values())
    while rng.random() < 0.6 or games[0].turn != 0:
        later = [after(game, move) for game in games for move in game.legal_moves()]
        games = rng.choice(list(by_view(later, 0)))
        if games[0].places[0] is not None:
            return small_position(seed + 1000, bombs)
    return games


@pytest.mark.parametrize("bombs", [False, True])
def test_a_place_is_proved_only_if_it_is_certain_and_nearly_always_then(bombs):
    certain, proved = [], []
    for seed in range(25 if bombs else 80):
        games = small_position(seed, bombs)
        view = games[0].view(0)
        for move in view.legal_moves():
            best = next(place for place in range(5) if reaches_by(move, games, 0, place, helped=True))
            truth = best if reaches_by(move, games, 0, best, helped=False) else None
            found = Prover(view, 100_000).certain_place([move.action])
            assert found in (None, truth), (seed, move)
            certain += [truth] * (truth is not None)
            proved += [found] * (found is not None)
    assert len(set(proved)) > 1
    assert len(proved) >= (0.6 if bombs else 0.95) * len(certain) > 10


def test_a_forced_win_comes_with_the_line_that_makes_it():
    hands = ["8S KH KD 4H", "5C 6C AS 9D", "6D 7D TS TH", "7H JH JD 9C"]
    view = Game.from_hands(Rules(), hands, leader=0).view(0)
    prospects = {str(*each.moves): each for each in load_bot("expert").analyse(view)}
    assert [move for move, each in prospects.items() if each.forced] == ["KH KD", "8S"]
    cut = prospects["8S"]
    assert (cut.places, cut.error) == ((1, 0, 0, 0), 0)
    assert [str(turn.move) for turn in cut.line] == ["8S", "KH KD", "pass", "pass", "pass", "4H"]


def test_what_never_went_wrong_in_the_samples_is_no_proof():
    """One hand in 178,365 holds the four 2s."""
    rules = Rules.preset("simple", players=2, jokers=0, blind=40)
    view = Game.from_hands(rules, ["AS AH AD AC 3S", "4H 5H 6H 7H"], leader=0).view(0)
    aces = next(each for each in load_bot("expert").analyse(view) if len(each.moves[0].cards) == 4)
    assert (aces.places, aces.forced) == ((1, 0), False)


def test_under_uecda_a_stalemate_is_no_proof():
    game = Game.from_hands("uecda", ["2S 3H", "4C", "5C", "6C", "7C"], leader=0)
    assert Prover(game.view(0), 10_000).certain_place([game.view(0).check("2S").action]) == 0
    for _ in range(15):
        game.play("pass")
    assert Prover(game.view(0), 10_000).certain_place([0]) is None
