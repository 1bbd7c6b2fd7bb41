"""The tasks `daifugo_env/puzzles` and `daifugo_env/matches`, which Inspect finds by an entry point."""

import math
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

import numpy as np
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ._support.arguments import as_count, as_switch
from ._support.seeds import as_seed, derive_seed
from .arena.play.sides import Side
from .core.moves import Move
from .core.rules import as_rules
from .match.game import Game
from .puzzles import load_puzzles
from .puzzles.results import mean_of
from .runners.contract import SeatedBot
from .runners.match import MatchRunner
from .text.question import Question

_ROLES: dict[str, Callable[..., ChatMessage]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}
# Inspect hands these back as outputs, with the provider's message in place of the model's words.
_PROVIDER_ERRORS = ("model_length", "content_filter")
# What is counted in each sample. The first three count moves, and the next three count replies.
_COUNTS = ("forced", "asked", "random", "calls", "illegal", "cut_off", "provider_errors")


class _ProviderError(Exception):
    """The provider gave an error in place of a reply."""


class _Model:
    """The model that answers one sample's questions, with the counts of how it did.

    It stands in for a `TextBot`, which cannot await Inspect's `generate`.
    """

    def __init__(self, state: TaskState, generate: Generate) -> None:
        self._state = state
        self._generate = generate
        self.counts = Counter[str]()
        self.answers: list[dict[str, Any]] = []  # for each move that was asked
        self.games: list[Game] = []

    async def move(self, question: Question, rng: np.random.Generator) -> Move:
        """Ask until the question is closed, and return the move to play."""
        while question.is_open:
            await self._ask(question)
        move = question.move(rng)
        replies = question.replies
        self.counts.update(forced=replies.forced, asked=replies.asked, random=replies.random)
        if replies.asked:
            self.answers.append({"seat": question.view.seat, "move": str(move), "random": replies.random > 0})
        return move

    async def _ask(self, question: Question) -> None:
        self._state.messages = [_ROLES[each["role"]](content=each["content"]) for each in question.messages]
        output = (await self._generate(self._state)).output
        if output.error or output.stop_reason in _PROVIDER_ERRORS:
            self.counts["provider_errors"] += 1
            raise _ProviderError(output.error or output.completion or output.stop_reason)
        self.counts["calls"] += 1
        if output.stop_reason == "max_tokens":
            self.counts["cut_off"] += 1
            question.send_back(output.completion, "the reply was cut off, so keep it shorter")
        else:
            question.take(output.completion)
            if question.answer is None:
                self.counts["illegal"] += 1


Playing = Callable[[TaskState, _Model], Awaitable[dict[str, float]]]  # plays a sample, and gives its figures


@task
def puzzles(set: str = "standard", retries: int = 2, list_moves: bool = True, seed: int = 0) -> Task:
    """Score a model by the points that it loses a decision. A sample is one puzzle.

    Args:
        set: `standard`, `house` or a set's file.
        retries: How many times a move is asked again.
        list_moves: Whether the prompt lists the legal moves.
        seed: Fixes the random moves that are made once the retries are spent.

    Returns:
        The task, which reports `loss`, `best_moves` and `random_loss`.
    """
    graded = load_puzzles(set)
    retries = as_count(retries, "retries", 0)
    list_moves = as_switch(list_moves, "list_moves")
    seed = as_seed(seed)

    async def answer(state: TaskState, model: _Model) -> dict[str, float]:
        number = int(state.sample_id)
        puzzle = graded[number]
        question = Question(puzzle.view, retries, list_moves, puzzle=True)
        move = await model.move(question, np.random.default_rng([seed, number, state.epoch]))
        return {
            "loss": puzzle.loss(move),
            "best_moves": puzzle.is_best(move),
            "random_loss": puzzle.random_loss,
        }

    samples = [
        Sample(str(each.view), target=str(each.best), id=number, metadata={"kind": each.kind})
        for number, each in enumerate(graded)
    ]
    bounds = {"loss": [0.0, graded.largest_loss], "best_moves": [0.0, 1.0]}
    return Task(
        samples,
        solver=play(answer),
        scorer=figures([*bounds, "random_loss"]),
        metrics=[intervals(bounds, exact=["random_loss"])],
        metadata={"judge": graded.judge, "digest": graded.digest},
    )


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
    """Score a model by its points a round above level. A sample is one of the arena's deals, from every seat.

    Args:
        opponent: The bot in the other seats.
        rules: A preset's name.
        rounds: How many rounds a match has. None stands for the preset's number.
        deals: How many samples there are.
        retries: How many times a move is asked again.
        list_moves: Whether the prompt lists the legal moves.
        seed: Fixes the deals and every random choice.

    Returns:
        The task, which reports `points`.
    """
    table = as_rules(rules) if rounds is None else as_rules(rules, rounds=rounds)
    retries = as_count(retries, "retries", 0)
    list_moves = as_switch(list_moves, "list_moves")
    seed = as_seed(seed)
    side = Side(opponent)

    def opponents_of(own: int, deal: int) -> list[SeatedBot | None]:
        """Return a bot for each seat, with None in the model's."""
        bots: list[SeatedBot | None] = [None] * table.players
        for seat in range(table.players):
            if seat != own:
                bots[seat] = side.draw(deal, own, seat).spawn(derive_seed(deal, own, seat), [table])
        return bots

    async def play_deal(state: TaskState, model: _Model) -> dict[str, float]:
        deal = derive_seed(seed, int(state.sample_id))
        total = 0
        for own in range(table.players):
            game = Game(table, deal)
            model.games.append(game)
            rng = np.random.default_rng([deal, own, state.epoch])
            runner = MatchRunner(game, opponents_of(own, deal))
            runner.run()  # up to the model's turn
            while game.turn is not None:
                question = Question(game.view(own), retries, list_moves)
                runner.play(await model.move(question, rng))
                runner.run()
            total += game.scores[own]
        points_a_round = total / (table.players * table.rounds)
        return {"points": float(points_a_round - np.mean(table.points))}

    samples = [Sample(f"Deal {number}", id=number) for number in range(as_count(deals, "deals"))]
    reach = (table.players - 1) / 2
    summary = intervals({"points": [-reach, reach]}, table.players)
    return Task(
        samples,
        solver=play(play_deal),
        scorer=figures(["points"]),
        metrics=[summary],
        metadata={"opponent_weights": side.identity.weights},
    )


