"""Teach the reflex network from a policy: `python -m training.distil selfplay --out FILE`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import tyro
from numpy.typing import NDArray
from rich.progress import track
from threadpoolctl import threadpool_limits

from daifugo_env import BatchEnv, Decisions, load_bot
from daifugo_env.bots import BatchBot, MoveTraits
from daifugo_env.bots.modules import Reflex, save_reflex, segment_log_softmax
from daifugo_env.learn import Settings

from .lessons import best_moves, check_lesson, check_not_a_bot, mean_of_last_tenth, run_lesson, sample_actions

GAMES = 2048
LEARNING_RATE = 0.008
REPLAY_SIZE = 1000  # batches; the teacher costs more than the student, so each is learned from again
STYLE_WEIGHT = 0.2  # in the loss
STYLE_GAMES = 0.25  # the share of the games in which the style makes the moves
LOOSENESS = 0.8  # scales the teacher's scores when it moves, since other styles lead to other positions

# A style is another bot, or the teacher with one of these leanings added to its scores.
LEANINGS = (
    lambda traits: 3.0 * traits.passes,
    lambda traits: 3.0 * traits.tops * traits.answers,
    lambda traits: 3.0 * traits.splits,
    lambda traits: 6.0 * traits.move("strength"),
    lambda traits: 3.0 * (traits.plays - traits.move("length")),  # several cards at once
)

Scores = NDArray[np.float32]  # one for each legal move


@dataclass(frozen=True)
class Lesson:
    """Teach the reflex network, which the search's playouts use, to play as a policy does."""

    teacher: tyro.conf.Positional[str]
    """A shipped bot with a network and no search, or a weights file."""
    out: Path
    """The reflex file to write."""
    steps: int = 4000
    """New decisions from each game. Each batch of them brings two updates."""
    seed: int = 0
    """For the first weights, the mixes of rules, the deals and the sampled moves."""
    rules: tuple[str, ...] = ()
    """The rules to learn under, as the trainer takes them. By default, UECda's."""
    players: tuple[int, ...] = ()
    """Table sizes. By default, each preset's own."""
    styles: tuple[str, ...] = ()
    """Up to five more bots, whose ways of playing it learns as styles."""


class Batch(NamedTuple):
    """Some positions, with the scores that the teacher and one style give to their legal moves."""

    decisions: Decisions
    scores: Scores
    style: int
    style_scores: Scores


def distil(lesson: Lesson) -> float:
    """Train and save a reflex network.

    Returns:
        How often it chose as its teacher did, in the new positions of the last tenth of the steps.
    """
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    check_not_a_bot(lesson.out, [lesson.teacher, *lesson.styles])
    most_bots = Reflex.STYLES - len(LEANINGS)
    if len(lesson.styles) > most_bots:
        raise ValueError(f"--styles takes up to {most_bots} bots")
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    rng = np.random.default_rng(lesson.seed)
    teacher = _load_scorer(lesson.teacher, lesson.seed)
    others = [_load_scorer(name, lesson.seed) for name in lesson.styles]
    student = Reflex()
    optimizer = torch.optim.Adam(student.parameters(), betas=(0.9, 0.99), fused=True)
    rules = lesson.rules or ("uecda",)
    rule_sets = Settings(
        out=lesson.out, rules=rules, players=lesson.players, mix_seed=lesson.seed
    ).rule_sets()
    env = BatchEnv(rule_sets, GAMES, lesson.seed, skip_forced=True)

    agreed = []
    replay: list[Batch] = []
    styled_games = rng.random(GAMES) < STYLE_GAMES
    step = env.reset()
    with threadpool_limits(1):
        for count in track(range(lesson.steps), description=f"learning from {lesson.teacher}"):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - count / lesson.steps)
            scores = teacher.score(step)
            style = count % (len(LEANINGS) + len(others))
            style_scores = _style_scores(style, step, scores, others)
            bare = Decisions(step.observation, step.legal, step.offsets)  # without its cached features
            batch = Batch(bare, scores, style, style_scores)
            replay = [*replay[-REPLAY_SIZE:], batch]

            agreed.append(_learn(student, optimizer, batch))
            _learn(student, optimizer, replay[rng.integers(len(replay))])

            movers_scores = np.where(styled_games[step.owners], style_scores, LOOSENESS * scores)
            step = env.step(sample_actions(step, movers_scores, rng))
    save_reflex(lesson.out, student)
    return mean_of_last_tenth(agreed)


def _load_scorer(name: str, seed: int) -> BatchBot:
    bot = load_bot(name, seed)
    if not isinstance(bot, BatchBot):
        raise ValueError(f"{name} does not score moves in batches: choose a bot without search")
    return bot


def _style_scores(style: int, decisions: Decisions, teachers_scores: Scores, others: list[BatchBot]) -> Any:
    """Return one style's score for each legal move. The leanings come first, and then the other bots."""
    if style < len(LEANINGS):
        return teachers_scores + LEANINGS[style](MoveTraits(decisions))
    bot = others[style - len(LEANINGS)]
    # Only its first choices count, since its scores may be on any scale.
    return np.where(best_moves(decisions, bot.score(decisions)), 4.0, 0.0)


def _learn(student: Reflex, optimizer: torch.optim.Optimizer, batch: Batch) -> float:
    """Make one update, and return how often the student chose as the teacher before it."""
    decisions = batch.decisions
    logits, shifts = student.with_styles(decisions)
    styled_logits = logits.detach() + shifts[:, batch.style]
    plain_loss = _cross_entropy(decisions, logits, batch.scores)
    style_loss = _cross_entropy(decisions, styled_logits, batch.style_scores)
    loss = plain_loss + STYLE_WEIGHT * style_loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    agrees = decisions.best(logits.detach().numpy()) == decisions.best(batch.scores)
    return float(agrees.mean())


def _cross_entropy(decisions: Decisions, logits: torch.Tensor, target_scores: Scores) -> torch.Tensor:
    owners = torch.from_numpy(decisions.owners)
    count = len(decisions.observation)
    targets = segment_log_softmax(torch.tensor(target_scores, dtype=torch.float32), owners, count).exp()
    return -(targets * segment_log_softmax(logits, owners, count)).sum() / count


if __name__ == "__main__":
    run_lesson("training.distil", lambda: distil(tyro.cli(Lesson)))
