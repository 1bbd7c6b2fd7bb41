"""One game as the server shows it to a player, noted so that the engine can rebuild that player's view."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from ..core.cards import Card, from_bits, to_bits
from ..core.moves import readings
from ..core.rules import Rules
from ..engine.tribute import in_tribute_order
from ..match.game import Game
from ..match.position import Turn
from ..match.sampling import Sight, imagine_game
from ..match.view import GuessingView, View
from . import tables
from .connection import ProtocolError, Table

RULES = Rules.preset("uecda")
_PASS = readings("pass")[0]


class Notes:
    """What one player has been shown of one game, from its opening table on.

    Attributes:
        players: The player in each seat.
        returns_due: How many cards this player must return in the exchange.
        last_points: This player's points in the last game, or None if this game has no titles.
    """

    def __init__(self, player: int, opening: Table) -> None:
        self.players = tables.read_seats(opening)
        self._opening_hand = tables.read_hand(opening)
        self._turns: list[Turn] = []
        self._finished: list[int] = []
        seat = self.players.index(player)
        sizes = [opening[tables.SIZES][each] for each in self.players]
        self.returns_due = len(self._opening_hand) - sizes[seat]
        if (opening[tables.IS_OPENING], opening[tables.RETURNS_DUE]) != (1, self.returns_due):
            raise ProtocolError("a game began with a table that is not a deal")
        if max(sizes) - min(sizes) > 1:
            raise ProtocolError(f"a deal of {sizes} cards is uneven")

        # The server does not mark tribute. A hand's strongest cards could always have been it.
        hand = in_tribute_order(self._opening_hand)[::-1]
        order = tables.read_order(opening)
        self.last_points = RULES.points[order.index(player)] if order else None
        self._sight = Sight(
            RULES,
            seat,
            hand=hand[: sizes[seat]],
            tribute=hand[sizes[seat] :],
            sizes=sizes,
            turns=(),
            previous=order and [self.players.index(each) for each in order],
            exchange=bool(order),
        )
        self._returns = self._try_exchange()
        if self.returns_due != sum(turn.seat == seat for turn in self._returns):
            raise _other_rules(f"it asks for {self.returns_due} cards back")

    def view_to_return(self, picked: Sequence[Card]) -> View:
        """Return the view in the exchange, after these picks of the player's own."""
        first = [turn.seat for turn in self._returns].index(self._sight.seat)
        return self._view(self._exchange(picked)[: first + len(picked)])

    def note_exchange(self, first_turn: Table) -> list[Card]:
        """Note the exchange, and return the cards that this player returned or got back.

        Only the hand in the first turn's table shows which they are.
        """
        held = to_bits(tables.read_hand(first_turn))
        tribute = to_bits(self._sight.tribute)
        opening = to_bits(self._opening_hand)
        if self.returns_due:
            more, less = opening, held
        else:
            more, less = held, opening - tribute
        returned = list(from_bits(more & ~less))
        if (less & ~more) or len(returned) != len(self._sight.tribute):
            raise ProtocolError("the hand after the exchange does not follow from the deal")
        self._turns = self._exchange(returned)
        self._sight = replace(self._sight, diamond_holder=self._mover(first_turn))
        return returned

    def view_to_play(self, turn: Table) -> View:
        """Return the view at the player's own turn, after checking it against the server's table."""
        view = self._view(self._turns)
        flags = turn[tables.PILE_IS_EMPTY], turn[tables.REVOLUTION], turn[tables.JACK_BACK]
        same_hand = tables.read_hand(turn) == list(view.hand)
        if not same_hand or flags != (view.pile is None, view.revolution, view.jack_back):
            raise _other_rules("the hand, pile or order is not as the moves left it")
        return view

    def last_view(self) -> View:
        """Return the view at the game's end, with all its turns. A stalemate's open places are drawn here."""
        return GuessingView.of(self._imagine(self._turns, ends_match=True).view(self._sight.seat))

    def note_turn(self, turn: Table, pile: Table) -> None:
        """Note a turn, from the tables before and after it. A hand that keeps its size has passed."""
        seat = self._mover(turn)
        before, after = (table[tables.SIZES][turn[tables.MOVER]] for table in (turn, pile))
        move = _PASS if after == before else tables.read_play(pile)
        if len(move.cards) != before - after:
            raise ProtocolError(f"the play {move} took a hand from {before} cards to {after}")
        self._turns.append(Turn(seat, move))
        if not after:
            self._finished.append(seat)

    def points(self) -> float:
        """Return the player's points at the game's end. After a stalemate, that is the draw's average."""
        if len(self._finished) >= RULES.players:
            raise ProtocolError("a game went on after four players were out")
        if self._sight.seat in self._finished:
            return RULES.points[self._finished.index(self._sight.seat)]
        return fmean(RULES.points[len(self._finished) :])

    def _mover(self, turn: Table) -> int:
        """Return the seat of the player whom this table has to move."""
        if turn[tables.MOVER] not in self.players:
            raise ProtocolError(f"{turn[tables.MOVER]} is not a player to move")
        return self.players.index(turn[tables.MOVER])

    def _try_exchange(self) -> list[Turn]:
        """Have the engine say what tribute is paid, and who returns a card to whom."""
        game = self._imagine([])
        returns = []
        self._sight = replace(self._sight, tribute=game.view(self._sight.seat).tribute)
        while game.turn is not None and game.phase == "exchange":
            returns.append(Turn(game.turn, None, game.receiver))
            game.play(game.legal_moves()[0])
        return returns

    def _exchange(self, seen: Sequence[Card]) -> list[Turn]:
        """Return all the returns, with these cards in the first of those that concern this seat."""
        picks = (readings(f"pick {card}")[0] for card in seen)
        seat = self._sight.seat
        return [
            turn._replace(move=next(picks, None)) if seat in (turn.seat, turn.to) else turn
            for turn in self._returns
        ]

    def _imagine(self, turns: Sequence[Turn], ends_match: bool = False) -> Game:
        """Return a game that has had these turns. Any deal that fits will do: each gives the same view."""
        try:
            return imagine_game(replace(self._sight, turns=turns, ends_match=ends_match), seed=0)
        except ValueError as error:
            raise _other_rules(str(error)) from None

    def _view(self, turns: Sequence[Turn]) -> View:
        """Return this seat's view after these turns, which must leave it to move."""
        view = self._imagine(turns).view(self._sight.seat)
        if view.turn != view.seat:
            raise _other_rules("it asks for a move out of turn")
        return GuessingView.of(view)


def _other_rules(how: str) -> ProtocolError:
    return ProtocolError(f"a game does not follow UECda's tournament rules ({how})")