@solver
def play(playing: Playing) -> Solver:
    """Play a sample, and put in its store all that happened, whatever ends it."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = _Model(state, generate)
        try:
            state.store.set("figures", await playing(state, model))
        except _ProviderError as error:
            state.store.set("provider_error", str(error))
        finally:  # Inspect's limits end a sample by raising.
            state.store.set("counts", dict(model.counts))
            state.store.set("answers", model.answers)
            if model.games:
                state.store.set("games", [game.to_dict() for game in model.games])
        return state

    return solve


@scorer(metrics=[])
def figures(names: list[str]) -> Scorer:
    """Give a sample its figures and its counts.

    A dropped sample's figures are NaN. It is not left unscored, which would hide its counts from the metric.
    """

    async def score(state: TaskState, target: Target) -> Score:
        store = state.store
        counts = dict.fromkeys(_COUNTS, 0) | store.get("counts", dict[str, int]())
        found = store.get("figures")
        answers: list[dict[str, Any]] = store.get("answers", [])
        if found is None and store.get("provider_error"):
            explanation = f"Dropped: the provider gave an error. {store.get('provider_error')}"
        elif found is None:
            explanation = "Dropped: a limit stopped it before its end."
        else:
            explanation = f"Moves asked: {counts['asked']}. Made at random: {counts['random']}."
        values = found or dict.fromkeys(names, math.nan)
        return Score(
            value=values | counts | {"dropped": int(found is None)},
            answer=", ".join(each["move"] for each in answers) or None,
            explanation=explanation,
        )

    return score


@metric
def intervals(bounds: dict[str, list[float]], matches: int = 1, exact: list[str] | None = None) -> Metric:
    """Report each figure with the ends of its 95% interval, and how the replies went.

    Args:
        bounds: The least and the most that each figure can be.
        matches: How many matches make one sample.
        exact: The figures that need no interval.
    """

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        values: list[Any] = [each.score.value for each in scores]

        def finished(name: str) -> list[float]:
            return [each[name] for each in values if not math.isnan(each[name])]

        def total(name: str) -> float:
            return float(sum(each[name] for each in values))

        def share(part: str, whole: str) -> float:
            return total(part) / total(whole) if total(whole) else 0.0

        found: dict[str, float] = {}
        for name, (least, most) in bounds.items():
            figure = mean_of(finished(name), least, most, matches)
            found[name] = figure.mean
            found[f"{name}_low"] = max(figure.low, least)
            found[f"{name}_high"] = min(figure.high, most)
        for name in exact or ():
            found[name] = float(np.mean(finished(name) or math.nan))
        return found | {
            "illegal_replies": share("illegal", "calls"),
            "cut_off_replies": share("cut_off", "calls"),
            "random_moves": share("random", "asked"),
            "dropped_samples": total("dropped"),
            "provider_errors": total("provider_errors"),
        }

    return compute
