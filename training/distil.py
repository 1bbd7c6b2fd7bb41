"""Teach the reflex network from a policy: `python -m training.distil selfplay --out FILE`."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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

from .lessons import check_lesson, check_not_a_bot, run_lesson

GAMES, LEARNING_RATE = 2048, 0.008
REPLAY_SIZE = 1000  # batches; the teacher costs more than the student, so each is learned from again
STYLE_WEIGHT, STYLE_GAMES = 0.2, 0.25  # in the loss; the share of the games in which the style moves

# A style is another bot, or the teacher with one of these leanings.
LEANINGS = (
    lambda traits: 3.0 * traits.passes,
    lambda traits: 3.0 * traits.tops * traits.answers,
    lambda traits: 3.0 * traits.splits,
    lambda traits: 6.0 * traits.move("strength"),
    lambda traits: 3.0 * (traits.plays - traits.move("length")),  # several cards at once
)


@dataclass(frozen=True)
class Lesson:
    teacher: tyro.conf.Positional[str]
    """A shipped bot with a network and no search, or a weights file."""
    out: Path
    """The reflex file to write."""
    steps: int = 4000
    """New decisions from each game. Each batch of them brings two updates."""
    seed: int = 0
    rules: tuple[str, ...] = ()
    """As the trainer takes them. By default, UECda's."""
    players: tuple[int, ...] = ()
    """Table sizes. By default, each preset's own."""
    styles: tuple[str, ...] = ()
    """Up to five more bots, whose ways of playing it learns as styles."""


class Batch(NamedTuple):
    decisions: Decisions
    scores: NDArray[np.float32]
    style: int
    style_scores: NDArray[np.float32]


def distil(lesson: Lesson) -> float:
    """Returns how often the student chose as its teacher, in new positions of the last tenth of the steps."""
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    check_not_a_bot(lesson.out, [lesson.teacher, *lesson.styles])
    if len(lesson.styles) > Reflex.STYLES - len(LEANINGS):
        raise ValueError(f"--styles takes up to {Reflex.STYLES - len(LEANINGS)} bots")
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    teacher, *others = (_scorer(name, lesson.seed) for name in (lesson.teacher, *lesson.styles))
    student, rng = Reflex(), np.random.default_rng(lesson.seed)
    optimizer = torch.optim.Adam(student.parameters(), betas=(0.9, 0.99), fused=True)

    def learn(batch: Batch) -> float:
        decisions = batch.decisions
        owners, count = torch.from_numpy(decisions.owners), len(decisions.observation)

        def cross_entropy(logits: torch.Tensor, scores: NDArray[np.float32]) -> torch.Tensor:
            targets = segment_log_softmax(torch.tensor(scores, dtype=torch.float32), owners, count).exp()
            return -(targets * segment_log_softmax(logits, owners, count)).sum() / count

        logits, shifts = student.with_styles(decisions)
        styled = logits.detach() + shifts[:, batch.style]
        loss = cross_entropy(logits, batch.scores) + STYLE_WEIGHT * cross_entropy(styled, batch.style_scores)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float((decisions.best(logits.detach().numpy()) == decisions.best(batch.scores)).mean())

    mix = Settings(
        out=lesson.out, rules=lesson.rules or ("uecda",), players=lesson.players, mix_seed=lesson.seed
    )
    env = BatchEnv(mix.rule_sets(), GAMES, lesson.seed, skip_forced=True)
    step, agreed, batches = env.reset(), [], list[Batch]()
    styled_games = rng.random(GAMES) < STYLE_GAMES
    with threadpool_limits(1):
        for count in track(range(lesson.steps), description=f"learning from {lesson.teacher}"):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - count / lesson.steps)
            scores, style = teacher.score(step), count % (len(LEANINGS) + len(others))
            if style < len(LEANINGS):
                style_scores = scores + LEANINGS[style](MoveTraits(step))
            else:  # its first choices, whatever the scale of its scores
                theirs = others[style - len(LEANINGS)].score(step)
                style_scores = 4.0 * (theirs >= theirs[step.best(theirs)][step.owners] - 1e-4)
            bare = Decisions(step.observation, step.legal, step.offsets)  # without its cached features
            batches = [*batches[-REPLAY_SIZE:], Batch(bare, scores, style, style_scores)]
            agreed.append(learn(batches[-1]))
            learn(batches[rng.integers(len(batches))])
            # Looser play than the teacher's own, since other styles lead to other positions.
            played = np.where(styled_games[step.owners], style_scores, 0.8 * scores)
            step = env.step(step.legal[step.best(played + rng.gumbel(size=len(scores)))])
    save_reflex(lesson.out, student)
    return float(np.mean(agreed[-max(lesson.steps // 10, 1) :]))


def _scorer(name: str, seed: int) -> BatchBot:
    if not isinstance(bot := load_bot(name, seed), BatchBot):
        raise ValueError(f"{name} does not score moves in batches: choose a bot without search")
    return bot


if __name__ == "__main__":
    run_lesson("training.distil", lambda: distil(tyro.cli(Lesson)))
