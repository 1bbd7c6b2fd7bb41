"""From the cards that a person selected to the moves that they mean. The engine is asked what is legal."""

from collections.abc import Collection, Sequence
from functools import cached_property

from ...core.cards import Card, write_cards
from ...core.errors import MalformedMoveError
from ...core.moves import Move, rank_name
from ...match.game import Game
from ...match.sampling import any_game_for
from ...match.view import View
from ..errors import SelectionError
from ..text.language import mark, plural, tr
from ..text.words import either, listed, move_name, suit_list
from .supposing import only_fouls_left

# The moves of one decision: a play, a pass, or all the picks of a return, a gift, a discard or a bomb.
Plan = tuple[Move, ...]
VERBS = {
    "play": mark("Play"),
    "exchange": mark("Return"),
    "give": mark("Give"),
    "discard": mark("Discard"),
    "bomb": mark("Bomb"),
}
SHAPES = {1: mark("card"), 2: mark("pair")}
PICKS = {"exchange": mark("Return {cards}"), "give": mark("Give {cards}"), "discard": mark("Discard {cards}")}


class Choice:
    def __init__(self, view: View, names: Sequence[str] = ()) -> None:
        self.view = view
        self.names = names
        self._legal = view.legal_moves()
        self.playable = {card for move in self._legal for card in move.cards}
        self.passing: Plan = tuple(move for move in self._legal if move.kind == "pass")
        self._namings = {move.rank or 0: move for move in self._legal if move.kind == "name"}
        self.ranks = list(self._namings)  # that may be bombed
        self.forced = self._legal == list(self.passing)
        self._stranding: dict[Plan, bool] = {}
        self.picking = view.phase != "play"
        self.verb = tr(VERBS[view.phase])

    @property
    def prompt(self) -> str:
        view = self.view
        cards = plural(view.picks_left, "card")
        receiver = "" if view.receiver is None else self.names[view.receiver]
        if view.phase == "exchange":
            return tr("Return {cards} to {name}", cards=cards, name=receiver)
        if view.phase == "give":
            return tr("Give up to {cards} to {name}", cards=cards, name=receiver)
        if view.phase == "discard":
            return tr("Discard up to {cards}", cards=cards)
        if view.phase == "bomb":
            return tr("Bomb up to {ranks}", ranks=plural(view.picks_left, "rank"))
        if view.pile is None:
            return tr("Your lead")
        return tr("Your turn") if self.playable else tr("You cannot beat the pile")

    @property
    def guidance(self) -> str:
        """What to do, for as long as nothing is selected."""
        view = self.view
        if self.ranks:
            return tr("Everybody throws away the ranks that you select, and so do you")
        if self.picking:
            return (
                tr("Select the cards that you can spare, or keep them all")
                if self.passing
                else tr("Select the cards that you can spare")
            )
        if view.pile is None:
            return (
                tr("Select a card, several of a rank, or a straight")
                if view.rules.straights
                else tr("Select a card, or several of a rank")
            )
        if not self.playable:
            return (
                tr("Pass, and wait for the next play")
                if view.rules.play_after_pass
                else tr("Pass, and wait for it to clear")
            )
        if view.pile.kind == "jokers":
            return tr("Counter the Joker, or pass")
        return tr("Select {answer}, or pass", answer=self._answer(view.pile))

    def _answer(self, pile: Move) -> str:
        view, size = self.view, len(pile.cards)
        plays = [move for move in self._legal if move.cards]
        if not any((move.kind, len(move.cards)) == (pile.kind, size) for move in plays):
            names = dict.fromkeys(map(move_name, plays))
            lowered = [
                name if name == "Joker" or not name.isascii() else name[0].lower() + name[1:]
                for name in names
            ]
            return tr("your {plays}", plays=either(lowered))
        way = tr("lower") if view.reversed else tr("higher")
        if pile.kind == "straight":
            shape = tr("straight of {size}", size=size)
        else:
            shape = tr(SHAPES[size]) if size in SHAPES else tr("set of {size}", size=size)
        if view.number_locked:
            answer = tr("a {shape} just one rank {way}", shape=shape, way=way)
        else:
            answer = (
                tr("an equal or {way} {shape}", way=way, shape=shape)
                if view.rules.equal_rank
                else tr("a {way} {shape}", way=way, shape=shape)
            )
        if not view.locked:
            return answer
        partly = pile.kind == "set" and len(view.locked_suits) < size
        suits = suit_list(view.locked_suits)
        return (
            tr("{answer} that includes {suits}", answer=answer, suits=suits)
            if partly
            else tr("{answer} in {suits}", answer=answer, suits=suits)
        )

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
            return move_name(plan[0])
        if self.ranks:
            ranks = [tr("{rank}s", rank=tr(rank_name(rank))) for rank in ranks_of(plan)]
            return tr("Bomb the {ranks}", ranks=listed(ranks)) if ranks else tr("Bomb nothing")
        cards = cards_of(plan)
        return tr(PICKS[self.view.phase], cards=write_cards(cards)) if cards else tr("Keep your cards")

    def fouls(self, plan: Plan) -> bool:
        # Only the last pick can empty the hand.
        view = self.after(plan[:-1]).view(self.view.seat) if len(plan) > 1 else self.view
        return view.would_foul(plan[-1])

    def strands(self, plan: Plan) -> bool:
        """Whether it leaves only a forbidden finish, when some other move would not."""
        others = ((move,) for move in self._legal)
        return self.leaves_only_fouls(plan) and any(
            not (self.leaves_only_fouls(each) or self.fouls(each)) for each in others
        )

    def leaves_only_fouls(self, plan: Plan) -> bool:
        view = self.view
        if view.rules.forbidden_finish and plan not in self._stranding:
            game = self.after(plan)
            self._stranding[plan] = game.round == view.round and only_fouls_left(game.view(view.seat))
        return self._stranding.get(plan, False)

    @cached_property
    def _imagined(self) -> Game:
        return any_game_for(self.view, 0)

    def after(self, plan: Plan) -> Game:
        """With the hidden cards drawn at random."""
        game = self._imagined.copy()
        for move in plan:
            game.play(move)
        return game


def goes_on(view: View, now: Game) -> bool:
    """Whether the return, gift, discard or bomb that began in this view is still under way."""
    return view.phase != "play" and (now.turn, now.phase, now.round) == (view.seat, view.phase, view.round)


def ranks_of(plan: Plan) -> list[int]:
    """Those that it bombs."""
    return sorted(move.rank or 0 for move in plan if move.kind == "name")


def cards_of(plan: Plan) -> list[Card]:
    return [card for move in plan for card in move.cards]
