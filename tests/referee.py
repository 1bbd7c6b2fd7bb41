"""A plain, slow referee for one round. It shares no code with the package and speaks only in text."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

RANKS = "-3456789TJQKA2+"  # the two ends exist only for a Joker under UECda's rules
SUITS = "SHDC"
JOKER = "JK"
STALEMATE = 20


@dataclass(frozen=True)
class Play:
    kind: str  # "set", "straight" or "jokers"
    words: tuple  # as written: "7H", "JK" or "JK=9H"

    def __str__(self):
        return " ".join(self.words)

    @property
    def size(self):
        return len(self.words)

    @property
    def cards(self):
        return [word[:2] for word in self.words]

    @property
    def faces(self):
        """The real cards, and those that Jokers name."""
        return [word[-2:] for word in self.words if word != JOKER]

    @property
    def ranks(self):
        return [RANKS.index(face[0]) for face in self.faces]

    @property
    def suits(self):
        return {face[1] for face in self.faces}

    def is_set_of(self, rank):
        return self.kind == "set" and self.faces[0][0] == rank


def deck(rules):
    return [rank + suit for rank in RANKS[1 : 1 + rules.ranks] for suit in SUITS] + [JOKER] * rules.jokers


def dealt_sizes(rules, starting_seat):
    share, left_over = divmod(len(deck(rules)) - rules.blind, rules.players)
    return [share + ((seat - starting_seat) % rules.players < left_over) for seat in range(rules.players)]


def points(rules, place):
    return rules.players - place - (0 if rules.uecda else 1)


def strongest_first(hand):
    return sorted(hand, key=lambda c: (-99, 0) if c == JOKER else (-RANKS.index(c[0]), SUITS.index(c[1])))


def sets_in(hand, rules):
    for rank in RANKS:
        held = [rank + suit for suit in SUITS if rank + suit in hand]
        for real in (cards for size in range(1, 5) for cards in combinations(held, size)):
            yield real
            for jokers in range(1, hand.count(JOKER) + 1):
                if not rules.uecda:
                    if len(real) + jokers <= 4:
                        yield real + (JOKER,) * jokers
                elif len(real) == 4:
                    yield (*real, JOKER)
                else:
                    for named in (f"JK={rank}{suit}" for suit in SUITS if rank + suit not in real):
                        yield tuple(sorted((*real, named), key=lambda word: SUITS.index(word[-1])))


def straights_in(hand, rules):
    def runs(ranks, suit, jokers):
        """Every way to hold the first so many of these ranks."""
        yield ()
        if ranks and ranks[0] + suit in hand:
            yield from ((ranks[0] + suit, *rest) for rest in runs(ranks[1:], suit, jokers))
        if ranks and jokers:
            yield from ((f"JK={ranks[0]}{suit}", *rest) for rest in runs(ranks[1:], suit, jokers - 1))

    ranks = RANKS if rules.uecda else RANKS[1:-1]
    for suit in SUITS:
        for lowest in range(len(ranks)):
            yield from (run for run in runs(ranks[lowest:], suit, hand.count(JOKER)) if len(run) >= 3)


@lru_cache(maxsize=64)
def plays_in(hand, rules):
    plays = [Play("set", words) for words in sets_in(hand, rules)]
    plays += [Play("jokers", (JOKER,) * size) for size in range(1, hand.count(JOKER) + 1)]
    if rules.straights:
        plays += [Play("straight", words) for words in straights_in(hand, rules)]
    return plays


class Referee:
    """`rules` is anything with the fields of `Rules`; `previous` is last round's finishing order."""

    def __init__(self, rules, hands, leader, previous=None, exchange=False):
        self.rules, self.previous, self.leader = rules, previous, leader
        self.hands = [list(hand) for hand in hands]
        self.gone = []  # played, discarded or lost with the throne
        self.finished, self.dethroned, self.fouled = [], [], []
        self.revolution, self.direction, self.passes_in_a_row = False, 1, 0
        self.pile, self.jack_back, self.lock, self.passed = None, False, set(), set()
        self.numbers_locked, self.named, self.overthrown = False, [], False
        self.exits = []  # those who went out, foul or not, in order
        self.returns = []  # (from, to) for each card still to go back
        if exchange:
            self.pay_tribute()
        self.exchange_or_lead()

    def legal_moves(self):
        hand = tuple(self.hands[self.turn])
        if self.phase == "exchange":
            return {f"pick {card}" for card in hand}
        if self.phase in ("give", "discard"):
            return {f"pick {card}" for card in hand} | {"pass"}
        if self.phase == "bomb":
            return {
                f"name {card[0]}" for card in deck(self.rules) if card != JOKER and card[0] not in self.named
            } | {"pass"}
        moves = {str(play) for play in plays_in(hand, self.rules) if not self.pile or self.beats(play)}
        return moves | {"pass"} if self.pile or self.rules.uecda else moves

    def move(self, text):
        if self.phase == "exchange":
            self.hand_over(text.removeprefix("pick "), *self.returns.pop(0))
            self.exchange_or_lead()
        elif self.phase in ("give", "discard"):
            self.pick(text)
        elif self.phase == "bomb":
            self.name(text)
        elif text == "pass":
            self.decline()
        else:
            plays = plays_in(tuple(self.hands[self.turn]), self.rules)
            self.play(next(play for play in plays if str(play) == text))

    @property
    def in_round(self):
        return [seat for seat in range(self.rules.players) if seat not in self.out]

    @property
    def out(self):
        return self.finished + self.dethroned + self.fouled

    @property
    def places(self):
        """Groups of seats, first to last. Only a stalemate leaves a group of several, to be drawn by lot."""
        if self.overthrown:
            clean = [seat for seat in reversed(self.previous) if seat not in self.fouled]
            return [{seat} for seat in clean + self.fouled[::-1]]
        last = self.dethroned + self.fouled[::-1]
        return [{seat} for seat in self.finished] + [set(self.in_round)] + [{seat} for seat in last]

    def pay_tribute(self):
        order = self.previous
        most = 1 if self.rules.tribute == 2 and len(order) <= 3 else self.rules.tribute
        for giver, receiver, count in [(order[-1], order[0], most), (order[-2], order[1], max(most - 1, 0))]:
            for card in strongest_first(self.hands[giver])[:count]:
                self.hand_over(card, giver, receiver)
                self.returns.append((receiver, giver))

    def exchange_or_lead(self):
        if self.returns:
            self.phase, self.turn = "exchange", self.returns[0][0]
            return
        if self.leader is None and self.rules.diamond_three_leads:
            self.leader = next(seat for seat, hand in enumerate(self.hands) if "3D" in hand)
        elif self.leader is None:
            self.leader = self.previous[0 if self.rules.winner_leads else -1]
        self.phase, self.turn, self.owner = "play", self.leader, self.leader

    def hand_over(self, card, giver, receiver=None):
        self.hands[giver].remove(card)
        (self.gone if receiver is None else self.hands[receiver]).append(card)

    def beats(self, play):
        pile = self.pile
        if self.is_sandstorm(play):
            return True
        if pile.kind == "jokers":
            return self.is_counter(play)
        if play.kind == "jokers":
            return pile.kind == "set" and pile.size == play.size
        if (play.kind, play.size) != (pile.kind, pile.size) or not self.respects_lock(play):
            return False
        if self.numbers_locked:
            return self.is_one_stronger(play)
        if self.rules.equal_rank and self.is_equal(play):
            return True
        lower, higher = (play, pile) if self.revolution != self.jack_back else (pile, play)
        return min(higher.ranks) > (max(lower.ranks) if self.rules.uecda else min(lower.ranks))

    def respects_lock(self, play):
        if self.rules.partial_lock and play.kind == "set":
            return len(self.lock - play.suits) <= play.cards.count(JOKER)
        return not self.lock or play.suits <= self.lock

    def is_equal(self, play):
        same_shape = self.pile and (play.kind, play.size) == (self.pile.kind, self.pile.size)
        return same_shape and play.kind != "jokers" and min(play.ranks) == min(self.pile.ranks)

    def is_one_stronger(self, play):
        if not self.pile or play.kind != "set" or self.pile.kind != "set":
            return False
        return play.ranks[0] - self.pile.ranks[0] == (-1 if self.revolution != self.jack_back else 1)

    def is_sandstorm(self, play):
        return self.rules.sandstorm and play.is_set_of("3") and play.size == 3

    def is_counter(self, play):
        return self.rules.spade_three and str(self.pile) == JOKER and str(play) == "3S"

    def locks(self, play):
        if not self.rules.suit_lock or not self.pile or play.suits != self.pile.suits:
            return False
        return self.rules.uecda or JOKER not in play.cards + self.pile.cards

    def revolts(self, play):
        if play.kind == "straight":
            return 0 < self.rules.straight_revolution <= play.size
        coup = self.rules.coup and play.is_set_of("9") and play.size == 3
        return coup or (self.rules.revolution and play.size >= 4)

    def cuts(self, play):
        if self.rules.uecda:
            return RANKS.index("8") in play.ranks
        pair = play.size == 2
        return (
            self.is_eight_cut(play)
            or (self.rules.two_cut and play.is_set_of("2"))
            or (self.rules.nine_cut and pair and play.is_set_of("9"))
            or (self.rules.six_cut and pair and play.is_set_of("6"))
            or self.is_sandstorm(play)
        )

    def is_eight_cut(self, play):
        covers = self.rules.straight_cut and play.kind == "straight" and RANKS.index("8") in play.ranks
        return self.rules.eight_cut and (play.is_set_of("8") or covers)

    def may_not_finish(self, play):
        top = "3" if self.revolution else "2"
        return self.rules.forbidden_finish and (
            any(card == JOKER or card[0] == top for card in play.cards)
            or self.is_eight_cut(play)
            or (self.rules.spade_three and str(play) == "3S")
        )

    def play(self, play):
        rules = self.rules
        self.forbidden = self.may_not_finish(play)
        self.clears = self.cuts(play) or self.is_counter(play)
        self.skips = play.size if rules.five_skip and play.is_set_of("5") else 0
        if self.locks(play):
            self.lock = play.suits
        if (
            rules.suit_lock
            and rules.partial_lock
            and self.pile
            and play.kind == self.pile.kind == "set"
            and JOKER not in play.cards + self.pile.cards
        ):
            self.lock = self.lock | (play.suits & self.pile.suits)
        if rules.equal_skip and self.is_equal(play):
            self.skips += 1
        if rules.number_lock and self.is_one_stronger(play):
            self.numbers_locked = True
        if rules.play_after_pass:
            self.passed = set()
        if self.revolts(play):
            self.revolution = not self.revolution
        if rules.jack_back and play.is_set_of("J"):
            self.jack_back = True
        if rules.nine_reverse and play.is_set_of("9"):
            self.direction = -self.direction
        for card in play.cards:
            self.hand_over(card, self.turn)
        self.pile, self.owner, self.passes_in_a_row, self.picks_left = play, self.turn, 0, play.size

        if self.hands[self.turn] and rules.seven_give and play.is_set_of("7"):
            self.phase = "give"
        elif self.hands[self.turn] and rules.ten_discard and play.is_set_of("T"):
            self.phase = "discard"
        elif self.hands[self.turn] and rules.queen_bomber and play.is_set_of("Q"):
            self.phase, self.named = "bomb", []
        else:
            self.end_move()

    def pick(self, text):
        if text != "pass":
            receiver = self.next_in_round(self.turn) if self.phase == "give" else None
            self.hand_over(text.removeprefix("pick "), self.turn, receiver)
            self.picks_left -= 1
        if text == "pass" or not self.picks_left or not self.hands[self.turn]:
            self.end_move()

    def name(self, text):
        if text != "pass":
            self.named.append(text[-1])
            for seat in self.in_round:
                for card in [card for card in self.hands[seat] if card != JOKER and card[0] == text[-1]]:
                    self.hand_over(card, seat)
        if text == "pass" or len(self.named) == self.picks_left or not self.hands[self.turn]:
            self.end_move()

    def decline(self):
        self.passed.add(self.turn)
        self.passes_in_a_row += 1
        if self.rules.uecda and self.passes_in_a_row == STALEMATE:
            self.phase = "over"
        else:
            self.move_on(skips=0)

    def end_move(self):
        self.phase = "play"
        for seat in [self.turn, *self.seats_after(self.turn)[:-1]]:
            if (
                seat in self.in_round
                and not self.hands[seat]
                and len(self.in_round) > 1
                and not self.overthrown
            ):
                self.go_out(seat, self.forbidden and seat == self.turn)
        if len(self.in_round) <= 1 or self.overthrown:
            self.phase = "over"
        elif self.clears:
            self.clear()
        else:
            self.move_on(self.skips)

    def go_out(self, seat, fouls):
        (self.fouled if fouls else self.finished).append(seat)
        self.exits.append(seat)
        if self.rules.gekokujo and self.previous and self.finished == [self.previous[-1]] and not fouls:
            self.overthrown = True
        elif self.rules.dethroning and not fouls and self.previous and self.previous[0] in self.in_round:
            tycoon = self.previous[0]
            self.dethroned.append(tycoon)
            self.gone += self.hands[tycoon]
            self.hands[tycoon] = []

    def seats_after(self, seat):
        """Once round the table, ending at `seat` itself."""
        players = self.rules.players
        return [(seat + step * self.direction) % players for step in range(1, players + 1)]

    def next_in_round(self, seat):
        return next(other for other in self.seats_after(seat) if other in self.in_round)

    def move_on(self, skips):
        seats = self.seats_after(self.turn)
        if not self.rules.uecda:
            seats = seats[: seats.index(self.owner)]
        waiting = [seat for seat in seats if seat in self.in_round and seat not in self.passed][skips:]
        if waiting:
            self.turn = waiting[0]
        else:
            self.clear()

    def clear(self):
        self.numbers_locked = False
        self.pile, self.jack_back, self.lock, self.passed = None, False, set(), set()
        if self.owner not in self.in_round:
            self.owner = self.next_in_round(self.owner)
        self.turn = self.owner
