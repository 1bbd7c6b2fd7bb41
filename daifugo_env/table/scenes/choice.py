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
# It is what `Analyst.analyse` calls a plan.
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
    """One decision that a person has to make: what to ask them, and what their selection means.

    Attributes:
        view: What their seat knows.
        names: Each seat's name.
        playable: The cards that are in any legal move.
        passing: The plan that passes. It is empty if they may not pass.
        ranks: The ranks that may be bombed. There are none unless they are choosing a bomb.
        forced: Whether passing is the only legal move.
        picking: Whether they are choosing a return, a gift, a discard or a bomb, and not a play.
        verb: The word on the button that makes the move.
    """

    def __init__(self, view: View, names: Sequence[str] = ()) -> None:
        self._legal = view.legal_moves()
        self._namings = {move.rank or 0: move for move in self._legal if move.kind == "name"}
        self._stranding: dict[Plan, bool] = {}  # the answers of `leaves_only_fouls`
        self.view = view
        self.names = names
        self.playable = {card for move in self._legal for card in move.cards}
        self.passing: Plan = tuple(move for move in self._legal if move.kind == "pass")
        self.ranks = list(self._namings)
        self.forced = self._legal == list(self.passing)
        self.picking = view.phase != "play"
        self.verb = tr(VERBS[view.phase])

    @property
    def prompt(self) -> str:
        """A few words that ask for the move."""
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
        """The line that says what to do, for as long as nothing is selected."""
        view = self.view
        if self.ranks:
            return tr("Everybody throws away the ranks that you select, and so do you")
        if self.picking and self.passing:
            return tr("Select the cards that you can spare, or keep them all")
        if self.picking:
            return tr("Select the cards that you can spare")
        if view.pile is None:
            if view.rules.straights:
                return tr("Select a card, several of a rank, or a straight")
            return tr("Select a card, or several of a rank")
        if not self.playable:
            if view.rules.play_after_pass:
                return tr("Pass, and wait for the next play")
            return tr("Pass, and wait for it to clear")
        if view.pile.kind == "jokers":
            return tr("Counter the Joker, or pass")
        return tr("Select {answer}, or pass", answer=self._answer(view.pile))

    def _answer(self, pile: Move) -> str:
        """Describe what goes on the pile. If no legal play has the pile's shape, name the legal plays."""
        plays = [move for move in self._legal if move.cards]
        if any(move.kind == pile.kind and len(move.cards) == len(pile.cards) for move in plays):
            return _usual_answer(self.view, pile)
        names = dict.fromkeys(map(move_name, plays))
        return tr("your {plays}", plays=either([_in_a_sentence(name) for name in names]))

    def bombing(self, ranks: Collection[int]) -> Plan:
        """Return the plan that bombs these ranks. Raise SelectionError if they are too many."""
        view = self.view
        if len(ranks) > view.picks_left:
            raise SelectionError.because("too_many", cards=plural(view.picks_left, "rank"))
        held = {card.rank for card in view.hand}
        # The ranks that the person holds come last, since an empty hand ends the naming.
        in_order = sorted(ranks, key=lambda rank: (rank in held, rank))
        plan = tuple(self._namings[rank] for rank in in_order)
        ends_by_itself = len(ranks) == view.picks_left or held.issubset(ranks)
        return plan if ends_by_itself else plan + self.passing

    def plans(self, cards: Sequence[Card]) -> list[Plan]:
        """Return each plan that these cards can mean. If there is none, raise an error that says why."""
        if self.picking:
            return [self._picks(cards)]
        plays = [move for move in self._legal if sorted(move.cards) == sorted(cards)]
        if plays:
            return [(play,) for play in plays]
        try:
            return [(self.view.check(write_cards(cards)),)]  # The engine says what is wrong with them.
        except MalformedMoveError as error:
            # The engine's wording of this one names straights, which these rules do not have.
            if error.reason == "no_such_play" and not self.view.rules.straights:
                raise SelectionError.because("mixed_ranks") from None
            raise

    def _picks(self, cards: Sequence[Card]) -> Plan:
        """Return the plan that picks these cards, and then passes if more could be picked."""
        wanted = min(self.view.picks_left, len(self.view.hand))
        if len(cards) > wanted:
            raise SelectionError.because("too_many", cards=plural(wanted, "card"))
        if len(cards) < wanted and not self.passing:
            raise SelectionError.because("too_few", missing=wanted - len(cards))
        picks = tuple(self.view.check(f"pick {card}") for card in cards)
        return picks if len(cards) == wanted else picks + self.passing

    def name(self, plan: Plan) -> str:
        """Return a plan's name in a player's words."""
        if not self.picking:
            return move_name(plan[0])
        if self.ranks:
            ranks = [tr("{rank}s", rank=tr(rank_name(rank))) for rank in ranks_of(plan)]
            return tr("Bomb the {ranks}", ranks=listed(ranks)) if ranks else tr("Bomb nothing")
        cards = cards_of(plan)
        return tr(PICKS[self.view.phase], cards=write_cards(cards)) if cards else tr("Keep your cards")

    def fouls(self, plan: Plan) -> bool:
        """Return whether a plan goes out with a forbidden finish."""
        # Only the last pick can empty the hand.
        earlier = plan[:-1]
        view = self.after(earlier).view(self.view.seat) if earlier else self.view
        return view.would_foul(plan[-1])

    def strands(self, plan: Plan) -> bool:
        """Return whether a plan leaves only a forbidden finish, when some other move would not."""
        if not self.leaves_only_fouls(plan):
            return False
        others = [(move,) for move in self._legal]
        return not all(self.leaves_only_fouls(other) or self.fouls(other) for other in others)

    def leaves_only_fouls(self, plan: Plan) -> bool:
        """Return whether every way to play out what a plan leaves is a foul."""
        view = self.view
        if not view.rules.forbidden_finish:
            return False
        if plan not in self._stranding:
            game = self.after(plan)
            self._stranding[plan] = game.round == view.round and only_fouls_left(game.view(view.seat))
        return self._stranding[plan]

    @cached_property
    def _imagined(self) -> Game:
        return any_game_for(self.view, 0)

    def after(self, plan: Plan) -> Game:
        """Return a game in which the plan has been played. Its hidden cards are drawn at random."""
        game = self._imagined.copy()
        for move in plan:
            game.play(move)
        return game


