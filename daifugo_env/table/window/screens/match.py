"""The table during a match, with the controls of whoever sits at it or watches."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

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
from ..board.layout import LIFT
from ..frame import ENTER, Frame
from ..loop import Screen, Window
from ..paint import theme
from .bar import draw_bar
from .dialog import Dialog
from .help import Help, Teach
from .pickers import RankPicker, Readings
from .ranking import RankingPanel

PATIENCE_SECONDS = 4
STILL_THINKING = mark("Still thinking… A bot is slow on its very first run.")


class MatchScreen(Screen):
    hint_label = mark("Hint")

    def __init__(self, window: Window, scene: Scene, leave_message: str, teach: Teach | None = None) -> None:
        self.window, self.scene, self._teach = window, scene, teach
        self.leave_message = leave_message  # what becomes of the match if the person leaves
        self.skipping = False
        self.aside = ""  # under the headline, while nobody is asked for a move
        self.covered = False  # until the next person takes the device
        self.choice: Choice | None = None
        self.picker: RankPicker | None = None  # while the choice is of ranks to bomb
        self.aids = Aids()
        self.cursor = 0
        self._board = Board()
        self._selected: list[tuple[Card, int]] = []
        self._plan: Plan = ()
        self._hint: Future[RankingPanel] | None = None
        self.advice: RankingPanel | None = None
        self._advised: Plan = ()  # the one of its moves that is selected
        self.thinking_since: float | None = None  # a bot, or the coach
        self._slow = False

    def offer(self, choice: Choice) -> None:
        self.choice, self._plan, self._advised = choice, (), ()
        self.picker = RankPicker(choice.ranks) if choice.ranks else None

    def ask(self, choice: Choice, aids: Aids) -> Plan:
        self.offer(choice)
        self.aids = aids
        self.window.run(self, until=lambda: bool(self._plan))
        self.choice, self._hint, self.thinking_since, self._selected = None, None, None, []
        self.picker = self.advice = None
        return self._plan

    def wait_for_taker(self) -> None:
        self.covered, self.cursor = True, 0
        self.window.run(self, until=lambda: not self.covered)

    @property
    def hand(self) -> list[tuple[Card, int]]:
        """The person's cards from left to right, each with a copy number that tells two Jokers apart."""
        scene = self.scene.arranged(self.window.settings)
        cards = list(filter(None, scene.hand(scene.near_seat))) if scene.viewer == scene.near_seat else []
        return [(card, cards[:index].count(card)) for index, card in enumerate(cards)]

    @property
    def selection(self) -> list[Card]:
        return [held[0] for held in self.hand if held in self._selected]

    def select(self, cards: Sequence[Card]) -> None:
        self._selected = [(card, copy) for card, copy in self.hand if copy < cards.count(card)]

    def changed(self) -> bool:
        was_slow, since = self._slow, self.thinking_since
        self._slow = since is not None and self.window.now > since + PATIENCE_SECONDS
        if self._hint is None or not self._hint.done():
            return self._slow != was_slow
        self.advice, self._hint, self.thinking_since = self._hint.result(), None, None
        self._take_advice(self.advice.ranking[0].plan)
        return True

    def _take_advice(self, plan: Plan) -> None:
        self._advised = plan
        self.select(cards_of(plan))
        if self.picker:
            self.picker.selected = ranks_of(plan)

    def draw(self, frame: Frame) -> None:
        layout = self._draw_board(frame)
        undo = _undo if self.choice and self.aids.can_undo else None
        draw_bar(frame, layout.bar, self.window, self._show_help, self.leave, undo)
        if self.picker:
            self.picker.draw(frame, layout.oval, self.scene.bombed_ranks)
        elif frame.by_keyboard and self.hand:
            box = layout.hand_boxes(len(self.hand))[self.cursor]
            frame.plate(FRect(box.left + 2, box.bottom + 3, 24, 6), theme.BRIGHT_GOLD, radius=3)
        if self.choice:
            self._draw_turn(frame, layout, self.choice)
        elif self.covered:
            self._draw_cover(frame, layout)
        else:
            self._draw_waiting(frame, layout)

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        scene, settings = self.scene, self.window.settings
        layout = Layout(frame.area, scene.rules.players, scene.near_seat, ranking=wide or bool(self.advice))
        look = self._offer_hand(frame, layout)
        counter = counter and settings.counter and scene.viewer is not None
        self._board.draw(frame, scene.arranged(settings), layout, settings.pace, look, counter)
        if self.advice:
            self.advice.draw(frame, layout, self._advised, self._take_advice)
        return layout

    def _draw_cover(self, frame: Frame, layout: Layout) -> None:
        """Its button and its key are not those that ended the last turn, which may be pressed twice."""
        name = self.scene.names[self.scene.turn or 0]
        draw_status(frame, layout.status, self.scene.headline(pretty), tr("Everybody else, look away"))
        box = layout.hand.inflate(0, 10)
        frame.plate(box, theme.PANEL, theme.GOLD + "80", radius=14)
        frame.text(
            tr("Pass the device to {name}", name=name),
            (box.centerx, box.top + 30),
            19,
            theme.GOLD,
            "center",
            bold=True,
        )
        button = FRect(0, box.top + 58, 220, 48).move_to(centerx=box.centerx)
        take = partial(setattr, self, "covered", False)
        frame.button(
            "uncover", tr("Show my hand"), button, take, [pygame.K_SPACE], primary=True, caption="Space"
        )

    def _offer_hand(self, frame: Frame, layout: Layout) -> HandLook:
        hand, hovered = self.hand, None
        if not hand:
            self._selected = []
            return HandLook()
        self.cursor = min(self.cursor, len(hand) - 1)
        if self.picker:  # the cards that the bomb would take are lifted
            self._selected = [held for held in hand if held[0].rank in self.picker.selected]
            if self.picker.selected != ranks_of(self._advised):
                self._advised = ()
        selected = [index for index, held in enumerate(hand) if held in self._selected]
        for index, box in enumerate(layout.hand_boxes(len(hand))):
            reach = box.union(box.move(0, -LIFT)) if index in selected else box
            if frame.control(f"card {index}", reach, partial(self._toggle, index)):
                hovered = index
        if self.picker:
            return HandLook(selected, hovered=hovered)
        frame.bind([pygame.K_LEFT], lambda: setattr(self, "cursor", (self.cursor - 1) % len(hand)))
        frame.bind([pygame.K_RIGHT], lambda: setattr(self, "cursor", (self.cursor + 1) % len(hand)))
        frame.bind([pygame.K_SPACE], partial(self._toggle, self.cursor))
        frame.bind([pygame.K_BACKSPACE], partial(self._take_advice, ()))
        dimmed = [
            index for index, held in enumerate(hand) if self.choice and held[0] not in self.choice.playable
        ]
        return HandLook(selected, dimmed, self.cursor if frame.by_keyboard else hovered)

    def _toggle(self, index: int) -> None:
        held, self.cursor, self._advised = self.hand[index], index, ()
        if self.picker:
            self.picker.toggle(held[0].rank)
        elif held in self._selected:
            self._selected.remove(held)
        else:
            self._selected.append(held)
        self.window.sound("select")

    def _draw_turn(self, frame: Frame, layout: Layout, choice: Choice) -> None:
        plans, detail, colour = self._read_selection(choice)
        draw_status(frame, layout.status, choice.prompt, detail, colour)
        advise, decline, commit = _turn_buttons(layout.buttons)
        if self.aids.on_hint:
            hint = partial(self._ask_coach, choice)
            frame.button("hint", tr(self.hint_label), advise, hint, [pygame.K_h], caption="H")
        passing = partial(self._commit, choice, [choice.passing]) if self._may_pass(choice) else None
        label = tr("None") if choice.ranks else tr("Keep") if choice.picking else tr("Pass")
        forced = not (choice.playable or choice.ranks)
        frame.button("pass", label, decline, passing, [pygame.K_p], primary=forced, caption="P")
        playing = partial(self._commit, choice, plans) if plans else None
        frame.button("play", choice.verb, commit, playing, ENTER, primary=True, caption="Enter")

    def _may_pass(self, choice: Choice) -> bool:
        return bool(choice.passing)

    def _read_selection(self, choice: Choice) -> tuple[list[Plan], str, str]:
        """What the selected cards can mean, and the status line with its colour."""
        try:
            if self.picker:
                plans = [choice.bombing(self.picker.selected)] if self.picker.selected else []
            else:
                plans = choice.plans(self.selection) if self.selection else []
        except IllegalMoveError as error:
            return [], sentence(explain(error)), theme.CORAL
        if self._hint:
            return plans, tr(STILL_THINKING) if self._slow else tr("Thinking…"), theme.SKY
        if self.advice and self._advised == self.advice.ranking[0].plan:
            return plans, tr("Suggested: {move}", move=choice.name(self._advised)), theme.SKY
        if len(plans) > 1:
            return (
                plans,
                tr("The Joker can be used in {count} ways. Press Play to choose", count=len(plans)),
                theme.GOLD,
            )
        if plans and choice.fouls(plans[0]):
            return plans, tr("{move}: a forbidden finish", move=choice.name(plans[0])), theme.CORAL
        if plans and choice.strands(plans[0]):
            return (
                plans,
                tr("{move}: it leaves only a forbidden finish", move=choice.name(plans[0])),
                theme.CORAL,
            )
        return (plans, choice.name(plans[0]), theme.GOLD) if plans else ([], choice.guidance, theme.MUTED)

    def _draw_waiting(self, frame: Frame, layout: Layout) -> None:
        scene = self.scene
        draw_status(
            frame, layout.status, scene.headline(pretty), tr(STILL_THINKING) if self._slow else self.aside
        )
        if scene.viewer is None or all(seat.place is not None for seat in scene.seats):
            return
        if all(
            seat.exit for index, seat in enumerate(scene.seats) if seat.is_person or index == scene.viewer
        ):
            skip = None if self.skipping else partial(setattr, self, "skipping", True)
            frame.button(
                "skip",
                tr("Skip to the round's end"),
                layout.buttons,
                skip,
                [pygame.K_s],
                primary=True,
                caption="S",
            )
            return
        idle = ("hint", tr("Hint"), "H"), ("pass", tr("Pass"), "P"), ("play", tr("Play"), "Enter")
        for (id, label, key), box in zip(idle, _turn_buttons(layout.buttons), strict=True):
            if id != "hint" or self.aids.on_hint:
                frame.button(id, label, box, None, caption=key)

    def _ask_coach(self, choice: Choice) -> None:
        """Asked again, it selects the next of its moves."""
        if self.advice:
            plans = self.advice.plans
            self._take_advice(plans[(plans.index(self._advised) + 1) % len(plans) if self._advised else 0])
        elif self._hint is None and self.aids.on_hint:
            self.aids.on_hint()
            coach, self.thinking_since = warm_up(choice.view.rules).coach, self.window.now
            panel = partial(RankingPanel, self.window, choice)
            self._hint = self.window.coach.submit(lambda: panel(rank(choice.view, coach)))

    def _commit(self, choice: Choice, plans: list[Plan]) -> None:
        plan = plans[0]
        if len(plans) > 1:
            readings = Readings(plans, self._advised)
            self.window.run(readings)
            plan = readings.chosen
        if plan and self._means_it(choice, plan):
            self._plan = plan

    def _means_it(self, choice: Choice, plan: Plan) -> bool:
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

    def _show_help(self) -> None:
        self.window.run(Help(self.scene.rules, self._teach))

    def leave(self) -> None:
        answers = {"stay": tr("Stay"), "leave": tr("Leave")}
        if Dialog(tr("Leave the table?"), self.leave_message, answers).ask(self.window) == "leave":
            raise MatchLeft


def _undo() -> None:
    raise Undo


def _turn_buttons(row: FRect) -> tuple[FRect, FRect, FRect]:
    return (
        row.move_to(width=56),
        row.move_to(x=row.left + 62, width=74),
        row.move_to(x=row.left + 142, width=90),
    )
