"""The engine against a referee that was written apart from it, over seeded random matches."""

import random
from collections import Counter

import pytest
import referee
from helpers import random_rules
from referee import Referee

from daifugo_env import PRESETS, Game, IllegalMoveError, Move, Rules
from daifugo_env.engine.counting import count_answers
from daifugo_env.engine.state import fields_of


def lopsided_hands(rules, rng):
    """Any sizes from 2 cards to most of the deck, often from a few ranks or suits, where more plays meet."""
    ranks = rng.sample(referee.RANKS[1 : 1 + rules.ranks], min(rng.choice([4, 7, 13]), rules.ranks))
    suits = rng.sample(referee.SUITS, rng.choice([1, 2, 4]) if len(ranks) == 13 else 4)
    blind = rng.sample([card for card in referee.deck(rules) if card not in ("JK", "3D")], rules.blind)
    cards = [card for card in referee.deck(rules) if card not in blind]
    rng.shuffle(cards)
    cards.sort(key=lambda card: card != "JK" and not (card[0] in ranks and card[1] in suits))
    cards = cards[: max(len(ranks) * len(suits) + rules.jokers, 2 * rules.players)]
    rng.shuffle(cards)
    hands = [[cards.pop(), cards.pop()] for _ in range(rules.players)]
    greed = [rng.random() ** 3 for _ in hands]
    for card in cards:
        rng.choices(hands, greed)[0].append(card)
    return hands


def dealt_round(game, events):
    """A referee for the round that these events open."""
    rules = game.rules
    hands = [[str(card) for card in event.cards] for event in events if event.kind == "deal"]
    blind = [str(card) for card in game.blind]
    assert Counter(card for hand in [*hands, blind] for card in hand) == Counter(referee.deck(rules))
    assert len(blind) == rules.blind
    assert not {"JK", "3D" if rules.diamond_three_leads else "JK"} & set(blind)
    previous = game.orders[-1] if game.orders else None
    if previous:
        starts = [previous[0 if rules.uecda or rules.winner_leads else -1]]
    else:  # drawn by lot
        starts = range(rules.players) if rules.diamond_three_leads else [game.turn]
    assert [len(hand) for hand in hands] in [referee.dealt_sizes(rules, seat) for seat in starts]
    leader = None if previous or rules.diamond_three_leads else game.turn
    return Referee(rules, hands, leader, previous, exchange=bool(previous))


def given_round(rules, rng):
    hands = lopsided_hands(rules, rng)
    previous = rng.sample(range(rules.players), rules.players) if rng.random() < 0.7 else None
    exchange = bool(previous) and rng.random() < 0.5
    named = any("3D" in hand for hand in hands) if rules.diamond_three_leads else previous
    leader = None if named and rng.random() < 0.5 else rng.randrange(rules.players)
    game = Game.from_hands(rules, hands, leader, previous, exchange, seed=rng.getrandbits(32))
    return game, Referee(rules, hands, leader, previous, exchange)


def assert_same_position(game, judge):
    seats = range(game.rules.players)
    assert (game.turn, game.phase) == (judge.turn, judge.phase)
    assert [sorted(map(str, game.hand(seat))) for seat in seats] == [sorted(hand) for hand in judge.hands]
    assert list(game.hand_sizes) == [len(hand) for hand in judge.hands]
    assert str(game.pile) == str(judge.pile)
    assert (game.revolution, game.jack_back) == (judge.revolution, judge.jack_back)
    assert (game.locked, {suit[0].upper() for suit in game.locked_suits}) == (bool(judge.lock), judge.lock)
    assert game.number_locked == judge.numbers_locked
    assert game.direction == judge.direction
    assert [seat for seat in seats if game.in_round[seat]] == judge.in_round
    assert {seat for seat in judge.in_round if game.passed[seat]} == judge.passed - set(judge.out)


