"""The table during a match, with the controls of whoever sits at it or watches."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect

from ....core.cards import Card
from ....core.errors import IllegalMoveError
from ...coach.ranking import rank
from ...errors import MatchLeft, Undo
from ...flow import Aids
from ...scenes.choice import Choice, Plan, cards_of, ranks_of
from ...scenes.scene import Scene
from ...text.language import mark, tr
from ...text.words import explain, pretty, sentence
from ...warmup import warm_up
from ..board import Board, HandLook, Layout
from ..board.board import draw_status
from ..board.cards import copy_number
from ..board.layout import LIFT
from ..frame import ENTER, Frame
from ..loop import Window
from ..paint import theme
from ..screen import Screen
from .bar import draw_bar
from .dialog import Dialog
from .help import Help, Teach
from .pickers import RankPicker, Readings
from .ranking import RankingPanel

PATIENCE_SECONDS = 4  # after which a wait is explained
STILL_THINKING = mark("Still thinking… A bot is slow on its very first run.")


class Held(NamedTuple):
    """A card in the person's hand."""

    card: Card
    copy: int  # tells two Jokers apart


class Selection(NamedTuple):
    """What the selected cards or ranks can mean, and what the status line says of them."""

    plans: list[Plan]
    detail: str
    colour: str


class MatchScreen(Screen):
    """Shows a scene, and lets the person select cards and make a move when they are asked for one.

    Attributes:
        leave_message: What becomes of the match if the person leaves, for the dialog that asks them.
        skipping: Whether the person has asked to skip to the round's end.
        aside: The line under the headline, while nobody is asked for a move.
        covered: Whether the hand is covered, until the next person takes the device.
        choice: The decision that the person is asked for, if any.
        picker: The ranks to choose from, while that decision is which to bomb.
        cursor: The position in the hand that the keyboard is on.
        advice: The ranked moves of a hint, once it has come.
        thinking_since: When a bot or the coach began to think, while one is thinking.
    """

    hint_label = mark("Hint")

    def __init__(self, window: Window, scene: Scene, leave_message: str, teach: Teach | None = None) -> None:
        self.window = window
        self.scene = scene
        self.leave_message = leave_message
        self.skipping = False
        self.aside = ""
        self.covered = False
        self.choice: Choice | None = None
        self.picker: RankPicker | None = None
        self.aids = Aids()
        self.cursor = 0
        self.advice: RankingPanel | None = None
        self.thinking_since: float | None = None
        self._teach = teach
        self._board = Board()
        self._selected: list[Held] = []
        self._plan: Plan = ()  # the person's answer to the choice, once they have given it
        self._hint: Future[RankingPanel] | None = None  # while the coach works on it
        self._advised: Plan = ()  # the move of the advice that is selected
        self._is_slow = False  # whether the thinking has gone on for long

    def offer(self, choice: Choice) -> None:
        """Put the choice on the screen, without waiting for an answer."""
        self.choice = choice
        self.picker = RankPicker(choice.ranks) if choice.ranks else None
        self._plan = ()
        self._advised = ()

    def ask(self, choice: Choice, aids: Aids) -> Plan:
        """Offer the choice, and return the person's answer."""
        self.offer(choice)
        self.aids = aids
        self.window.run(self, until=lambda: bool(self._plan))
        self.choice = None
        self.picker = None
        self.advice = None
        self.thinking_since = None
        self._hint = None
        self._selected = []
        return self._plan

    def wait_for_taker(self) -> None:
        """Cover the hand until the next person says that they have the device."""
        self.covered = True
        self.cursor = 0
        self.window.run(self, until=lambda: not self.covered)

    @property
    def hand(self) -> list[Held]:
        """The person's cards from left to right. It is empty unless the near hand is the viewer's."""
        scene = self.scene.arranged(self.window.settings)
        if scene.viewer != scene.near_seat:
            return []
        cards = [card for card in scene.hand(scene.near_seat) if card]
        return [Held(card, copy_number(cards, index)) for index, card in enumerate(cards)]

    @property
    def selection(self) -> list[Card]:
        """The selected cards, from left to right."""
        return [held.card for held in self.hand if held in self._selected]

    def select(self, cards: Sequence[Card]) -> None:
        self._selected = [held for held in self.hand if held.copy < cards.count(held.card)]

    def changed(self) -> bool:
        """Take in a hint that has come. Return whether one has, or the wait has become slow or ended."""
        was_slow = self._is_slow
        since = self.thinking_since
        self._is_slow = since is not None and self.window.now > since + PATIENCE_SECONDS
        if self._hint is None or not self._hint.done():
            return self._is_slow != was_slow
        self.advice = self._hint.result()
        self._hint = None
        self.thinking_since = None
        self._take_advice(self.advice.ranking[0].plan)
        return True

    def draw(self, frame: Frame) -> None:
        layout = self._draw_board(frame)
        undo = _undo if self.choice and self.aids.can_undo else None
        draw_bar(frame, layout.bar, self.window, self._show_help, self.leave, undo)
        if self.picker:
            self.picker.draw(frame, layout.oval, self.scene.bombed_ranks)
        elif frame.by_keyboard and self.hand:
            card = layout.hand_boxes(len(self.hand))[self.cursor]
            cursor = FRect(card.left + 2, card.bottom + 3, 24, 6)
            frame.plate(cursor, theme.BRIGHT_GOLD, radius=3)
        if self.choice:
            self._draw_turn(frame, layout, self.choice)
        elif self.covered:
            self._draw_cover(frame, layout)
        else:
            self._draw_waiting(frame, layout)

    def leave(self) -> None:
        """Ask whether the person means to leave, and raise `MatchLeft` if so."""
        answers = {"stay": tr("Stay"), "leave": tr("Leave")}
        if Dialog(tr("Leave the table?"), self.leave_message, answers).ask(self.window) == "leave":
            raise MatchLeft

    def _show_help(self) -> None:
        self.window.run(Help(self.scene.rules, self._teach))

    # The board and the hand

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        """Draw the board, and return its layout.

        `wide` widens the log's place, as a hint does. Without `counter` the card counter is never shown.
        """
        scene = self.scene
        settings = self.window.settings
        layout = Layout(frame.area, scene.rules.players, scene.near_seat, ranking=wide or bool(self.advice))
        look = self._offer_hand(frame, layout)
        counter = counter and settings.counter and scene.viewer is not None
        self._board.draw(frame, scene.arranged(settings), layout, settings.pace, look, counter)
        if self.advice:
            self.advice.draw(frame, layout, self._advised, self._take_advice)
        return layout

    def _offer_hand(self, frame: Frame, layout: Layout) -> HandLook:
        """Make the person's cards answer to the mouse and the keys, and return how they should look."""
        hand = self.hand
        if not hand:
            self._selected = []
            return HandLook()
        self.cursor = min(self.cursor, len(hand) - 1)
        if self.picker:  # the cards that the bomb would take are lifted
            self._selected = [held for held in hand if held.card.rank in self.picker.selected]
            if self.picker.selected != ranks_of(self._advised):
                self._advised = ()
        selected = [index for index, held in enumerate(hand) if held in self._selected]
        hovered = None
        for index, box in enumerate(layout.hand_boxes(len(hand))):
            reach = box.union(box.move(0, -LIFT)) if index in selected else box
            if frame.control(f"card {index}", reach, partial(self._toggle, index)):
                hovered = index
        if self.picker:  # which has the keys
            return HandLook(selected, hovered=hovered)
        frame.bind([pygame.K_LEFT], partial(self._move_cursor, -1, len(hand)))
        frame.bind([pygame.K_RIGHT], partial(self._move_cursor, 1, len(hand)))
        frame.bind([pygame.K_SPACE], partial(self._toggle, self.cursor))
        frame.bind([pygame.K_BACKSPACE], self._clear_selection)
        dimmed = []
        if self.choice:
            dimmed = [index for index, held in enumerate(hand) if held.card not in self.choice.playable]
        return HandLook(selected, dimmed, self.cursor if frame.by_keyboard else hovered)

    def _move_cursor(self, step: int, cards: int) -> None:
        self.cursor = (self.cursor + step) % cards

    def _toggle(self, index: int) -> None:
        held = self.hand[index]
        self.cursor = index
        self._advised = ()
        if self.picker:
            self.picker.toggle(held.card.rank)
        elif held in self._selected:
            self._selected.remove(held)
        else:
            self._selected.append(held)
        self.window.sound("select")

    def _clear_selection(self) -> None:
        self._selected = []
        self._advised = ()

    # The person's turn

    def _draw_turn(self, frame: Frame, layout: Layout, choice: Choice) -> None:
        plans, detail, colour = self._read_selection(choice)
        draw_status(frame, layout.status, choice.prompt, detail, colour)
        hint_box, pass_box, play_box = _turn_buttons(layout.buttons)
        if self.aids.on_hint:
            hint = partial(self._ask_coach, choice)
            frame.button("hint", tr(self.hint_label), hint_box, hint, [pygame.K_h], caption="H")
        passing = partial(self._commit, choice, [choice.passing]) if self._may_pass(choice) else None
        must_pass = not (choice.playable or choice.ranks)
        frame.button(
            "pass", _pass_label(choice), pass_box, passing, [pygame.K_p], primary=must_pass, caption="P"
        )
        playing = partial(self._commit, choice, plans) if plans else None
        frame.button("play", choice.verb, play_box, playing, ENTER, primary=True, caption="Enter")

    def _may_pass(self, choice: Choice) -> bool:
        return bool(choice.passing)

    def _read_selection(self, choice: Choice) -> Selection:
        try:
            plans = self._selected_plans(choice)
        except IllegalMoveError as error:
            return Selection([], sentence(explain(error)), theme.CORAL)
        if self._hint:
            return Selection(plans, tr(STILL_THINKING) if self._is_slow else tr("Thinking…"), theme.SKY)
        if self.advice and self._advised == self.advice.ranking[0].plan:
            return Selection(plans, tr("Suggested: {move}", move=choice.name(self._advised)), theme.SKY)
        if not plans:
            return Selection(plans, choice.guidance, theme.MUTED)
        if len(plans) > 1:
            ways = tr("The Joker can be used in {count} ways. Press Play to choose", count=len(plans))
            return Selection(plans, ways, theme.GOLD)
        name = choice.name(plans[0])
        if choice.fouls(plans[0]):
            return Selection(plans, tr("{move}: a forbidden finish", move=name), theme.CORAL)
        if choice.strands(plans[0]):
            return Selection(plans, tr("{move}: it leaves only a forbidden finish", move=name), theme.CORAL)
        return Selection(plans, name, theme.GOLD)

    def _selected_plans(self, choice: Choice) -> list[Plan]:
        """Return what the selection can mean. If it is not legal, raise `IllegalMoveError` to say why."""
        if self.picker:
            return [choice.bombing(self.picker.selected)] if self.picker.selected else []
        return choice.plans(self.selection) if self.selection else []

    def _commit(self, choice: Choice, plans: list[Plan]) -> None:
        """Answer the choice. If the cards can mean several plays, first ask which."""
        plan = plans[0]
        if len(plans) > 1:
            readings = Readings(plans, self._advised)
            self.window.run(readings)
            plan = readings.chosen
        if plan and self._means_it(choice, plan):
            self._plan = plan

    def _means_it(self, choice: Choice, plan: Plan) -> bool:
        """Return whether to make the move. If it is a foul, or leaves only fouls, warn the person and ask."""
        if choice.fouls(plan):
            warning = tr(
                "Going out like this is a foul, and would put you below everybody who has not fouled."
            )
        elif choice.strands(plan):
            warning = tr("After this you would hold only cards that it is a foul to go out on.")
        else:
            return True
        answers = {"back": tr("Go back"), "play_anyway": tr("Play anyway")}
        return Dialog(tr("Forbidden finish"), warning, answers).ask(self.window) != "back"

    # Hints

    def _ask_coach(self, choice: Choice) -> None:
        """Start the coach on a hint. If the hint has already come, select the next of its moves."""
        if self.advice:
            plans = self.advice.plans
            following = plans.index(self._advised) + 1 if self._advised else 0
            self._take_advice(plans[following % len(plans)])
        elif self._hint is None and self.aids.on_hint:
            self.aids.on_hint()
            coach = warm_up(choice.view.rules).coach
            self.thinking_since = self.window.now
            self._hint = self.window.coach.submit(self._advise, choice, coach)

    def _advise(self, choice: Choice, coach: str) -> RankingPanel:
        """Rank the moves, and put them into words. This runs in the coach's thread."""
        return RankingPanel(self.window, choice, rank(choice.view, coach))

    def _take_advice(self, plan: Plan) -> None:
        """Select the cards or the ranks of an advised move."""
        self._advised = plan
        self.select(cards_of(plan))
        if self.picker:
            self.picker.selected = ranks_of(plan)

    # Between the person's turns

    def _draw_cover(self, frame: Frame, layout: Layout) -> None:
        """Draw a panel over the hand, which asks for the device to be passed on."""
        name = self.scene.names[self.scene.turn or 0]
        draw_status(frame, layout.status, self.scene.headline(pretty), tr("Everybody else, look away"))
        box = layout.hand.inflate(0, 10)
        frame.plate(box, theme.PANEL, theme.GOLD + "80", radius=14)
        request = tr("Pass the device to {name}", name=name)
        frame.text(request, (box.centerx, box.top + 30), 19, theme.GOLD, "center", bold=True)
        # The button's place and key are not those that ended the last turn, which may be pressed twice.
        place = FRect(0, box.top + 58, 220, 48).move_to(centerx=box.centerx)
        label = tr("Show my hand")
        frame.button("uncover", label, place, self._uncover, [pygame.K_SPACE], primary=True, caption="Space")

    def _uncover(self) -> None:
        self.covered = False

    def _draw_waiting(self, frame: Frame, layout: Layout) -> None:
        """Draw the status, with the turn's buttons greyed out, or with Skip once every person is out."""
        scene = self.scene
        detail = tr(STILL_THINKING) if self._is_slow else self.aside
        draw_status(frame, layout.status, scene.headline(pretty), detail)
        is_round_over = all(seat.place is not None for seat in scene.seats)
        if scene.viewer is None or is_round_over:
            return
        people = [seat for index, seat in enumerate(scene.seats) if seat.is_person or index == scene.viewer]
        if all(seat.exit for seat in people):
            skip = None if self.skipping else self._skip
            label = tr("Skip to the round's end")
            frame.button("skip", label, layout.buttons, skip, [pygame.K_s], primary=True, caption="S")
            return
        hint_box, pass_box, play_box = _turn_buttons(layout.buttons)
        if self.aids.on_hint:
            frame.button("hint", tr("Hint"), hint_box, act=None, caption="H")
        frame.button("pass", tr("Pass"), pass_box, act=None, caption="P")
        frame.button("play", tr("Play"), play_box, act=None, caption="Enter")

    def _skip(self) -> None:
        self.skipping = True


def _undo() -> None:
    raise Undo


def _pass_label(choice: Choice) -> str:
    if choice.ranks:
        return tr("None")
    if choice.picking:
        return tr("Keep")
    return tr("Pass")


def _turn_buttons(row: FRect) -> tuple[FRect, FRect, FRect]:
    """Return the places of Hint, Pass and Play."""
    hint_box = row.move_to(width=56)
    pass_box = row.move_to(x=row.left + 62, width=74)
    play_box = row.move_to(x=row.left + 142, width=90)
    return hint_box, pass_box, play_box
