"""A decision and its moves in the real deal, as the tests' referee plays them."""

import re
from copy import copy, deepcopy
from functools import cache, cached_property, lru_cache
from itertools import chain

from referee import JOKER, RANKS, Referee, plays_in

from .phrases import CARD, RANK_NAMES, number


def rank_of(card):
    return JOKER if card.startswith(JOKER) else card[0]


def less(cards, others):
    cards = list(cards)
    for card in others:
        cards.remove(card)
    return cards


def power(card, low_wins):
    return 99 if card == JOKER else RANKS.index(card[0]) * (-1 if low_wins else 1)


@lru_cache(maxsize=32)
def plays_of_size(cards, rules, size):
    """Return the plays of this size, with the strongest in the normal order first."""
    return [play for play in reversed(plays_in(cards, rules)) if play.size == size]


class Decision:
    """The real deal at one seat's turn, and the ranking of its moves."""

    def __init__(self, game, ranking):
        record = game.to_dict()["rounds"][-1]
        previous = game.previous
        leader = None if previous else game.at(0).turn
        hands = [hand.split() for hand in record["hands"]]
        self.table = Referee(game.rules, hands, leader, previous, exchange=bool(previous))
        for move in record["moves"]:
            self.table.move(move)
        self.rules = game.rules
        self.seat = game.turn
        assert self.table.turn == self.seat
        shown = [
            str(card) for turn in game.view(self.seat).history if turn.to is None for card in turn.move.cards
        ]
        hidden = less([*chain(*hands), *map(str, game.blind)], [*shown, *self.table.hands[self.seat]])
        self.unseen = [
            card for card in hidden if card == JOKER or RANKS.index(card[0]) not in game.bombed_ranks
        ]
        self.before = Made(self, [], None)
        self.moves = {option: Made(self, [*map(str, option.plan)], option) for option in ranking}
        self.best = self.moves[ranking[0]]