def assert_others_refused(game, judge, rng):
    """A sample of all actions, and of the likeliest to slip through: those whose cards the mover holds."""
    hand = tuple(judge.hands[judge.turn])
    held = ["pass", f"pick {hand[0]}", "name 3", "name 2", *map(str, referee.plays_in(hand, game.rules))]
    anything = [Move(action) for action in rng.sample(range(game.rules.num_actions), 5)]
    legal = judge.legal_moves()
    for move in [*rng.sample(held, min(len(held), 20)), *anything]:
        if str(move) not in legal:
            with pytest.raises(IllegalMoveError):
                game.play(move)


def choose(legal, rng, passing):
    plays = sorted(legal - {"pass"})
    if not plays or ("pass" in legal and rng.random() < passing):
        return "pass"
    # By size first, or a large hand would play little but long straights.
    size = rng.choice(sorted({play.count(" ") for play in plays}))
    return rng.choice([play for play in plays if play.count(" ") == size] if rng.random() < 0.5 else plays)


def compare_round(game, judge, rng, seen):
    """Play a round on both. Returns the events of its last move."""
    cards = Counter(card for hand in judge.hands for card in hand)
    passing = rng.choice([0, 0.1, 0.4, 0.93 if game.rules.uecda else 0.7])
    rounds, scores = len(game.orders), game.scores
    # Every play sheds a card, and only so many passes and picks can come between two plays.
    for _ in range(cards.total() * (referee.STALEMATE + 4)):
        assert len(game.orders) == rounds
        if rng.random() < 0.1:
            assert_others_refused(game, judge, rng)
        assert_same_position(game, judge)
        legal = judge.legal_moves()
        assert legal
        assert sorted(map(str, game.legal_moves())) == sorted(legal)
        if game.pile and game.phase == "play":
            state = fields_of(game._row)
            assert count_answers(state, int(state.hands[game.turn])) == len(legal - {"pass"})
        move = choose(legal, rng, passing)
        events = game.play(move)
        out_before = judge.exits.copy()
        judge.move(move)
        seen.update(event.kind for event in events)
        assert Counter(card for hand in [*judge.hands, judge.gone] for card in hand) == cards
        if judge.phase == "over":
            break
    assert judge.phase == "over"

    assert [event.seat for event in events if event.kind in ("out", "foul")] == [
        seat for seat in judge.exits if seat not in out_before
    ]
    order = game.orders[rounds]
    places = iter(order)
    assert [{next(places) for _ in group} for group in judge.places] == judge.places
    for place, seat in enumerate(order):
        assert game.scores[seat] == scores[seat] + referee.points(game.rules, place)
    return events


def compare_match(rules, rng, seen, given_hands=False):
    if given_hands:
        game, judge = given_round(rules, rng)
    else:
        game = Game(rules, seed=rng.getrandbits(32))
        judge = dealt_round(game, game.events())
    for _ in range(rules.rounds - 1):
        judge = dealt_round(game, compare_round(game, judge, rng, seen))
    compare_round(game, judge, rng, seen)
    assert (game.phase, game.turn, game.legal_moves()) == ("over", None, [])


@pytest.mark.parametrize("preset", PRESETS)
def test_presets(preset):
    rng = random.Random(preset)
    for _ in range(3):
        compare_match(Rules.preset(preset, rounds=3), rng, Counter())


@pytest.mark.parametrize("given_hands", [False, True], ids=["dealt", "lopsided"])
def test_random_rules(given_hands):
    seen = Counter()
    for seed in range(240):
        rng = random.Random(seed)
        rules = random_rules(seed + 1000 * given_hands, rng.randint(1, 2), rare=seed % 4 != 1)
        compare_match(rules, rng, seen, given_hands)
    rare = (
        "tribute return give discard revolution eight_cut jack_back suit_lock spade_three five_skip "
        "nine_reverse foul dethroned stalemate equal_skip number_lock two_cut nine_cut six_cut sandstorm "
        "coup name bombed gekokujo"
    )
    assert [kind for kind in rare.split() if seen[kind] < 3] == []
