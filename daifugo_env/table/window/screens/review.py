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
from ..board.board import draw_status
from ..frame import ENTER, ESCAPE, Action, Frame, columns
from ..loop import Screen, Window
from ..paint import theme
from .graph import draw_account, draw_graph
from .ranking import RankingPanel


class Moment(NamedTuple):
    made: int  # moves of this round
    scene: Scene
    open_scene: Scene  # with every hand
    decision: Decision | None


class ReviewScreen(Screen):
    def __init__(
        self, window: Window, review: Review, round: Round, seat: int, play_from: Callable[[Game], None]
    ) -> None:
        self.review, self.seat, self._settings, self._play_from = review, seat, window.settings, play_from
        self._window = window
        self._board, self._open_hands = Board(), False
        self._drawn = (-1, "")
        self._open(round)

    def _open(self, round: Round) -> None:
        self.round, self.moments = round, _moments(self.review, round, self.seat)
        self.review.ask_for(round, self.seat)
        self.go(next((index for index, step in enumerate(self.moments) if step.decision), 0))

    def go(self, index: int) -> None:
        self.index, self.step = index, self.moments[index]
        self._panel: RankingPanel | None = None
        self._chosen = self.step.decision.played if self.step.decision else ()

    def changed(self) -> bool:
        before, self._drawn = self._drawn, (self.review.judged, warm_up(self.review.game.rules).coach)
        return before != self._drawn

    def draw(self, frame: Frame) -> None:
        step, review = self.step, self.review.snapshot()
        scene = (step.open_scene if self._open_hands else step.scene).arranged(self._settings)
        layout = Layout(frame.area, scene.rules.players, self.seat, reviewing=True)
        counter = self._settings.counter and not self._open_hands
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
        """The cards of the chosen move are lifted."""
        spent = spent_by(self.step.decision.view, self._chosen) if self.step.decision else ()
        hand = scene.hand(self.seat)
        return HandLook([at for at, card in enumerate(hand) if hand[:at].count(card) < spent.count(card)])

    def _draw_decision(self, frame: Frame, layout: Layout, review: Review, decision: Decision) -> None:
        choice = Choice(decision.view, third_persons(review.seats))
        ranking = review.rankings.get(decision.number)
        move = pretty(choice.name(decision.played))
        headline = tr("Move {number}: {move}", number=self.step.made + 1, move=move)
        if not ranking:
            draw_status(frame, layout.status, headline, tr("Going over the decisions…"))
            return
        colour = theme.GRADE_COLOURS.get(option_for(ranking, decision.played).grade or "", theme.MINT)
        draw_status(
            frame,
            layout.status,
            headline,
            remarks.verdict(ranking, decision.played, self._settings.figures),
            colour,
        )
        if not self._panel or self._panel.ranking != ranking:
            self._panel = RankingPanel(self._window, choice, ranking, decision.played)
        self._panel.draw(frame, layout, self._chosen, self._choose)
        for key, plan in enumerate(self._panel.plans, pygame.K_1):
            frame.bind([key], partial(self._choose, plan))

    def _draw_steppers(self, frame: Frame, row: FRect, review: Review) -> None:
        def is_mistake(decision: Decision) -> bool:
            option = review.played(decision)
            return bool(option and option.grade)

        back, forward = columns(row.move_to(width=68), 2, gap=4)
        frame.button("back", "←", back, self._towards(self.index - 1), [pygame.K_LEFT])
        frame.button("forward", "→", forward, self._towards(self.index + 1), [pygame.K_RIGHT])
        frame.bind([pygame.K_HOME], partial(self.go, 0))
        frame.bind([pygame.K_END], partial(self.go, len(self.moments) - 1))
        decision, mistake = columns(row.move_to(x=row.left + 72, width=row.width - 72), 2, gap=4)
        button = partial(frame.button, size=11)
        button("decision", tr("Next choice"), decision, self._next(bool), [pygame.K_SPACE], caption="Space")
        button("mistake", tr("Next error"), mistake, self._next(is_mistake), [pygame.K_m], caption="M")

    def _draw_bar(self, frame: Frame, bar: FRect) -> None:
        """A round that is under way keeps its secrets."""
        rounds, over = self.review.rounds, self.round.order is not None
        turning = {each.index - self.round.index: partial(self._open, each) for each in rounds}
        playable = (
            over and self.step.made < len(self.round.numbers) and not self.step.scene.seats[self.seat].exit
        )
        showing = partial(setattr, self, "_open_hands", not self._open_hands)
        button = partial(frame.button, size=11.5)
        box = FRect(bar.right - 460, bar.top, 118, bar.height)
        button(
            "play_from_here",
            tr("Play from here"),
            box,
            self._take_up if playable else None,
            ENTER,
            primary=True,
        )
        hands, previous, following, close = columns(box.move_to(x=box.right + 6, width=336), 4, gap=6)
        button(
            "hands", tr("All hands"), hands, showing if over else None, [pygame.K_a], primary=self._open_hands
        )
        button("previous_round", tr("↑ Round"), previous, turning.get(-1), [pygame.K_UP])
        button("next_round", tr("↓ Round"), following, turning.get(1), [pygame.K_DOWN])
        button("close", tr("Close"), close, self.finish, ESCAPE)

    def _towards(self, index: int) -> Action | None:
        return partial(self.go, index) if 0 <= index < len(self.moments) else None

    def _next(self, wanted: Callable[[Decision], bool]) -> Action | None:
        """After the last comes the first."""
        found = [index for index, step in enumerate(self.moments) if step.decision and wanted(step.decision)]
        return (
            self._towards(next((index for index in found if index > self.index), found[0])) if found else None
        )

    def _go_to_move(self, number: int) -> None:
        self.go([step.decision and step.decision.number for step in self.moments].index(number))

    def _choose(self, plan: Plan) -> None:
        self._chosen = plan

    def _take_up(self) -> None:
        self._play_from(self.round.game.at(self.step.made))


def _moments(review: Review, round: Round, seat: int) -> list[Moment]:
    """Each event, and the wait before each of the seat's decisions."""
    decisions = {each.number - round.before - 1: each for each in round.decisions(seat)}
    seen, everything = (numbered_scenes(round.game, review.seats, viewer) for viewer in (seat, None))
    moments = []
    for (made, scene), (_, open_scene) in zip(seen, everything, strict=True):
        if scene.event or made in decisions:
            shown = replace(open_scene, near_seat=seat) if round.order else scene
            moments.append(Moment(made, scene, shown, None if scene.event else decisions[made]))
        if scene.event and scene.event.kind == "round_over":  # the next deal follows
            break
    return moments