def goes_on(view: View, now: Game) -> bool:
    """Return whether the return, gift, discard or bomb that began in this view is still under way."""
    if view.phase == "play":
        return False
    return now.turn == view.seat and now.phase == view.phase and now.round == view.round


def ranks_of(plan: Plan) -> list[int]:
    """Return the ranks that a plan bombs."""
    return sorted(move.rank or 0 for move in plan if move.kind == "name")


def cards_of(plan: Plan) -> list[Card]:
    """Return the cards that a plan plays or picks."""
    return [card for move in plan for card in move.cards]


def _usual_answer(view: View, pile: Move) -> str:
    """Describe a play of the pile's own shape that beats it, such as "a higher card in hearts"."""
    shape = _shape_name(pile)
    way = tr("lower") if view.reversed else tr("higher")
    if view.number_locked:
        answer = tr("a {shape} just one rank {way}", shape=shape, way=way)
    elif view.rules.equal_rank:
        answer = tr("an equal or {way} {shape}", way=way, shape=shape)
    else:
        answer = tr("a {way} {shape}", way=way, shape=shape)
    if not view.locked:
        return answer

    suits = suit_list(view.locked_suits)
    is_partly_locked = pile.kind == "set" and len(view.locked_suits) < len(pile.cards)
    if is_partly_locked:
        return tr("{answer} that includes {suits}", answer=answer, suits=suits)
    return tr("{answer} in {suits}", answer=answer, suits=suits)


def _shape_name(play: Move) -> str:
    size = len(play.cards)
    if play.kind == "straight":
        return tr("straight of {size}", size=size)
    return tr(SHAPES[size]) if size in SHAPES else tr("set of {size}", size=size)


def _in_a_sentence(name: str) -> str:
    """Lower the first letter of a play's English name. The Joker keeps its capital."""
    if name == "Joker" or not name.isascii():
        return name
    return name[0].lower() + name[1:]
