"""Every way in which a small round could have led to a view, by brute force, to check samplers against."""

import math
from collections import Counter
from itertools import combinations

from daifugo_env import Game
from daifugo_env.core.cards import from_bits
from daifugo_env.engine.deal import may_be_blind
from daifugo_env.engine.state import fields_of
from daifugo_env.match.internal import round_actions, state_row
from daifugo_env.match.opening import opening_of
from daifugo_env.match.sampling.imagining import _bombed_turns


def past_of(game):
    """Return all that a round hides: the hands as they were dealt, and the moves."""
    return tuple(fields_of(state_row(game)).dealt.tolist()), tuple(round_actions(game))


def splits(cards, sizes):
    """Yield each way to share out these bits. What two Jokers can make in two ways comes twice."""
    if not sizes:
        yield ()
        return
    for chosen in combinations(range(len(cards)), sizes[0]):
        rest = [card for place, card in enumerate(cards) if place not in chosen]
        for later in splits(rest, sizes[1:]):
            yield (sum(cards[place] for place in chosen), *later)


def openings(game, seat):
    """Count the shuffles behind each deal of the game's round that gives this seat the same hand."""
    opening = opening_of(game.rules, state_row(game), tuple(map(tuple, game.orders[: game.round])))
    piles = [from_bits(cards) for cards in (*opening.hands[:seat], *opening.hands[seat + 1 :], opening.blind)]
    never_blind = ~int(may_be_blind(fields_of(state_row(game))))
    found = Counter()
    for *hands, blind in splits([card.bit for pile in piles for card in pile], list(map(len, piles))):
        if not blind & never_blind:
            hands.insert(seat, opening.hands[seat])
            found[opening._replace(hands=tuple(hands), blind=blind)] += 1
    return found


def continuations(game, view, turns, chance=1.0):
    """Yield each game that these turns can lead to, and the chance that random opponents play it so."""
    if not turns:
        yield game, chance
    elif game.turn == turns[0].seat:
        legal = game.legal_moves()
        wanted = turns[0].move
        for move in legal:
            if move == wanted or (wanted is None and move.kind == "pick"):
                after = game.copy()
                after._advance(move.action)
                choices = 1 if game.turn == view.seat else len(legal)
                yield from continuations(after, view, turns[1:], chance / choices)


def true_weights(game, seat, weigh_moves=False):
    """Return the games that give the seat its view, each with its weight, unscaled.

    With `weigh_moves`, a weight includes the chance that random opponents would have moved as they did.
    """
    view = game.view(seat)
    bombed = _bombed_turns(view.history)
    turns = [turn for index, turn in enumerate(view.history) if index not in bombed]
    weights = []
    for opening, shuffles in openings(game, seat).items():
        start = Game._opened(game.rules, 0, opening)
        if start.view(seat).tribute == view.tribute:
            for other, chance in continuations(start, view, turns):
                if other.view(seat) == view:
                    weights.append((other, shuffles * (chance if weigh_moves else 1)))
    return weights


def misfit(samples, weights, outcome=past_of):
    """Return by how many standard deviations Pearson's chi-squared exceeds its mean.

    It is infinite if a sample is an outcome that cannot happen.
    """
    expected = Counter()
    total = sum(weight for _, weight in weights)
    for game, weight in weights:
        expected[outcome(game)] += weight * len(samples) / total
    counts = Counter(samples)
    if counts.keys() - expected.keys():
        return math.inf
    statistic = sum((counts[each] - mean) ** 2 / mean for each, mean in expected.items())
    freedom = len(expected) - 1
    # Rare outcomes add to the variance.
    variance = 2 * freedom + sum(1 / mean for mean in expected.values())
    return (statistic - freedom) / math.sqrt(variance)
