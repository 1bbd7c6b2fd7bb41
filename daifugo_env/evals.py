"""The tasks `daifugo_env/puzzles` and `daifugo_env/matches`, which Inspect finds by an entry point."""

from collections.abc import Callable
from typing import Any

import numpy as np
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ._support.arguments import as_count, as_switch
from ._support.seeds import as_seed, derive_seed
from .arena.play.pairings import Side
from .core.moves import Move
from .core.rules import as_rules
from .match.game import Game
from .match.view import View
from .puzzles import load_puzzles
from .puzzles.results import mean_of
from .runners.match import MatchRunner
from .text.question import NO_REPLIES, Question, Replies

_ROLES: dict[str, Callable[..., ChatMessage]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}


class _Model:
    """Puts one sample's questions to Inspect's `generate`, which must be awaited, as a `TextBot` cannot."""

    def __init__(self, state: TaskState, generate: Generate, retries: int, list_moves: bool) -> None:
        self._state, self._generate, self._asking = state, generate, (retries, list_moves)
        self._replies = NO_REPLIES

    async def move(self, view: View, rng: np.random.Generator) -> Move:
        question = Question(view, *self._asking)
        while question.is_open:
            self._state.messages = [
                _ROLES[each["role"]](content=each["content"]) for each in question.messages
            ]
            question.take((await self._generate(self._state)).output.completion)
        self._replies = self._replies.plus(question.replies)
        return question.move(rng)

    def finish(self, **figures: float) -> TaskState:
        self._state.store.set("figures", figures | self._replies._asdict())
        return self._state


@task
def puzzles(set: str = "standard", retries: int = 2, list_moves: bool = True, seed: int = 0) -> Task:
    """Points lost a decision, on `standard`, `house` or a set's file. A sample is one puzzle."""
    graded, seed = load_puzzles(set), as_seed(seed)
    asking = as_count(retries, "retries", 0), as_switch(list_moves, "list_moves")

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        puzzle, model = graded[number := int(state.sample_id)], _Model(state, generate, *asking)
        move = await model.move(puzzle.view, np.random.default_rng([seed, number, state.epoch]))
        return model.finish(loss=puzzle.loss(move), best_moves=puzzle.is_best(move))

    samples = [
        Sample(str(each.view), target=str(each.best), id=number, metadata={"kind": each.kind})
        for number, each in enumerate(graded)
    ]
    bounds = {"loss": [0.0, graded.largest_loss], "best_moves": [0.0, 1.0]}
    about = {"judge": graded.judge, "digest": graded.digest}
    return Task(samples, solver=play(solve), scorer=figures(), metrics=[intervals(bounds)], metadata=about)


@task
def matches(
    opponent: str = "heuristic-v0",
    rules: str = "standard",
    rounds: int | None = None,
    deals: int = 25,
    retries: int = 2,
    list_moves: bool = True,
    seed: int = 0,
) -> Task:
    """Points a round above level. A sample is one of the arena's deals, played from every seat."""
    table = as_rules(rules) if rounds is None else as_rules(rules, rounds=rounds)
    asking = as_count(retries, "retries", 0), as_switch(list_moves, "list_moves")
    side, seed, level = Side(opponent), as_seed(seed), np.mean(table.points)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model, deal, total = _Model(state, generate, *asking), derive_seed(seed, int(state.sample_id)), 0
        for own in range(table.players):
            game, rng = Game(table, deal), np.random.default_rng([deal, own, state.epoch])
            bots = [
                None
                if seat == own
                else side.draw(deal, own, seat).spawn(derive_seed(deal, own, seat), [table])
                for seat in range(table.players)
            ]
            (runner := MatchRunner(game, bots)).run()
            while game.turn is not None:
                runner.play(await model.move(game.view(own), rng))
                runner.run()
            total += game.scores[own]
        return model.finish(points=float(total / (table.players * table.rounds) - level))

    samples = [Sample(f"Deal {number}", id=number) for number in range(as_count(deals, "deals"))]
    reach = (table.players - 1) / 2
    summary = intervals({"points": [-reach, reach]}, table.players)
    return Task(samples, solver=play(solve), scorer=figures(), metrics=[summary])


@solver
def play(solve: Solver) -> Solver:
    """Inspect runs only a solver that has a registered name."""
    return solve


@scorer(metrics=[])
def figures() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        found = state.store.get("figures")
        return (
            Score(value=found) if found else Score.unscored(explanation="A limit stopped it before its end.")
        )

    return score


@metric
def intervals(bounds: dict[str, list[float]], matches: int = 1) -> Metric:
    """Each figure with the ends of its 95% interval, and how the replies went."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        values: list[Any] = [each.score.value for each in scores]
        found: dict[str, float] = {}
        for name, (least, most) in bounds.items():
            figure = mean_of([each[name] for each in values], least, most, matches)
            found |= {
                name: figure.mean,
                f"{name}_low": max(figure.low, least),
                f"{name}_high": min(figure.high, most),
            }
        replies = Replies(*(sum(each[name] for each in values) for name in Replies._fields))
        shares = {
            "illegal_replies": (replies.illegal, replies.calls),
            "random_moves": (replies.random, replies.asked),
        }
        return found | {name: part / whole if whole else 0.0 for name, (part, whole) in shares.items()}

    return compute