class Made:
    """A move, made in the real deal."""

    def __init__(self, decision, words, option):
        self.decision = decision
        self.words = words
        self.option = option
        self.rules = decision.rules
        self.seat = decision.seat
        before = decision.table
        hand = before.hands[self.seat]
        self.play = next((play for play in plays_in(tuple(hand), self.rules) if [str(play)] == words), None)
        named = [word[-1] for word in words if word.startswith("name")]
        picked = [word.removeprefix("pick ") for word in words if word.startswith("pick")]
        self.spent = self.play.cards if self.play else picked + [c for c in hand if rank_of(c) in named]
        self.left = less(hand, self.spent)
        handed = picked if before.phase in ("exchange", "give") else []
        self.unseen = [card for card in decision.unseen if rank_of(card) not in named] + handed
        self.longest = len(handed) + max(len(h) for seat, h in enumerate(before.hands) if seat != self.seat)

    @cached_property
    def table(self):
        table = deepcopy(self.decision.table, {id(self.rules): self.rules})
        for word in self.words:
            table.move(word)
        return table

    def answers_on(self, table, longest):
        """Yield the unseen plays that beat this table's pile. Three 3s may go on a pile of any size."""
        for size in {table.pile.size, 3 if self.rules.sandstorm else 0} & set(range(longest + 1)):
            plays = plays_of_size(tuple(sorted(self.unseen)), self.rules, size)
            yield from (tuple(sorted(play.cards)) for play in plays if table.beats(play))

    @cached_property
    def answers(self):
        """What may beat the play. Whatever anybody really holds and could answer with must be among it."""
        table = self.table
        rivals = [seat for seat in table.in_round if seat != self.seat and seat not in table.passed]
        if not table.pile or not rivals:
            return set()
        found = set(self.answers_on(table, max(len(table.hands[seat]) for seat in rivals)))
        for seat in rivals:
            real = (play for play in plays_in(tuple(table.hands[seat]), self.rules) if table.beats(play))
            assert {tuple(sorted(play.cards)) for play in real} <= found
        return found

    def leading(self):
        """Return the table after the move, with its pile cleared."""
        table = copy(self.table)
        table.pile = None
        table.lock = set()
        table.numbers_locked = False
        table.jack_back = False
        return table

    def is_sure(self, play):
        table = self.leading()
        if table.cuts(play):
            return True
        table.revolution ^= bool(table.revolts(play))
        table.pile = play
        table.jack_back = self.rules.jack_back and play.is_set_of("J")
        return not any(self.answers_on(table, self.longest))

    def is_weak(self, play):
        own = min(power(card, self.table.revolution) for card in play.cards)
        stronger = [card for card in self.unseen if power(card, self.table.revolution) > own]
        return play.size <= 2 and len(stronger) > len(self.unseen) / 2 and not self.is_sure(play)

    @cached_property
    def splits(self):
        """Every way to make the fewest plays of what is left. A Joker in a straight must save two."""
        plays = plays_in(tuple(self.left), self.rules)
        whole = [
            play for play in plays if play.size == len(self.left) and not self.leading().may_not_finish(play)
        ]
        if whole:
            return [[play] for play in whole]
        sets = {
            frozenset(play.cards): play for play in plays if play.kind == "set" and JOKER not in play.cards
        }
        joker = [play for play in plays if str(play) == JOKER]

        def ways(cards, straights):
            ranks = {card[0] for card in cards if card != JOKER}
            groups = [frozenset(card for card in cards if rank_of(card) == rank) for rank in ranks]
            yield [sets[group] for group in groups] + joker * cards.count(JOKER)
            for index, play in enumerate(straights):
                if all(play.cards.count(card) <= cards.count(card) for card in play.cards):
                    yield from (
                        [play, *rest] for rest in ways(less(cards, play.cards), straights[index + 1 :])
                    )

        def cost(split):
            jokers = sum(play.cards.count(JOKER) for play in split if play.kind == "straight")
            return len(split) + jokers, jokers

        found = list(ways(self.left, [play for play in plays if play.kind == "straight"]))
        least = min(map(cost, found))
        return [split for split in found if cost(split) == least]

    @cached_property
    def counts(self):
        """Its plays, weak plays and sure leads, split for most sure leads and then fewest weak plays."""
        is_sure = cache(self.is_sure)
        is_weak = cache(self.is_weak)
        found = [(len(s), sum(map(is_weak, s)), sum(map(is_sure, s))) for s in self.splits]
        plays, weak, sure = min(found, key=lambda counts: (-counts[2], counts[1]))
        return {"play": plays, "weak play": weak, "sure lead": sure}

    def has(self, words):
        """Return whether it leaves as many plays, weak plays and sure leads as these words count."""
        counted = re.findall(r"(\w+) (weak play|sure lead|play)", words)
        return counted and all(self.counts[what] == number(count) for count, what in counted)

    def is_named(self, words):
        """Return whether these words are this move's name."""
        if words.lower() in ("passing", "keeping your cards", "bombing nothing"):
            return self.words == ["pass"]
        if words.lower().startswith("bombing"):
            ranks = {RANK_NAMES.get(rank, rank) for rank in re.findall(r"(\w+)s\b", words)}
            return ranks == {word[-1] for word in self.words if word != "pass"}
        return re.findall(CARD, words) == (list(self.play.words) if self.play else self.spent)

    def keeps(self, cards):
        cards = cards.split()
        return all(cards.count(card) <= self.left.count(card) for card in cards)

    def chance(self, places):
        figures = self.option.places
        if places == "first":
            return figures[0]
        if places == "last":
            return figures[-1]
        if places[0].isdigit():  # "2nd"
            return figures[int(places[0]) - 1]
        return sum(figures[: number(places.split()[-1])])  # "in the top two"

    def runs_out(self, words):
        """Return whether each of these plays, from this one, keeps the lead, and the last goes out."""
        first, *rest = words.split(" → ")
        plays = {str(play): play for play in plays_in(tuple(self.left), self.rules)}
        *middle, last = (plays[each] for each in rest)
        table = self.leading()
        return (
            self.is_named(first)
            and not self.answers
            and all(self.is_sure(play) and not table.revolts(play) for play in middle)
            and not less(self.left, [card for play in (*middle, last) for card in play.cards])
            and not table.may_not_finish(last)
        )

    @property
    def best(self):
        return self.decision.best

    @property
    def before(self):
        return self.decision.before

    def which(self, words):
        """Return this move or the best, whichever the words name."""
        return next(move for move in (self, self.best) if move.is_named(words))
