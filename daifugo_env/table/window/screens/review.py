"""A round again, as one seat saw it, with the ranked moves at each of its decisions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect

from ....match.game import Game
from ...coach import remarks
from ...coach.outcomes import spent_by
from ...coach.ranking import option_for
from ...coach.review import Review
from ...coach.rounds import Decision, Round
from ...scenes.choice import Choice, Plan
from ...scenes.scene import Scene, numbered_scenes, third_persons
from ...text.language import tr
from ...text.words import pretty
from ...warmup import SEARCH, warm_up
from ..board import Board, HandLook, Layout
from ..board.board import BAR_TEXT_SIZE, draw_status
from ..board.cards import copy_number
from ..frame import ENTER, ESCAPE, Action, Frame, columns
from ..loop import Window
from ..paint import theme
from ..screen import Screen
from .account import draw_account
from .graph import draw_graph
from .ranking import RankingPanel


class Moment(NamedTuple):
    """A step of the review: an event, or the wait before one of the seat's decisions."""

    made: int  # how many moves of this round have been made
    scene: Scene
    open_scene: Scene  # with every hand, if the round is over
    decision: Decision | None


class ReviewScreen(Screen):
    """Steps through a round's moments. `play_from` is called with a position to play on from.

    Attributes:
        moments: Those of the round that is shown.
        index: The index among them of the one that is shown.
        step: That moment.
    """

    def __init__(
        self, window: Window, review: Review, round: Round, seat: int, play_from: Callable[[Game], None]
    ) -> None:
        self.review = review
        self.seat = seat
        self._window = window
        self._settings = window.settings
        self._play_from = play_from
        self._board = Board()
        self._shows_all_hands = False
        self._drawn = (-1, "")  # how far the review had got at the last frame, and which coach was ready
        self._open(round)

    def _open(self, round: Round) -> None:
        """Show the round from the seat's first decision, and have the coach go over it next."""
        self.round = round
        self.moments = _moments(self.review, round, self.seat)
        self.review.ask_for(round, self.seat)
        with_decisions = (index for index, moment in enumerate(self.moments) if moment.decision)
        self.go(next(with_decisions, 0))

    def go(self, index: int) -> None:
        """Show the moment with this index."""
        self.index = index
        self.step = self.moments[index]
        self._panel: RankingPanel | None = None
        self._chosen = self.step.decision.played if self.step.decision else ()

    def changed(self) -> bool:
        before = self._drawn
        self._drawn = (self.review.judged, warm_up(self.review.game.rules).coach)
        return before != self._drawn

    def draw(self, frame: Frame) -> None:
        step = self.step
        review = self.review.snapshot()
        scene = step.open_scene if self._shows_all_hands else step.scene
        scene = scene.arranged(self._settings)
        layout = Layout(frame.area, scene.rules.players, self.seat, reviewing=True)
        counter = self._settings.counter and not self._shows_all_hands
        self._board.draw(frame, scene, layout, look=self._look(scene), counter=counter)
        if step.decision:
            self._draw_decision(frame, layout, review, step.decision)
        else:
            number = tr("Move {number}", number=step.made) if step.made else ""
            draw_status(frame, layout.status, scene.headline(pretty), number)
        now = step.decision.number if step.decision else self.round.before + step.made
        draw_graph(frame, layout.graph, review, self.round, self.seat, now, self._go_to_move)
        searching = warm_up(scene.rules).coach == SEARCH
        draw_account(frame, layout.account, review, self.round, self.seat, searching)
        self._draw_steppers(frame, layout.buttons, review)
        self._draw_bar(frame, layout.bar)

    def _look(self, scene: Scene) -> HandLook:
        """Return the look of the hand, with the cards of the chosen move lifted."""
        if not self.step.decision:
            return HandLook()
        spent = spent_by(self.step.decision.view, self._chosen)
        hand = scene.hand(self.seat)
        lifted = [index for index, card in enumerate(hand) if copy_number(hand, index) < spent.count(card)]
        return HandLook(lifted)

    def _draw_decision(self, frame: Frame, layout: Layout, review: Review, decision: Decision) -> None:
        choice = Choice(decision.view, third_persons(review.seats))
        ranking = review.rankings.get(decision.number)
        move = pretty(choice.name(decision.played))
        headline = tr("Move {number}: {move}", number=self.step.made + 1, move=move)
        if not ranking:
            draw_status(frame, layout.status, headline, tr("Going over the decisions…"))
            return
        grade = option_for(ranking, decision.played).grade
        colour = theme.GRADE_COLOURS[grade] if grade else theme.MINT
        verdict = remarks.verdict(ranking, decision.played, self._settings.figures)
        draw_status(frame, layout.status, headline, verdict, colour)
        if not self._panel or self._panel.ranking != ranking:
            self._panel = RankingPanel(self._window, choice, ranking, decision.played)
        self._panel.draw(frame, layout, self._chosen, self._choose)
        for index, plan in enumerate(self._panel.plans):
            frame.bind([pygame.K_1 + index], partial(self._choose, plan))

    def _draw_steppers(self, frame: Frame, row: FRect, review: Review) -> None:
        def is_mistake(decision: Decision) -> bool:
            option = review.played(decision)
            return bool(option and option.grade)

        back, forward = columns(row.move_to(width=68), 2, gap=4)
        frame.button("back", "←", back, self._going_to(self.index - 1), [pygame.K_LEFT])
        frame.button("forward", "→", forward, self._going_to(self.index + 1), [pygame.K_RIGHT])
        frame.bind([pygame.K_HOME], partial(self.go, 0))
        frame.bind([pygame.K_END], partial(self.go, len(self.moments) - 1))
        decision, mistake = columns(row.move_to(x=row.left + 72, width=row.width - 72), 2, gap=4)
        to_decision = self._going_to_next(lambda _: True)
        to_mistake = self._going_to_next(is_mistake)
        button = partial(frame.button, size=11)
        button("decision", tr("Next choice"), decision, to_decision, [pygame.K_SPACE], caption="Space")
        button("mistake", tr("Next error"), mistake, to_mistake, [pygame.K_m], caption="M")

    def _draw_bar(self, frame: Frame, bar: FRect) -> None:
        # A round that is under way keeps its secrets: it can be neither played on, nor seen with all hands.
        is_over = self.round.order is not None
        has_moves_left = self.step.made < len(self.round.numbers)
        is_in_round = not self.step.scene.seats[self.seat].exit
        take_up = self._take_up if is_over and has_moves_left and is_in_round else None
        switch_hands = self._switch_hands if is_over else None

        play = FRect(bar.right - 460, bar.top, 118, bar.height)
        hands, previous, following, close = columns(play.move_to(x=play.right + 6, width=336), 4, gap=6)
        button = partial(frame.button, size=BAR_TEXT_SIZE)
        button("play_from_here", tr("Play from here"), play, take_up, ENTER, primary=True)
        button("hands", tr("All hands"), hands, switch_hands, [pygame.K_a], primary=self._shows_all_hands)
        button("previous_round", tr("↑ Round"), previous, self._opening(self.round.index - 1), [pygame.K_UP])
        button("next_round", tr("↓ Round"), following, self._opening(self.round.index + 1), [pygame.K_DOWN])
        button("close", tr("Close"), close, self.finish, ESCAPE)

    def _opening(self, index: int) -> Action | None:
        """Return the action that opens the round with this index, if that may be shown."""
        for round in self.review.rounds:
            if round.index == index:
                return partial(self._open, round)
        return None

    def _going_to(self, index: int) -> Action | None:
        """Return the action that shows the moment with this index, if there is one."""
        return partial(self.go, index) if 0 <= index < len(self.moments) else None

    def _going_to_next(self, is_wanted: Callable[[Decision], bool]) -> Action | None:
        """Return the action that shows the next wanted decision, if any. After the last comes the first."""
        wanted = [
            index
            for index, moment in enumerate(self.moments)
            if moment.decision and is_wanted(moment.decision)
        ]
        if not wanted:
            return None
        later = [index for index in wanted if index > self.index]
        return partial(self.go, later[0] if later else wanted[0])

    def _go_to_move(self, number: int) -> None:
        for index, moment in enumerate(self.moments):
            if moment.decision and moment.decision.number == number:
                self.go(index)

    def _choose(self, plan: Plan) -> None:
        self._chosen = plan

    def _switch_hands(self) -> None:
        self._shows_all_hands = not self._shows_all_hands

    def _take_up(self) -> None:
        self._play_from(self.round.game.at(self.step.made))


def _moments(review: Review, round: Round, seat: int) -> list[Moment]:
    """Return a moment for each event of the round, and for the wait before each of the seat's decisions."""
    # The decisions, by how many moves of this round were made before each.
    decisions = {decision.number - round.before - 1: decision for decision in round.decisions(seat)}
    as_seen = numbered_scenes(round.game, review.seats, seat)
    with_all_hands = numbered_scenes(round.game, review.seats, None)
    moments = []
    for (made, scene), (_, all_hands) in zip(as_seen, with_all_hands, strict=True):
        if not scene.event and made not in decisions:
            continue
        open_scene = replace(all_hands, near_seat=seat) if round.order else scene
        decision = None if scene.event else decisions[made]
        moments.append(Moment(made, scene, open_scene, decision))
        if scene.event and scene.event.kind == "round_over":  # the next deal follows
            break
    return moments
