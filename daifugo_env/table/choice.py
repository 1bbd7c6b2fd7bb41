"""From the cards that a person selected to the moves that they mean. The engine is asked what is legal."""

from collections.abc import Collection, Sequence
from functools import cached_property

from ..core.cards import Card, write_cards
from ..core.errors import MalformedMoveError
from ..core.moves import Move, rank_name
from ..match.game import Game
from ..match.view import View
from .errors import SelectionError
from .finishing import only_fouls_left
from .words import listed, plural

# The moves of one decision: a play, a pass, or all the picks of a return, a gift, a discard or a bomb.
Plan = tuple[Move, ...]
VERBS = {"play": "Play", "exchange": "Return", "give": "Give", "discard": "Discard", "bomb": "Bomb"}
SHAPES = {1: "card", 2: "pair"}


class Choice:
    def __init__(self, view: View, names: Sequence[str]) -> None:
        self.view = view
        self._names = names
        self._legal = view.legal_moves()
        self.playable = {card for move in self._legal for card in move.cards}
        self.passing: Plan = tuple(move for move in self._legal if move.kind == "pass")
        self._namings = {move.rank or 0: move for move in self._legal if move.kind == "name"}
        self.ranks = list(self._namings)  # that may be bombed
        self.forced = self._legal == list(self.passing)
        self._stranding: dict[Plan, bool] = {}
        self.picking = view.phase != "play"
        self.verb = VERBS[view.phase]

    @property
    def prompt(self) -> str:
        view = self.view
        cards = plural(view.picks_left, "card")
        receiver = "" if view.receiver is None else self._names[view.receiver]
        if view.phase == "exchange":
            return f"Return {cards} to {receiver}"
        if view.phase == "give":
            return f"Give up to {cards} to {receiver}"
        if view.phase == "discard":
            return f"Discard up to {cards}"
        if view.phase == "bomb":
            return f"Bomb up to {plural(view.picks_left, 'rank')}"
        if view.pile is None:
            return "Your lead"
        return "Your turn" if self.playable else "You cannot beat the pile"

    @property
    def guidance(self) -> str:
        """What to do, for as long as nothing is selected."""
        view = self.view
        if self.ranks:
            return "Everybody throws away the ranks that you select, and so do you"
        if self.picking:
            return "Select any that you can spare" + ", or keep them all" * bool(self.passing)
        if view.pile is None:
            return "Select a card, several of a rank" + ", or a straight" * view.rules.straights
        if not self.playable:
            return "Pass, and wait for " + ("the next play" if view.rules.play_after_pass else "it to clear")
        if view.pile.kind == "jokers":
            return "Counter the Joker, or pass"
        return f"Select {self._answer(view.pile)}, or pass"

    def _answer(self, pile: Move) -> str:
        view, size = self.view, len(pile.cards)
        plays = [move for move in self._legal if move.cards]
        if not any((move.kind, len(move.cards)) == (pile.kind, size) for move in plays):
            names = (
                move.name if move.name == "Joker" else move.name[0].lower() + move.name[1:] for move in plays
            )
            return f"your {' or '.join(dict.fromkeys(names))}"
        way = "lower" if view.reversed else "higher"
        shape = f"straight of {size}" if pile.kind == "straight" else SHAPES.get(size, f"set of {size}")
        if view.number_locked:
            answer = f"a {shape} just one rank {way}"
        else:
            answer = f"an equal or {way} {shape}" if view.rules.equal_rank else f"a {way} {shape}"
        if not view.locked:
            return answer
        partly = pile.kind == "set" and len(view.locked_suits) < size
        return f"{answer} {'that includes' if partly else 'in'} {listed(view.locked_suits)}"

    def bombing(self, ranks: Collection[int]) -> Plan:
        """Some of `ranks`. Those that the person holds come last, since an empty hand ends the naming."""
        view = self.view
        if len(ranks) > view.picks_left:
            raise SelectionError.because("too_many", cards=plural(view.picks_left, "rank"))
        held = {card.rank for card in view.hand}
        plan = tuple(self._namings[rank] for rank in sorted(ranks, key=lambda rank: (rank in held, rank)))
        return plan if len(ranks) == view.picks_left or held.issubset(ranks) else plan + self.passing

    def plans(self, cards: Sequence[Card]) -> list[Plan]:
        """Each thing that the cards can mean. With none, raises IllegalMoveError to say why."""
        if self.picking:
            return [self._picks(cards)]
        plays = [move for move in self._legal if sorted(move.cards) == sorted(cards)]
        try:
            return [(play,) for play in plays or [self.view.check(write_cards(cards))]]
        except MalformedMoveError as error:
            if error.reason == "no_such_play" and not self.view.rules.straights:  # its wording names them
                raise SelectionError.because("mixed_ranks") from None
            raise

    def _picks(self, cards: Sequence[Card]) -> Plan:
        wanted = min(self.view.picks_left, len(self.view.hand))
        if len(cards) > wanted:
            raise SelectionError.because("too_many", cards=plural(wanted, "card"))
        if len(cards) < wanted and not self.passing:
            raise SelectionError.because("too_few", missing=wanted - len(cards))
        picks = tuple(self.view.check(f"pick {card}") for card in cards)
        return picks + (self.passing if len(cards) < wanted else ())

    def name(self, plan: Plan) -> str:
        if not self.picking:
            return plan[0].name
        if self.ranks:
            ranks = [f"{rank_name(rank)}s" for rank in ranks_of(plan)]
            return f"Bomb the {listed(ranks)}" if ranks else "Bomb nothing"
        cards = cards_of(plan)
        return f"{self.verb} {write_cards(cards)}" if cards else "Keep your cards"

    def fouls(self, plan: Plan) -> bool:
        # Only the last pick can empty the hand.
        view = self._after(plan[:-1]).view(self.view.seat) if len(plan) > 1 else self.view
        return view.would_foul(plan[-1])

    def strands(self, plan: Plan) -> bool:
        """Whether it leaves only a forbidden finish, when some other move would not."""
        others = ((move,) for move in self._legal)
        return self._strands(plan) and any(not (self._strands(each) or self.fouls(each)) for each in others)

    def _strands(self, plan: Plan) -> bool:
        view = self.view
        if view.rules.forbidden_finish and plan not in self._stranding:
            game = self._after(plan)
            self._stranding[plan] = game.round == view.round and only_fouls_left(game.view(view.seat))
        return self._stranding.get(plan, False)

    @cached_property
    def _imagined(self) -> Game:
        return self.view.sample_game(seed=0)

    def _after(self, plan: Plan) -> Game:
        game = self._imagined.copy()
        for move in plan:
            game.play(move)
        return game


def ranks_of(plan: Plan) -> list[int]:
    """Those that it bombs."""
    return sorted(move.rank or 0 for move in plan if move.kind == "name")


def cards_of(plan: Plan) -> list[Card]:
    return [card for move in plan for card in move.cards]
